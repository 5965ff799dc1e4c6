package condition

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// A parser descends through the operators, with one method for each level of binding.
// The first error moves it to the end of the text, so no method has to pass errors on.
type parser struct {
	written *syntax.Node
	text    string
	at      int
	// open counts the brackets and `not`s around the present place.
	open    int
	paths   []Path
	externs []Range
	err     *Error
}

// A term is an expression, where it starts, and how many operators deep it is.
type term struct {
	expr         blueprint.Expr
	start, depth int
}

type operator struct {
	symbol string
	op     blueprint.Op
}

// A symbol comes before those that it starts with.
var (
	comparisons = []operator{
		{"==", blueprint.OpEq}, {"!=", blueprint.OpNe}, {"<=", blueprint.OpLte}, {">=", blueprint.OpGte},
		{"<", blueprint.OpLt}, {">", blueprint.OpGt}, {"in", blueprint.OpIn},
	}
	sums     = []operator{{"+", blueprint.OpAdd}, {"-", blueprint.OpSub}}
	products = []operator{{"*", blueprint.OpMul}, {"/", blueprint.OpDiv}, {"%", blueprint.OpMod}}
)

func (p *parser) or() term  { return p.logic(blueprint.OpOr, p.and) }
func (p *parser) and() term { return p.logic(blueprint.OpAnd, p.not) }

func (p *parser) logic(op blueprint.Op, operand func() term) term {
	args := []term{operand()}
	for p.take(string(op)) {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return p.newLogic(op, args[0].start, args)
}

func (p *parser) not() term {
	start := p.skipSpace()
	if !p.take("not") {
		return p.comparison()
	}
	defer p.enter()()
	return p.newUnary(blueprint.OpNot, start, p.not())
}

func (p *parser) comparison() term {
	left := p.sum()
	op, found := p.takeOperator(comparisons)
	if !found {
		return left
	}
	compared := p.newBinary(op, left, p.sum())
	second := p.skipSpace()
	if _, chained := p.takeOperator(comparisons); chained {
		p.fail(second, p.at, "comparisons do not chain: join the two with `and`")
	}
	return compared
}

func (p *parser) sum() term     { return p.arithmetic(sums, p.product) }
func (p *parser) product() term { return p.arithmetic(products, p.operand) }

func (p *parser) arithmetic(operators []operator, operand func() term) term {
	left := operand()
	for {
		op, found := p.takeOperator(operators)
		if !found {
			return left
		}
		left = p.newBinary(op, left, operand())
	}
}

func (p *parser) operand() term {
	start := p.skipSpace()
	word := p.word()
	switch {
	case p.take("("):
		defer p.enter()()
		inner := p.or()
		p.close(start, ")")
		inner.start = start
		return inner
	case p.startsPath():
		return p.path()
	case p.startsValue():
		return p.newLit(start, p.value())
	case word == "not":
		p.fail(start, start+len(word), "`not` binds more loosely than the operator before it: put it in parentheses")
	case word != "" && strings.HasPrefix(p.text[start+len(word):], "("), word == "exists", word == "len":
		return p.call(word)
	case word != "" && word != "and" && word != "or" && word != "in":
		p.fail(start, start+len(word), "%s is neither a path, which starts with `$.`, nor a string, which goes in quotes",
			syntax.Quote(word))
	default:
		p.unexpected("a path or a value")
	}
	return p.newLit(start, &syntax.Node{})
}

func (p *parser) call(name string) term {
	start := p.at
	named := Range{start, start + len(name)}
	p.at = named.End
	opening := p.skipSpace()
	if !p.take("(") {
		p.unexpected("`(`")
	}
	var args []term
	p.list(opening, ")", func() { args = append(args, p.or()) })
	switch op := blueprint.Op(name); op {
	case blueprint.OpAnd, blueprint.OpOr:
		return p.newLogic(op, start, args)
	case blueprint.OpExists, blueprint.OpLen:
		if len(args) == 1 {
			return p.newUnary(op, start, args[0])
		}
		p.fail(start, p.at, "`%s` takes one operand", name)
	}
	p.externs = append(p.externs, named)
	return p.newExtern(named, args)
}

// list reads items with commas between them, up to the closer of the bracket at opening.
func (p *parser) list(opening int, closer string, item func()) {
	defer p.enter()()
	if p.take(closer) {
		return
	}
	for item(); p.take(","); {
		item()
	}
	p.close(opening, closer)
}

func (p *parser) close(opening int, closer string) {
	switch {
	case p.take(closer):
	case p.at == len(p.text):
		p.fail(opening, opening+1, "this bracket is never closed by `%s`", closer)
	default:
		p.unexpected("`" + closer + "`")
	}
}

// enter goes one level deeper, and returns the way back.
func (p *parser) enter() (leave func()) {
	p.open++
	p.limitDepth(p.open, p.at-1)
	return func() { p.open-- }
}

func (p *parser) limitDepth(depth, start int) {
	if depth > MaxDepth {
		p.fail(start, p.at, "the condition is nested more than %d deep, which is bpc's limit", MaxDepth)
	}
}

// skipSpace returns the place where the next token starts.
func (p *parser) skipSpace() int {
	p.at = len(p.text) - len(strings.TrimLeft(p.text[p.at:], " \t\r\n"))
	return p.at
}

// word returns the name that starts here, if any. An extern's name may hold `.`, `:` and `-`.
func (p *parser) word() string {
	rest := p.text[p.at:]
	if first, _ := utf8.DecodeRuneInString(rest); first != '_' && !unicode.IsLetter(first) {
		return ""
	}
	after := strings.TrimLeftFunc(rest, func(r rune) bool { return inKey(r) || r == '.' || r == ':' })
	return rest[:len(rest)-len(after)]
}

// take moves past a symbol or a whole word, if that comes next.
func (p *parser) take(token string) bool {
	p.skipSpace()
	if word := p.word(); word != "" && word != token || !strings.HasPrefix(p.text[p.at:], token) {
		return false
	}
	p.at += len(token)
	return true
}

func (p *parser) takeOperator(operators []operator) (blueprint.Op, bool) {
	for _, o := range operators {
		if p.take(o.symbol) {
			return o.op, true
		}
	}
	return "", false
}

// foreign has the operators of other languages, and ours for each.
var foreign = [][2]string{{"&&", "and"}, {"||", "or"}, {"~=", "!="}, {"=", "=="}, {"!", "not"}}

func (p *parser) unexpected(wanted string) {
	start := p.skipSpace()
	rest := p.text[start:]
	if rest == "" {
		p.fail(start, start, "the condition ends where %s should be", wanted)
		return
	}
	for _, pair := range foreign {
		if strings.HasPrefix(rest, pair[0]) && !strings.HasPrefix(rest, "==") && !strings.HasPrefix(rest, "!=") {
			p.fail(start, start+len(pair[0]), "write `%s` in place of `%s`", pair[1], pair[0])
			return
		}
	}
	_, size := utf8.DecodeRuneInString(rest)
	found := rest[:max(size, len(p.word()))]
	p.fail(start, start+len(found), "found %s where %s should be", syntax.Quote(found), wanted)
}

func (p *parser) fail(start, end int, format string, args ...any) {
	if p.err == nil {
		p.err = &Error{Range{start, end}, fmt.Sprintf(format, args...)}
	}
	p.at = len(p.text)
}
