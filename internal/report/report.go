// Package report writes diagnostics out, in a file for each format. Whatever an
// author typed stays text in all of them.
package report

import (
	"io"
	"iter"

	"github.com/bpc/bpc/diag"
)

// A Report is the outcome of checking some Blueprints.
type Report struct {
	Files []File
	// InRepository turns a file's name into its path from the repository's root,
	// with forward slashes, which is how CI systems name files.
	InRepository func(name string) string
	Style        Style
}

// A File is one Blueprint and what was found in it and in the files that it includes.
type File struct {
	Name        string
	Diagnostics []diag.Diagnostic
	// Err is why it could not be checked.
	Err error
	// NoBlueprint is set for an agent file, a test file or a bpc.yaml that was checked by itself.
	NoBlueprint bool
}

// A Format writes a report. Errors of w are left for the caller to find when it flushes.
type Format func(w io.Writer, r *Report)

// Formats has every format by name.
var Formats = map[string]Format{
	"text": writeText, "short": writeShort, "json": writeJSON,
	"github": writeGitHub, "sarif": writeSARIF, "gitlab": writeGitLab, "junit": writeJUnit,
}

// FormatNames lists the keys of Formats, the default first.
var FormatNames = []string{"text", "short", "json", "github", "sarif", "gitlab", "junit"}

// Diagnostics yields those of every file in turn.
func (r *Report) Diagnostics() iter.Seq[diag.Diagnostic] {
	return func(yield func(diag.Diagnostic) bool) {
		for _, f := range r.Files {
			for _, d := range f.Diagnostics {
				if !yield(d) {
					return
				}
			}
		}
	}
}

// A Summary counts a report.
type Summary struct {
	// Files counts the Blueprints that were checked.
	Files    int `json:"files"`
	Errors   int `json:"errors"`
	Warnings int `json:"warnings"`
}

// Summary counts the report.
func (r *Report) Summary() Summary {
	var s Summary
	for _, f := range r.Files {
		if f.Err == nil && !f.NoBlueprint {
			s.Files++
		}
	}
	for d := range r.Diagnostics() {
		switch d.Severity {
		case diag.Error:
			s.Errors++
		case diag.Warning:
			s.Warnings++
		}
	}
	return s
}

func start(s diag.Span) diag.Position { return s.File.Position(s.Start) }

func end(s diag.Span) diag.Position { return s.File.Position(s.End) }
