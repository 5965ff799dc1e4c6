package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
)

// stdin is the path that stands for standard input.
const stdin = "-"

// prepare acts on the shared flags, once they are all read.
func (a *app) prepare() (err error) {
	if a.settings.Config != "" && a.settings.NoConfig {
		return errors.New("--config and --no-config do not go together")
	}
	if a.initCtx != "" {
		a.settings.Launch, err = a.readValue(a.initCtx)
	}
	a.loader = config.NewLoader(&a.sources)
	a.loader.Flags = a.settings
	return err
}

// nameOf returns the name under which a path from the command line is reported.
func (a *app) nameOf(path string) string {
	if path == stdin {
		return cmp.Or(a.stdinName, "<stdin>")
	}
	return path
}

// read reads a path from the command line, which no output may then replace.
func (a *app) read(path string) ([]byte, error) {
	a.sources.add(a.nameOf(path))
	src, err := a.peek(path)
	if errors.Is(err, source.ErrNotRegular) {
		err = advisedError{err, "To read from a pipe, send it to standard input and give - as the path."}
	}
	return src, err
}

// readBlueprint is read, but spares the author of an agent's file a list of ways in which it is no Blueprint.
func (a *app) readBlueprint(path string) ([]byte, error) {
	src, err := a.read(path)
	if name := a.nameOf(path); err == nil && strings.EqualFold(filepath.Ext(name), ".md") {
		return nil, advisedError{fmt.Errorf("%s is Markdown, not a Blueprint", name), "An agent's file is checked with each Blueprint that includes it."}
	}
	return src, err
}

// peek reads a file that may turn out to be no input.
func (a *app) peek(path string) (src []byte, err error) {
	switch {
	case path != stdin:
		src, err = source.Disk{}.ReadFile(path, source.MaxSize)
	case a.readStdin:
		err = errors.New("standard input can be read only once")
	default:
		a.readStdin = true
		src, err = io.ReadAll(io.LimitReader(a.streams.In, source.MaxSize+1))
	}
	if err != nil {
		return nil, &config.ReadError{Path: a.nameOf(path), Err: err}
	}
	return src, nil
}

// readValue reads a file of data, such as a launch.
func (a *app) readValue(path string) (*blueprint.Value, error) {
	src, err := a.read(path)
	if err != nil {
		return nil, err
	}
	if path == stdin {
		path = "<stdin>" // --stdin-filename names a Blueprint
	}
	value, problems := compiler.ReadValue(path, src)
	if value == nil {
		return nil, &config.Error{Diagnostics: problems}
	}
	return value, nil
}

// settingsFor adds to a file's settings what only flags can say. A script's prints go to printed.
func (a *app) settingsFor(name string, printed io.Writer) (config.Settings, error) {
	s, err := a.loader.For(name)
	s.Options.WorkDir, s.Options.ProjectRoot, s.Options.Print = a.workDir, a.projectRoot, printed
	s.Options.Getenv = func(name string) (string, bool) {
		if !slices.Contains(a.allowEnv, name) {
			return "", false
		}
		return os.LookupEnv(name)
	}
	return s, err
}

// relay writes lines, such as those that a script printed, on stderr as text.
func (a *app) relay(printed string) {
	for line := range strings.Lines(printed) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, field := range fields {
			fields[i] = report.Line(field)
		}
		fmt.Fprintln(a.stderr, strings.Join(fields, "\t"))
	}
}

// A compiled is the one Blueprint of a command other than check.
type compiled struct {
	*compiler.Result
	options compiler.Options
	// outcome is errFound if the diagnostics fail the command, and otherwise nil.
	outcome error
}

// compile compiles the Blueprint at path, and leaves its diagnostics for the caller to show.
func (a *app) compile(ctx context.Context, path string) (*compiled, error) {
	src, err := a.readBlueprint(path)
	if err != nil {
		return nil, err
	}
	var printed strings.Builder
	name := a.nameOf(path)
	s, err := a.settingsFor(name, &printed)
	if err != nil {
		return nil, err
	}
	c := &compiled{options: s.Options}
	if c.Result, err = compiler.Compile(ctx, name, src, s.Options); err != nil {
		return nil, err
	}
	a.relay(printed.String())
	if slices.ContainsFunc(c.Diagnostics, a.fails) {
		c.outcome = errFound
	}
	return c, nil
}

// compileReadable compiles for a command that has something to show of a Blueprint
// with mistakes, as long as all of it could be read. It shows the diagnostics.
func (a *app) compileReadable(ctx context.Context, path string) (*compiled, error) {
	c, err := a.compile(ctx, path)
	if err != nil {
		return nil, err
	}
	a.diagnose(c.Diagnostics)
	if slices.ContainsFunc(c.Diagnostics, func(d diag.Diagnostic) bool { return slices.Contains(readingErrors, d.Rule) }) {
		return nil, errFound
	}
	return c, nil
}

// readingErrors leave a hole in the model.
var readingErrors = []string{
	"syntax-error", "unknown-field", "missing-field", "wrong-type", "invalid-value", "invalid-path",
	"unresolved-file-ref", "invalid-agent-md", "nesting-too-deep", "needs-newer-engine", "lua-error", "limit-exceeded",
}

func (a *app) fails(d diag.Diagnostic) bool {
	return d.Severity == diag.Error || a.strict && d.Severity == diag.Warning
}
