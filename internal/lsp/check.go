package lsp

import (
	"context"
	"errors"
	"io"
	"log"
	"maps"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/ide"
)

// A compileFunc is compiler.Compile, which tests wrap to stall it or make it panic.
type compileFunc func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error)

// A check is one compilation of one version of a document.
type check struct {
	buffer   *buffer
	snapshot snapshot
	client   *client
	cancel   context.CancelFunc
	// turn lets one check of a document run at a time.
	turn     chan struct{}
	settings *settings

	// The workspace's lock guards these.
	finished bool
	holders  int
	// reads is files.reads; until the check has finished, that of the one before.
	reads map[string]string

	// The rest may be read once done is closed.
	done  chan struct{}
	files *recorder
	// result is nil for a bpc.yaml, and after a panic.
	result  *compiler.Result
	options compiler.Options
}

// mayRead reports whether a change to a file could change what the check finds.
func (c *check) mayRead(realPath string) bool {
	return !c.finished || c.reads[realPath] != ""
}

// run does the check. Its report is of no use if ctx was cancelled.
func (c *check) run(ctx context.Context, compile compileFunc, logger *log.Logger) report {
	c.files = newRecorder(c.snapshot)
	found := report{}
	err := guard(logger, func() error {
		diagnostics, err := c.diagnose(ctx, compile, logger.Writer())
		found = c.converter().report(diagnostics)
		return err
	})
	if err != nil {
		// Silence would pass for a clean file.
		found[c.buffer.key] = fileReport{c.buffer.uri, []protocol.Diagnostic{{
			Severity: new(protocol.DiagnosticSeverityWarning),
			Source:   new(sourceName),
			Message:  "this file was not checked: " + reason(err),
		}}}
	}
	return found
}

func (c *check) diagnose(ctx context.Context, compile compileFunc, prints io.Writer) ([]diag.Diagnostic, error) {
	name, src := c.buffer.name, c.files.asSaved(c.buffer)
	if c.buffer.role == configFile {
		return config.Check(name, src), nil
	}
	settings, settingsErr := c.settings.load(name, c.files)
	c.options = settings.Options
	c.options.Print = prints
	var err error
	if c.result, err = compile(ctx, name, src, c.options); err != nil {
		return nil, err
	}
	// With the wrong engine or include folders any finding could be a false alarm.
	if mistakes, ok := errors.AsType[*config.Error](settingsErr); ok {
		return mistakes.Diagnostics, settingsErr
	}
	if settingsErr != nil || settings.Excluded {
		return nil, settingsErr
	}
	return c.result.Diagnostics, nil
}

// host gives the editor features their way to the compiler and the disk.
func (c *check) host(ctx context.Context, compile compileFunc) ide.Host {
	return ide.Host{
		Engine:   c.options.Engine,
		Includes: c.options.Includes,
		List:     c.snapshot.list,
		Recompile: func(texts map[string]string) *compiler.Result {
			files := maps.Clone(c.snapshot)
			for name, text := range texts {
				files[name] = &buffer{key: name, real: realPath(name), text: text}
			}
			text, ok := texts[c.buffer.name]
			if !ok {
				text = c.buffer.text
			}
			options := c.options
			options.Files, options.Print = files, nil
			result, _ := compile(ctx, c.buffer.name, []byte(text), options) // nil if cancelled
			return result
		},
	}
}
