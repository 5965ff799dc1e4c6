package ide

import (
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// silence offers a comment where the format has them, and otherwise an entry in `lints`.
func (v *View) silence(d *diag.Diagnostic) *Action {
	rule := rules.Named(d.Rule)
	if rule == nil || d.Rule == "unused-ignore" ||
		d.Severity == diag.Error && (rule.Standing == rules.Refused || rule.Standing == rules.ServerRefused) {
		return nil
	}
	if e, ok := v.ignoreComment(d); ok {
		return &Action{Title: "ignore " + d.Rule + " here", Edits: []diag.Edit{e}}
	}
	if d.Severity == diag.Error || v.result.Value.Get("metadata").Get("lints").Get(d.Rule) != nil {
		return nil
	}
	if edits, ok := edit.Set(v.result.Value, []string{"metadata", "lints"}, edit.Str(d.Rule, string(blueprint.Allow))); ok {
		return &Action{Title: "allow " + d.Rule + " in this Blueprint", Edits: edits}
	}
	return nil
}

// ignoreComment puts the comment above d's line. Inside a long text it would be part of the
// text, so it goes above that, or above the reference to its file, and names what d marks.
func (v *View) ignoreComment(d *diag.Diagnostic) (diag.Edit, bool) {
	if e, ok := v.commentAbove(d.Span, d.Rule); ok {
		return e, true
	}
	name := d.Rule
	marked := d.Span.Text()
	if marked != "" && len(marked) <= 40 && !strings.ContainsAny(marked, "]#\r\n") && !strings.Contains(marked, "--") {
		name += "[" + marked + "]"
	}
	value := syntax.Find(v.result.Value, d.Pointer)
	if !value.Is(syntax.String) {
		return diag.Edit{}, false
	}
	if e, ok := v.commentAbove(value.Span, name); ok {
		return e, true
	}
	for n := value; n != nil; n = n.Parent() {
		if via := syntax.ViaOf(n); via != nil {
			return v.commentAbove(via.Span, name)
		}
	}
	return diag.Edit{}, false
}

func (v *View) commentAbove(span diag.Span, name string) (diag.Edit, bool) {
	f := span.File
	start := edit.LineStart(f.Text, span.Start)
	format, marker := v.formatOf(f), "#"
	if format == syntax.Lua {
		marker = "--"
	}
	if format != syntax.YAML && format != syntax.Lua || v.inLongText(f, start) {
		return diag.Edit{}, false
	}
	l := edit.LayoutAt(f, format, edit.LineEnd(f.Text, start))
	return diag.Edit{Span: f.Span(start, start), NewText: l.Margin + marker + " bpc:ignore " + name + l.EOL}, true
}

// inLongText reports whether a line starts inside a string, where a comment would be text.
func (v *View) inLongText(f *diag.File, line int) bool {
	if v.formatOf(f) == syntax.Lua {
		t := token.Next(f.Text, 0)
		for t.Kind != token.EOF && t.End <= line {
			t = token.Next(f.Text, t.End)
		}
		return t.Start < line
	}
	inside := false
	syntax.Walk(v.result.Value, func(n *syntax.Node) bool {
		// A file's text has no opening quote, so its first line is inside it too.
		opened := n.Span.Start < line || n.Span.Start == line && syntax.FormatOf(n) == syntax.Text
		inside = inside || n.Kind == syntax.String && sameFile(n.Span.File, f) && opened && line < n.Span.End
		return !inside
	})
	return inside
}
