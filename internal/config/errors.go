package config

import (
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
)

// An Error is the mistakes in a configuration file, or in a launch file that it names.
// A Loader returns the same *Error for every Blueprint that they affect.
type Error struct{ Diagnostics []diag.Diagnostic }

func (e *Error) Error() string {
	d := e.Diagnostics[0]
	at := d.Span.File.Position(d.Span.Start)
	return fmt.Sprintf("%s:%d:%d: %s", d.Span.File.Name, at.Line, at.Column, d.Message)
}

// A ReadError is a file or folder that could not be read.
type ReadError struct {
	Path string
	Err  error
}

func (e *ReadError) Error() string {
	return fmt.Sprintf("cannot read %s: %s", e.Path, source.Reason(e.Err))
}

func (e *ReadError) Unwrap() error { return e.Err }
