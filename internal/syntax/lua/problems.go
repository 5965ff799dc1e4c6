package lua

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// failure is the diagnostic of a script that did not finish.
func (r *run) failure(err *interp.Error) diag.Diagnostic {
	d := diag.Diagnostic{Rule: "lua-error", Span: r.file.Span(0, 0), Message: err.Message, Help: err.Help}
	if err.Site != nil {
		d.Span = err.Site.Place().Span
	}
	switch {
	case err.Problem != nil && err.Problem.Rule == source.OutsideRule:
		return *err.Problem
	case err.Problem != nil:
		loaded := diag.Related{Span: firstLine(d.Span), Message: "loaded here"}
		d = *err.Problem
		d.Related = append(d.Related, loaded)
		return d
	case err.Limit:
		d.Rule = "limit-exceeded"
	case !err.Plain:
		d.Message = "the script fails: " + thrown(err)
		r.modules.Explain(err, &d)
	}
	d.Span = firstLine(d.Span)
	for _, call := range err.Calls {
		// A call on the mark's own line says nothing new.
		if span := firstLine(call.Place().Span); !syntax.Covers(span, d.Span) {
			d.Related = append(d.Related, diag.Related{Span: span, Message: callNote(span)})
		}
	}
	// A script that passes a refusal on has given the reason already.
	// A limit comes first, as a cancelled run may end before it has a sandbox.
	if !err.Limit && r.sandbox.Withheld != nil && !strings.Contains(d.Message, r.sandbox.Withheld.Reason) {
		d.Related = append(d.Related, r.sandbox.Withheld.Note)
	}
	return d
}

// callNote labels a call on the stack. With a level, `error` blames a call outside itself.
func callNote(call diag.Span) string {
	if token.Next(call.Text(), 0).Text == "error" {
		return "raised here"
	}
	return "called from here"
}

// thrown returns the text of an error's value, on one line.
func thrown(err *interp.Error) string {
	text := err.Message
	if _, isString := err.Value.AsString(); !isString && text == "" {
		var ok bool
		if text, ok = err.Value.AsTable().Field("message").AsString(); !ok {
			return "it raises an error whose value is of type " + err.Value.Type()
		}
	}
	const most = 300
	if len(text) > most {
		text = text[:most] + "…"
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
}

func firstLine(span diag.Span) diag.Span {
	if end := strings.IndexAny(span.Text(), "\r\n"); end > 0 {
		span.End = span.Start + end
	}
	return span
}

// noTable is the diagnostic of a script that returns something else.
func (r *run) noTable(result interp.Value) diag.Diagnostic {
	d := diag.Diagnostic{
		Rule:    "lua-error",
		Span:    r.file.Span(0, 0),
		Message: fmt.Sprintf("the script returns a %s, not the Blueprint's table", result.Type()),
		Help:    "end it with `return { id = …, flow = … }`",
	}
	if result.IsNil() {
		d.Message = "the script returns nothing, but must return the Blueprint's table"
	}
	if body := r.main.Main.Body.Stmts; len(body) > 0 {
		last := body[len(body)-1]
		if returned, ok := last.(*ast.Return); ok && len(returned.Values) > 0 {
			last = returned.Values[0]
		}
		d.Span = firstLine(last.At().Span)
	}
	return d
}

// repeats warns of the keys that a constructor has twice.
func (r *run) repeats() []diag.Diagnostic {
	var problems []diag.Diagnostic
	for _, chunk := range r.chunks() {
		for _, repeat := range chunk.Repeats {
			problems = append(problems, syntax.DuplicateKey(repeat.Key, "table", repeat.First.Span, repeat.Second.Span))
		}
	}
	return problems
}

// addPointers gives each warning the pointer of the first value that is written at its place, if any is.
func addPointers(root *syntax.Node, warnings []diag.Diagnostic) {
	if len(warnings) == 0 {
		return
	}
	unplaced := map[diag.Span]*diag.Diagnostic{}
	for i := range warnings {
		unplaced[warnings[i].Span] = &warnings[i]
	}
	syntax.Walk(root, func(n *syntax.Node) bool {
		for _, span := range [...]diag.Span{n.KeySpan, n.Span} {
			if d := unplaced[span]; d != nil {
				d.Pointer = n.Pointer()
				delete(unplaced, span)
			}
		}
		return len(unplaced) > 0
	})
}
