// Package prompt reads an agent's `system_prompt` as the engine does: as a MiniJinja template with strict variables.
//
// gonja splits the text into tokens and parses the expressions. It implements Jinja and not MiniJinja, so dialect.go
// respells the tokens that it would read differently, and marks a tag as unsure where that is not enough. Nothing is
// concluded from an unsure tag. The statements are put together here, because gonja's own keep their parts private.
//
// Template.Misses then renders the template on a type instead of a value, to find what the input certainly lacks.
package prompt

import (
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"
)

// Nothing is said of what lies past one of these limits.
const (
	// MaxBytes is the length of a prompt that has template marks.
	MaxBytes = 256 << 10
	// MaxDepth is how deep blocks, or brackets in one tag, may nest.
	MaxDepth = 64
	// MaxTokens is the length of one tag, which bounds the depth of a chain of operators.
	MaxTokens = 2000
	// MaxErrors is how many syntax errors are sought in one prompt.
	MaxErrors = 10
	// MaxMisses is how many undefined names are sought in one rendering.
	MaxMisses = 50
)

// A Range is some bytes of a prompt.
type Range struct{ From, To int }

// An Error is text that MiniJinja refuses.
type Error struct {
	// Range is the tag or the comment. Without it, that error is gone.
	Range
	Message string
	// Help is set where the text was probably meant as a tag, and says how to write that.
	Help string
}

// A Template is a parsed prompt.
type Template struct {
	// Errors are in the order of the text.
	Errors []Error

	text string
	body []*statement
	// readable is set if the statements, and so the names that they bind, are all known.
	readable bool
	// skipped is set if some expression is not known.
	skipped bool
	// bound holds every name that some statement binds.
	bound map[string]bool
}

// A statement is an output tag, or a block tag with all that it encloses.
type statement struct {
	// name is the block's keyword, or "" for `{{ }}`.
	name string
	// targets are the names that it binds. For `set` and `with`, each value has a list of them.
	targets [][]string
	// values are its expressions, in the order of their evaluation.
	values []nodes.Expression
	// label is the name of a macro or a block.
	label string
	body  []*statement
	// otherwise is the `else` of an `if` or a `for`. An `elif` is an `if` that stands alone in it.
	otherwise []*statement
}

// HasMarks reports whether text has anything that MiniJinja does not pass through.
func HasMarks(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")
}

// Parse reads a prompt. One with no template marks costs only the search for them.
func Parse(text string) (t *Template) {
	if !HasMarks(text) || len(text) > MaxBytes {
		return &Template{readable: !HasMarks(text)}
	}
	defer func() {
		// gonja's token stream panics if its parser reads past the end. No input is known to do so.
		if recover() != nil {
			t = new(Template)
		}
	}()
	return parse(text)
}

// parse blanks out each faulty tag and reads the rest again, since the lexer stops at an error.
func parse(text string) *Template {
	var errors []Error
	for source := forLexer(text); ; {
		r := &reader{Template: &Template{text: text, readable: true, bound: map[string]bool{}}, labels: map[string]bool{}}
		err := r.read(source)
		if err != nil {
			errors = append(errors, *err)
		}
		// Without a faulty block tag its partners would be faulty too, and a tag with no end has no known rest.
		if err == nil || len(errors) == MaxErrors || strings.HasPrefix(text[err.From:], "{%") || text[err.To-1] != '}' {
			r.Errors, r.readable = errors, r.readable && errors == nil
			return r.Template
		}
		source = source[:err.From] + strings.Repeat(" ", err.To-err.From) + source[err.To:]
	}
}
