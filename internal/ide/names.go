package ide

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A namespace is a kind of name, as an author calls it.
type namespace string

const (
	agents      namespace = "agent"
	operators   namespace = "operator"
	runners     namespace = "runner"
	metas       namespace = "meta"
	templates   namespace = "template"
	projections namespace = "projection name"
	// aliases are the names that steps have from their `out`.
	aliases namespace = "step alias"
)

// listOf has the top-level key under which each kind of name is declared.
var listOf = map[namespace]string{agents: "agents", operators: "operators", runners: "runners", metas: "metas", templates: "subprocesses"}

// everyStep stands for all steps in an audit.
const everyStep = "*"

type name struct {
	space namespace
	text  string
}

// A mention is one declaration or use of a name.
type mention struct {
	name
	// node is the string, or with inKey the member whose key is the name.
	node     *syntax.Node
	inKey    bool
	declares bool
	// step is set on a step's `ref`.
	step *blueprint.Step
}

// written returns the name's literal, quotes and all.
func (m *mention) written() diag.Span {
	if m.inKey {
		return m.node.KeySpan
	}
	return m.node.Span
}

// span returns the name without its quotes.
func (m *mention) span() diag.Span {
	switch {
	case m.inKey:
		return unquoted(m.node.KeySpan)
	case m.space == aliases && m.declares:
		if keys := keySpans(m.node); len(keys) > 0 {
			return keys[0]
		}
	}
	return syntax.Within(m.node, 0, len(m.node.Text))
}

// spanAt returns the text of m that a cursor is on: the name, its literal, or an alias of it.
func (m *mention) spanAt(f *diag.File, offset int) diag.Span {
	for _, span := range []diag.Span{m.span(), m.written()} {
		if touches(span, f, offset) {
			return span
		}
	}
	return usedAt(m)
}

// literal reports whether the name is spelt out where it stands.
func (m *mention) literal() bool {
	if m.inKey {
		return syntax.KeyFormatOf(m.node) != syntax.Computed
	}
	return syntax.FormatOf(m.node) != syntax.Computed
}

// usedAt returns the alias or the Lua field that brings in a name written elsewhere, if there is one.
func usedAt(m *mention) diag.Span {
	if via := syntax.ViaOf(m.node); via != nil && !m.inKey && (via.Shared || syntax.FormatOf(m.node) == syntax.Lua) {
		return via.Span
	}
	return diag.Span{}
}
