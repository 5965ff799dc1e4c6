package lsp

import (
	"fmt"
	"path/filepath"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/diag"
)

// spanOf converts an editor's range in f.
func spanOf(f *diag.File, r protocol.Range) diag.Span {
	start, end := offsetOf(f, r.Start), offsetOf(f, r.End)
	return f.Span(min(start, end), max(start, end))
}

func offsetOf(f *diag.File, p protocol.Position) int {
	return f.OffsetOfUTF16(int(p.Line), int(p.Character))
}

func positionOf(f *diag.File, offset int) protocol.Position {
	line, character := f.UTF16(offset)
	return protocol.Position{Line: uint32(line), Character: uint32(character)}
}

// A converter turns the compiler's places into the editor's, for the work on one buffer. Each goroutine needs its own.
type converter struct {
	client    *client
	state     *state
	buffer    *buffer
	documents map[string]document // by the compiler's name
}

// A document is a file of the compiler's as the editor knows it.
type document struct {
	key, uri string
	// buffer is nil if it is not open.
	buffer *buffer
}

// bomWidth is 1 if the editor counts a byte-order mark that the compiler's text lacks.
func (d document) bomWidth() uint32 {
	if d.buffer != nil && d.buffer.showsBOM() {
		return 1
	}
	return 0
}

func newConverter(client *client, s *state, b *buffer) *converter {
	return &converter{client, s, b, map[string]document{b.name: {b.key, b.uri, b}}}
}

func (c *converter) document(f *diag.File) document {
	d, known := c.documents[f.Name]
	if known {
		return d
	}
	if b := c.state.find(f.Name); b != nil {
		d = document{b.key, b.uri, b}
	} else {
		d.key = filepath.Clean(f.Name)
		d.uri = uriOf(d.key, c.buffer.uri)
	}
	c.documents[f.Name] = d
	return d
}

// span converts an editor's range in one of the compiler's files.
func (c *converter) span(f *diag.File, r protocol.Range) diag.Span {
	for _, p := range []*protocol.Position{&r.Start, &r.End} {
		if p.Line == 0 {
			p.Character -= min(p.Character, c.document(f).bomWidth())
		}
	}
	return spanOf(f, r)
}

func (c *converter) position(f *diag.File, offset int) protocol.Position {
	p := positionOf(f, offset)
	if p.Line == 0 {
		p.Character += c.document(f).bomWidth()
	}
	return p
}

func (c *converter) rangeOf(s diag.Span) protocol.Range {
	return protocol.Range{Start: c.position(s.File, s.Start), End: c.position(s.File, s.End)}
}

func (c *converter) location(s diag.Span) protocol.Location {
	return protocol.Location{URI: c.document(s.File).uri, Range: c.rangeOf(s)}
}

// sourceName tells our diagnostics from those of other servers.
const sourceName = "bpc"

var severities = map[diag.Severity]protocol.DiagnosticSeverity{
	diag.Error:   protocol.DiagnosticSeverityError,
	diag.Warning: protocol.DiagnosticSeverityWarning,
	diag.Info:    protocol.DiagnosticSeverityInformation,
}

func (c *converter) diagnostic(d diag.Diagnostic) protocol.Diagnostic {
	out := protocol.Diagnostic{
		Range:    c.rangeOf(d.Span),
		Severity: new(severities[d.Severity]),
		Code:     &protocol.IntegerOrString{Value: d.Rule},
		Source:   new(sourceName),
		Message:  d.Message,
	}
	if d.Label != "" {
		out.Message += "\n" + d.Label
	}
	if d.Help != "" {
		out.Message += "\nhelp: " + d.Help
	}
	for _, r := range d.Related {
		if c.client.relatedInformation {
			out.RelatedInformation = append(out.RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: c.location(r.Span), Message: r.Message})
		} else {
			at := r.Span.File.Position(r.Span.Start)
			out.Message += fmt.Sprintf("\n%s:%d:%d: %s", filepath.Base(r.Span.File.Name), at.Line, at.Column, r.Message)
		}
	}
	return out
}

// report sorts diagnostics by file. The checked document is always in it, so
// that the editor hears when it is clean.
func (c *converter) report(diagnostics []diag.Diagnostic) report {
	r := report{c.buffer.key: {uri: c.buffer.uri}}
	for _, d := range diagnostics {
		doc := c.document(d.Span.File)
		r[doc.key] = fileReport{doc.uri, append(r[doc.key].diagnostics, c.diagnostic(d))}
	}
	return r
}
