package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/nodes"
	"github.com/nikolalohinski/gonja/v2/parser"
	"github.com/nikolalohinski/gonja/v2/tokens"
)

// A tag parses what stands between one pair of marks. After a failure its methods take no more tokens.
type tag struct {
	Range
	*parser.Parser
	text   string
	tokens []*tokens.Token
	// unsure is set if the tag's expressions are not parsed, and no failure counts.
	unsure bool
	// failure is the first token that does not fit.
	failure *tokens.Token
	// loads is set if the tag fails without another template.
	loads bool
}

func newTag(text string, place Range, inside []*tokens.Token) *tag {
	s := respell(text, inside)
	t := &tag{Range: place, text: text, tokens: s.out, unsure: s.unsure, failure: s.refused}
	t.Parser = parser.NewParser("prompt", tokens.NewStream(s.out), lexerConfig, nil, nil)
	return t
}

func (t *tag) atEnd() bool { return t.Current(tokens.VariableEnd, tokens.BlockEnd) != nil }

func (t *tag) stopped() bool { return t.failure != nil || t.End() }

func (t *tag) fail() { t.failure = cmp.Or(t.failure, t.Current()) }

// problem says what is wrong with a tag that has been parsed, or is "".
func (t *tag) problem() string {
	if !t.atEnd() {
		t.fail()
	}
	switch at := t.failure; {
	case at == nil || t.unsure:
		return ""
	case at.Type == tokens.VariableEnd && len(t.tokens) == 1:
		return "this tag is empty"
	case at.Type == tokens.VariableEnd || at.Type == tokens.BlockEnd || at.Type == tokens.EOF || at.Type == tokens.Is || at.Val == "is":
		return "this tag ends too soon"
	case at.Type == tokens.String || at.Val == unknownLiteral:
		return "a literal is out of place in this tag"
	default:
		return fmt.Sprintf("`%s` is out of place in this tag", at.Val)
	}
}

// A conditional is `then if cond else otherwise`. The last may be nil.
type conditional struct {
	nodes.Expression
	cond, otherwise nodes.Expression
}

var unknownExpression = &nodes.Name{Name: &tokens.Token{Type: tokens.Name, Val: unknownLiteral}}

// operand parses an expression with no `if` of its own.
func (t *tag) operand() nodes.Expression {
	if t.unsure || t.stopped() {
		return unknownExpression
	}
	e, err := t.ParseExpression()
	if err != nil {
		t.fail()
		return unknownExpression
	}
	return e
}

func (t *tag) expression() nodes.Expression {
	e := t.operand()
	for !t.unsure && !t.stopped() && t.MatchName("if") != nil {
		c := &conditional{Expression: e, cond: t.operand()}
		e = c
		if t.MatchName("else") != nil {
			c.otherwise = t.expression()
		}
	}
	return e
}

// statement fills in s from the tag, and reports whether an end tag must follow.
func (t *tag) statement(s *statement) (encloses bool) {
	switch s.name {
	case "if":
		s.values = append(s.values, t.operand())
	case "autoescape", "do":
		s.values = append(s.values, t.expression())
	case "for":
		t.loop(s)
	case "set":
		return t.set(s)
	case "with":
		for first := true; !t.atEnd() && !t.stopped() && !t.unsure && (first || t.expect(tokens.Comma)); first = false {
			s.targets = append(s.targets, t.targets())
			t.expect(tokens.Assign)
			s.values = append(s.values, t.expression())
		}
	case "filter":
		t.filters()
	case "block":
		s.label = t.name()
		t.unsure = t.unsure || t.CurrentName("scoped", "required") != nil
	case "macro":
		s.label = t.name()
		if t.expect(tokens.LeftParenthesis) {
			t.parameters(s)
		}
	case "call":
		// After the parameters, respelling took the macro's name for an operator.
		t.unsure = t.unsure || t.Current(tokens.LeftParenthesis) != nil
		s.values = append(s.values, t.expression())
	case "include", "extends", "import", "from":
		t.loads = t.Current(tokens.String) != nil && !strings.Contains(t.text[t.From:t.To], "ignore")
		t.unsure = true
	}
	return slices.Contains(blockWords, s.name)
}

func (t *tag) expect(kind tokens.Type) bool {
	if t.stopped() || t.Match(kind) == nil {
		t.fail()
	}
	return !t.stopped()
}

func (t *tag) name() string {
	name := t.Current().Val
	t.expect(tokens.Name)
	return name
}

var reservedNames = []string{"true", "True", "false", "False", "None", "loop", "self"}

func (t *tag) target() string {
	if t.CurrentName(reservedNames...) != nil {
		t.fail()
	}
	return t.name()
}

// targets parses one name or several, which parentheses may group.
func (t *tag) targets() []string {
	var names []string
	for !t.stopped() {
		if t.Match(tokens.LeftParenthesis) != nil {
			t.unsure = true
			t.skipTargets(&names)
			break
		}
		names = append(names, t.target())
		if t.Match(tokens.Comma) == nil {
			break
		}
		if t.CurrentName("in") != nil || t.Current(tokens.Assign) != nil {
			t.unsure = true
			return append(names, unknownLiteral) // one name and a comma unpack too
		}
	}
	return names
}

// skipTargets gathers the names of a nested pattern.
func (t *tag) skipTargets(names *[]string) {
	for !t.atEnd() && !t.stopped() && t.Current(tokens.Assign, tokens.Equals) == nil {
		if token := t.Next(); token.Type == tokens.Name {
			*names = append(*names, token.Val)
		}
	}
}

func (t *tag) loop(s *statement) {
	s.targets = append(s.targets, t.targets())
	if t.Current().Val != "in" {
		t.fail()
	}
	t.expect(tokens.Equals) // as `in` is respelt
	s.values = append(s.values, t.operand())
	if !t.stopped() && t.MatchName("if") != nil {
		s.values = append(s.values, t.expression())
	}
	t.MatchName("recursive")
}

// set reports whether the value is the text up to `endset`.
func (t *tag) set(s *statement) (encloses bool) {
	names := t.targets()
	for !t.stopped() && t.Match(tokens.Dot) != nil {
		t.name()
		names = nil // a key of a namespace
	}
	s.targets = append(s.targets, names)
	if t.Match(tokens.Pipe) != nil {
		t.filters()
		return true
	}
	if t.atEnd() {
		return true
	}
	t.expect(tokens.Assign)
	value := t.expression()
	if t.Current(tokens.Comma) != nil {
		t.unsure, value = true, unknownExpression // a tuple with no parentheses
	}
	s.values = append(s.values, value)
	return false
}

func (t *tag) filters() {
	for more := true; more && !t.unsure && !t.stopped(); more = t.Match(tokens.Pipe) != nil {
		if _, err := t.ParseFilter(); err != nil {
			t.fail()
		}
	}
}

// parameters parses those of a macro. Their defaults become its values.
func (t *tag) parameters(s *statement) {
	var names []string
	for first := true; !t.unsure && !t.stopped() && t.Match(tokens.RightParenthesis) == nil &&
		(first || t.expect(tokens.Comma)); first = false {
		names = append(names, t.target())
		if t.Match(tokens.Assign) != nil {
			s.values = append(s.values, t.expression())
		}
	}
	s.targets = append(s.targets, names)
}
