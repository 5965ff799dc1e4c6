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

// A converter turns the compiler's places into the editor's. Each goroutine needs its own.
type converter struct {
	*check
	documents map[*diag.File]document
}

// A document is a file of the compiler's as the editor knows it.
type document struct {
	key, uri string
	// version is nil if it is not open.
	version *int32
	// bomWidth is 1 if the editor counts a byte-order mark that the compiler's text lacks.
	bomWidth uint32
}

func (c *check) converter() *converter {
	return &converter{c, map[*diag.File]document{}}
}

func (c *converter) document(f *diag.File) document {
	if d, ok := c.documents[f]; ok {
		return d
	}
	b := c.buffer
	if f.Name != b.name {
		b = c.snapshot.find(f.Name)
	}
	var d document
	if b == nil {
		d.key = filepath.Clean(f.Name)
		d.uri = uriOf(d.key, c.buffer.uri)
	} else {
		d = document{key: b.key, uri: b.uri, version: &b.version}
		if b.showsBOM() {
			d.bomWidth = 1
		}
	}
	c.documents[f] = d
	return d
}

// span converts an editor's range in one of the compiler's files.
func (c *converter) span(f *diag.File, r protocol.Range) diag.Span {
	for _, p := range []*protocol.Position{&r.Start, &r.End} {
		if p.Line == 0 {
			p.Character -= min(p.Character, c.document(f).bomWidth)
		}
	}
	return spanOf(f, r)
}

func (c *converter) position(f *diag.File, offset int) protocol.Position {
	line, character := f.UTF16(offset)
	p := protocol.Position{Line: uint32(line), Character: uint32(character)}
	if line == 0 {
		p.Character += c.document(f).bomWidth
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
	if d.Help != "" {
		out.Message += "\nhelp: " + d.Help
	}
	for _, r := range d.Related {
		if c.client.relatedInformation {
			out.RelatedInformation = append(out.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: c.location(r.Span), Message: r.Message})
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

// workspaceEdit gathers edits by file, with the version that each was made for if the editor can check it.
func (c *converter) workspaceEdit(edits []diag.Edit) *protocol.WorkspaceEdit {
	var order []document
	changes := map[string][]protocol.TextEdit{}
	for _, e := range edits {
		doc := c.document(e.Span.File)
		if changes[doc.uri] == nil {
			order = append(order, doc)
		}
		changes[doc.uri] = append(changes[doc.uri], protocol.TextEdit{Range: c.rangeOf(e.Span), NewText: e.NewText})
	}
	if !c.client.documentChanges {
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	var out protocol.WorkspaceEdit
	for _, doc := range order {
		var change protocol.TextDocumentEdit
		change.TextDocument.URI, change.TextDocument.Version = doc.uri, doc.version
		for _, e := range changes[doc.uri] {
			change.Edits = append(change.Edits, e)
		}
		out.DocumentChanges = append(out.DocumentChanges, change)
	}
	return &out
}
