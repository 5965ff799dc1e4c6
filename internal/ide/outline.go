package ide

import (
	"fmt"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// SymbolKind says what a Symbol is.
type SymbolKind uint8

// The kinds of Symbol.
const (
	// SymbolSection is a top-level list of declarations, such as `agents`.
	SymbolSection SymbolKind = iota
	SymbolStep
	// SymbolControl is a node that holds others: seq, branch, fanout, loop or try.
	SymbolControl
	SymbolAssign
	SymbolAgent
	// SymbolDeclaration is an operator, a runner, a meta or a template.
	SymbolDeclaration
)

// A Symbol is an entry of the outline. Its Name is never blank, and its Span
// holds its Selection and its children.
type Symbol struct {
	Name, Detail    string
	Kind            SymbolKind
	Span, Selection diag.Span
	Children        []Symbol
}

// Outline returns the flow's nodes and the declarations that are written in f,
// nested as they are in the text.
func (v *View) Outline(f *diag.File) []Symbol {
	if isTest(f) {
		return v.testOutline(f)
	}
	v = v.recovered()
	var flat []Symbol
	add := func(s Symbol) {
		if sameFile(s.Span.File, f) {
			if !encloses(s.Span, s.Selection) {
				s.Selection = f.Span(s.Span.Start, s.Span.Start)
			}
			flat = append(flat, s)
		}
	}
	blueprint.Walk(v.result.Blueprint.Flow, func(n blueprint.Node) bool {
		if _, bad := n.(*blueprint.BadNode); !bad && !isPlumbing(n) {
			add(nodeSymbol(n))
		}
		return true
	})
	for _, key := range symbols.ListKeys {
		list := v.result.Value.Get(key)
		if !list.Is(syntax.Array) {
			continue
		}
		add(Symbol{Name: key, Kind: SymbolSection, Span: withKey(list), Selection: unquoted(list.KeySpan)})
		for _, item := range list.Children {
			if s, ok := declarationSymbol(key, item); ok {
				add(s)
				if via := syntax.ViaOf(item); via != nil && !sameFile(via.Span.File, s.Span.File) {
					s.Span = via.Span
					add(s)
				}
			}
		}
	}
	slices.SortStableFunc(flat, func(a, b Symbol) int { return compareSpans(a.Span, b.Span) })
	// A Lua builder makes many nodes of one piece of text, and a step says most about it.
	var distinct []Symbol
	for _, s := range flat {
		if last := len(distinct) - 1; last < 0 || placeOf(distinct[last].Span) != placeOf(s.Span) {
			distinct = append(distinct, s)
		} else if s.Kind == SymbolStep && distinct[last].Kind != SymbolStep {
			distinct[last] = s
		}
	}
	nested, _ := nest(distinct, f.Span(0, len(f.Text)))
	return nested
}

// nest takes the leading symbols that lie in a span, and returns the rest.
func nest(flat []Symbol, in diag.Span) (nested, rest []Symbol) {
	for len(flat) > 0 && encloses(in, flat[0].Span) {
		s := flat[0]
		s.Children, flat = nest(flat[1:], s.Span)
		nested = append(nested, s)
	}
	return nested, flat
}

// withKey returns a member's span from its key on, where the two stand together.
func withKey(n *syntax.Node) diag.Span {
	span := n.Span
	if sameFile(n.KeySpan.File, span.File) && n.KeySpan.End <= span.Start &&
		syntax.ViaOf(n) == nil && syntax.FormatOf(n) != syntax.Computed {
		span.Start = n.KeySpan.Start
	}
	return span
}

func declarationSymbol(list string, item *syntax.Node) (Symbol, bool) {
	named := item.Get("name")
	if !named.Is(syntax.String) {
		return Symbol{}, false
	}
	s := Symbol{
		Name: oneLine(named.Text), Detail: oneLineOrEmpty(variantOf(item)),
		Kind: SymbolDeclaration, Span: item.Span, Selection: syntax.Mark(named),
	}
	// What a Lua helper declares is listed where it is named.
	if sameFile(s.Selection.File, s.Span.File) && !encloses(s.Span, s.Selection) {
		s.Span = named.Span
	}
	if list == "agents" {
		s.Kind = SymbolAgent
	}
	return s, true
}

func nodeSymbol(n blueprint.Node) Symbol {
	src := n.Source()
	kind := src.Get("kind")
	s := Symbol{Name: kind.Text, Kind: SymbolControl, Span: src.Span, Selection: syntax.Mark(kind)}
	switch n := n.(type) {
	case *blueprint.Step:
		s.Kind, s.Detail = SymbolStep, "→ "+phrase.Expr(n.Out)
		if n.Ref != nil {
			s.Name, s.Selection = oneLine(n.Ref.Text), syntax.Mark(n.Ref.Src)
		}
	case *blueprint.Assign:
		s.Kind, s.Detail = SymbolAssign, phrase.Expr(n.At)+" = "+phrase.Expr(n.Value)
	case *blueprint.Branch:
		s.Detail = phrase.Expr(n.Cond)
	case *blueprint.Fanout:
		s.Detail = phrase.Expr(n.Items) + " → " + phrase.Expr(n.Out)
	case *blueprint.Loop:
		s.Detail = fmt.Sprintf("while %s, at most %d", phrase.Expr(n.Cond), n.Max)
	}
	if !printable(s.Detail) {
		s.Detail = syntax.Quote(s.Detail)
	}
	// An alias, or the call of a Lua helper, is where the node stands in the flow.
	if via := syntax.ViaOf(src); via != nil && (via.Shared || s.Kind != SymbolControl) && syntax.MakerOf(src) == nil {
		s.Span = via.Span
	}
	if maker := syntax.MakerOf(src); maker != nil {
		return asWritten(s, maker)
	}
	if slices.Contains([]string{"flow", "then", "else", "catch"}, src.Key) && src.KeySpan.File != nil {
		s.Name = syntax.Word(src.Parent(), src.Key) + ": " + s.Name
	}
	return s
}

// isPlumbing reports whether a pipeline made n only to join its stages, their gates or their lanes.
func isPlumbing(n blueprint.Node) bool {
	src := n.Source()
	maker := syntax.MakerOf(src)
	switch n.(type) {
	case *blueprint.Seq:
		// All that a generated node holds is generated too.
		return maker != nil || syntax.MakerOf(src.Parent()) != nil || syntax.MakerOf(src.Parent().Parent()) != nil
	case *blueprint.Branch:
		return maker.Is(syntax.OptionGate) || maker.Is(syntax.OptionLane)
	}
	return maker.Is(syntax.OptionGate)
}

// asWritten words the symbol of a node that a pipeline generates as its author wrote it.
func asWritten(s Symbol, maker *syntax.Maker) Symbol {
	stage := maker.Stage
	switch {
	case maker.Option == syntax.OptionRetry:
		s.Name, s.Detail = fmt.Sprintf("retry, max %d", stage.Retries), ""
	case maker.Option == syntax.OptionNone:
		if !stage.Fanout {
			s.Detail = s.Name + " " + s.Detail
		}
		if stage.Gated {
			s.Detail += ", gated"
		}
		s.Name, s.Kind, s.Selection = oneLine(stage.ID), SymbolStep, unquoted(stage.IDSpan)
		// A stage that a helper makes is listed where it is named.
		if !encloses(s.Span, s.Selection) {
			s.Span = stage.IDSpan
		}
	case maker.Lane != "":
		s.Name, s.Detail = oneLine(maker.Lane), s.Name+" "+s.Detail
	case maker.Option != syntax.OptionLane:
		s.Name = string(maker.Option)
	}
	return s
}
