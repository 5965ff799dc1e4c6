package lsp

import (
	"errors"
	"fmt"
	"log"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/suite"
	"github.com/bpc/bpc/internal/vfs"
)

// findings are what a check gives.
type findings struct {
	// units are the Blueprints that answer requests about the document: itself, the one it tests, or some that read it.
	units []*project.Unit
	// diagnostics are those to show, and report is the same in the editor's terms.
	diagnostics []diag.Diagnostic
	report      report
	// reads are the files that all this rests on.
	reads *vfs.Reads
	// partial is set if more is to come.
	partial bool
}

// take notes a unit, and keeps it for requests if it has anything to answer them with.
func (f *findings) take(u *project.Unit) {
	f.reads.Add(u.Reads)
	if u.Result != nil {
		f.units = append(f.units, u)
	}
}

// run does the check and posts its findings, unless it is cancelled.
func (c *check) run(logger *log.Logger, post func(*findings)) {
	found := &findings{reads: new(vfs.Reads)}
	err := project.Guard("", func() (err error) {
		switch c.buffer.role {
		case blueprintFile:
			err = c.ofBlueprint(found, logger)
		case testFile:
			err = c.ofTests(found)
		case configFile:
			found.diagnostics = c.state.project.CheckConfig(c.buffer.name)
		case otherFile:
			err = c.ofIncluded(found, post)
		}
		// With the wrong engine or include folders any finding could be a false alarm.
		if mistakes, ok := errors.AsType[*config.Error](err); ok {
			found.diagnostics = mistakes.Diagnostics
		}
		if c.buffer.role != configFile && c.state.project.Excluded(c.buffer.name) {
			found.diagnostics, err = nil, nil
		}
		found.report = c.converter().report(found.diagnostics)
		return err
	})
	if c.ctx.Err() != nil {
		return
	}
	if err != nil {
		found.report = c.notChecked(found.report, explained(logger, err))
	}
	found.reads.Add(c.state.project.SettingsReads())
	post(found)
}

func (c *check) converter() *converter { return newConverter(c.client, c.state, c.buffer) }

// notChecked replaces what a report says of the document, since silence would pass for a clean file.
func (c *check) notChecked(others report, why error) report {
	if others == nil {
		others = report{}
	}
	others[c.buffer.key] = fileReport{c.buffer.uri, []protocol.Diagnostic{{
		Severity: new(protocol.DiagnosticSeverityWarning),
		Source:   new(sourceName),
		Message:  "this file was not checked: " + reason(why),
	}}}
	return others
}

func (c *check) ofBlueprint(found *findings, logger *log.Logger) error {
	u := c.state.compile(c.ctx, c.buffer)
	fmt.Fprint(logger.Writer(), u.Printed)
	found.take(u)
	if u.Err == nil {
		found.diagnostics = u.Result.Diagnostics
	}
	return u.Err
}

func (c *check) ofTests(found *findings) error {
	var u *project.Unit
	found.diagnostics, u = suite.CheckText(c.ctx, c.state.project, c.buffer.name, c.buffer.content(), found.reads)
	if u == nil {
		return nil
	}
	found.take(u)
	return u.Err
}
