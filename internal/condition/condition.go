// Package condition reads an expression written as text, such as
// `$.review == "PASS" and $.n < 3`. That is how traces show one, and how a proof states its claim.
//
// From loosest to tightest, the operators are `or`; `and`; `not`; `== != < <= > >= in`,
// which do not chain; `+ -`; and `* / %`. The operands are paths, JSON values (a string
// may take single quotes), calls such as `exists(…)` and `len(…)`, and parentheses.
package condition

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

const (
	// MaxLength is the length in bytes of the longest text that is read.
	MaxLength = 16 << 10
	// MaxDepth is how deep operators, brackets and lists may nest.
	MaxDepth = 60
)

// A Range is the bytes of the text from Start up to End.
type Range struct{ Start, End int }

// A Condition is a text that was read.
type Condition struct {
	// Expr is the expression. The Source of each of its parts is that part in the engine's JSON form.
	Expr blueprint.Expr
	// Paths are the paths that it reads, in the order written.
	Paths []Path
	// Externs are the names of the calls that are not built in, each of which is a `call_extern`.
	// A caller that expects none should refuse them, since a misspelt `exists` is one too.
	Externs []Range
}

// A Path is one path in the text.
type Path struct {
	Range
	Expr *blueprint.PathExpr
}

// An Error says where and why a text is no condition.
type Error struct {
	Range
	Reason string
}

func (e *Error) Error() string { return e.Reason }

// Parse reads text. Its error is an *Error.
func Parse(text string) (*Condition, error) {
	return ParseValue(types.StringValue(text))
}

// ParseValue is Parse for a string in a file. Each part of the expression gets the
// span where it is written, and syntax.Within finds that of any Range.
func ParseValue(written *syntax.Node) (*Condition, error) {
	p := &parser{written: written, text: written.Text}
	if len(p.text) > MaxLength {
		return nil, &Error{Range{0, len(p.text)}, fmt.Sprintf("the condition is longer than %d KiB, which is bpc's limit", MaxLength>>10)}
	}
	whole := p.or()
	p.skipSpace()
	if p.at < len(p.text) {
		p.unexpected("an operator")
	}
	if p.err != nil {
		return nil, p.err
	}
	return &Condition{Expr: whole.expr, Paths: p.paths, Externs: p.externs}, nil
}

// PlainPath reports whether text is one path and nothing else. The engine takes
// `$.a == 1` for a path too, with the key `a == 1`, but no author means that.
func PlainPath(text string) bool {
	c, err := Parse(text)
	return err == nil && len(c.Paths) == 1 && c.Paths[0].Range == Range{0, len(text)}
}

// Meant returns the expression that an author wrote as text where an object belongs. To be
// taken for one, the text must do more than name a path, read one, and call no extern.
func Meant(text string) (blueprint.Expr, error) {
	c, err := Parse(text)
	switch {
	case err != nil:
		return nil, err
	case len(c.Externs) > 0:
		name := c.Externs[0]
		return nil, &Error{name, syntax.Quote(text[name.Start:name.End]) + " is neither `exists` nor `len`"}
	case len(c.Paths) == 0 || c.Paths[0].Range == Range{0, len(text)}:
		return nil, &Error{Range{0, len(text)}, "it does nothing with a path"}
	}
	return c.Expr, nil
}

// MentionsPath reports whether a path may stand somewhere in text.
func MentionsPath(text string) bool {
	return strings.Contains(text, "$.") || strings.Contains(text, "$[") || strings.Contains(text, "ctx.")
}

// PathText writes a path as a condition spells it: a key that cannot follow a dot goes in brackets.
func PathText(p blueprint.Path) string {
	var out strings.Builder
	out.WriteString(blueprint.Path{Ctx: p.Ctx}.String())
	for _, key := range p.Keys {
		switch {
		case key != "" && strings.TrimLeftFunc(key, inKey) == "":
			out.WriteString("." + key)
		case strings.Contains(key, `"`):
			out.WriteString(`['` + strings.ReplaceAll(key, `'`, `''`) + `']`)
		default:
			out.WriteString(`["` + key + `"]`)
		}
	}
	return out.String()
}

// inKey reports whether r may stand in a dotted key. Many scripts spell their letters with marks.
func inKey(r rune) bool {
	return r == '_' || r == '-' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
