package prompt

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nikolalohinski/gonja/v2/tokens"
)

// forLexer changes, byte for byte, what gonja's lexer gets wrong: it does not take a line break for a space,
// it drops carriage returns, which would shift the offsets, and it reads on past the end of "\\".
// After a number and a dot, it steps back by the width of the next character, and panics if that has several bytes.
func forLexer(text string) string {
	source := []byte(lexerSlips.Replace(text))
	for i := 2; i < len(source); i++ {
		if source[i] >= utf8.RuneSelf && source[i-1] == '.' && source[i-2] >= '0' && source[i-2] <= '9' {
			_, width := utf8.DecodeRune(source[i:])
			copy(source[i:], "$$$$"[:width])
		}
	}
	return string(source)
}

var lexerSlips = strings.NewReplacer("\n", " ", "\r", " ", "\f", " ", `\\`, "$$")

// strayCharacter returns the first character of a tag, outside its strings, that starts no token; or "".
// gonja takes such a character as part of the next token.
func strayCharacter(tag string) string {
	var quote byte
	for i := 0; i < len(tag); i++ {
		switch c := tag[i]; {
		case quote != 0 && c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '"' || c == '\'':
			quote = c
		case c >= 0x7f || c < ' ' && !isSpace(c) || strings.IndexByte("#$&;?@\\^`", c) >= 0:
			r, _ := utf8.DecodeRuneInString(tag[i:])
			return string(r)
		}
	}
	return ""
}

func isSpace(c byte) bool { return strings.IndexByte(" \t\n\r\f", c) >= 0 }

// The names of the tokens that respelling makes up.
const (
	// unknownLiteral stands for a literal whose value gonja may get wrong.
	unknownLiteral = ""
	// testPrefix and negatedPrefix start the name of a filter that stands for a test.
	testPrefix    = "is "
	negatedPrefix = "is not "
)

var wordOperators = map[string]tokens.Type{"and": tokens.And, "or": tokens.Or, "not": tokens.Not, "in": tokens.In, "is": tokens.Is}

// A speller rewrites the tokens of one tag, so that gonja parses them as MiniJinja would.
type speller struct {
	text    string
	in, out []*tokens.Token
	// calls has an entry for each open bracket, which is set if that holds arguments or an object.
	calls []bool
	// afterOperand is set where an operator is due.
	afterOperand bool
	// unsure is set if the tag has something that MiniJinja may take and gonja does not.
	unsure bool
	// refused is a token that MiniJinja does not take there, though gonja would.
	refused *tokens.Token
}

// respell takes the tokens between a tag's keyword and its end, the end included.
func respell(text string, in []*tokens.Token) *speller {
	s := &speller{text: text, in: in, out: make([]*tokens.Token, 0, len(in)+1)}
	s.unsure = len(in) > MaxTokens
	for len(s.in) > 0 && s.refused == nil {
		t := s.take()
		switch {
		case isWord(t):
			s.word(t)
		case s.afterOperand && len(s.calls) > 0 && !s.unsure && slices.Contains(operandStarts, t.Type):
			s.refused = t // gonja needs no comma between arguments
		case t.Type == tokens.String || t.Type == tokens.Integer || t.Type == tokens.Float:
			s.literal(t)
		default:
			s.punctuation(t)
		}
	}
	return s
}

var operandStarts = []tokens.Type{tokens.String, tokens.Integer, tokens.Float, tokens.LeftBrace}

func isWord(t *tokens.Token) bool {
	return t.Type == tokens.Name || t.Type != tokens.Error && wordOperators[t.Val] == t.Type
}

func (s *speller) take() *tokens.Token {
	t := s.in[0]
	s.in = s.in[1:]
	return t
}

func (s *speller) nextIs(types ...tokens.Type) bool {
	return len(s.in) > 0 && slices.Contains(types, s.in[0].Type)
}

func (s *speller) nextIsWord(words ...string) bool {
	return len(s.in) > 0 && isWord(s.in[0]) && slices.Contains(words, s.in[0].Val)
}

func (s *speller) lastIs(types ...tokens.Type) bool {
	return len(s.out) > 0 && slices.Contains(types, s.out[len(s.out)-1].Type)
}

func (s *speller) emit(at *tokens.Token, kind tokens.Type, value string) {
	s.out = append(s.out, &tokens.Token{Type: kind, Val: value, Pos: at.Pos})
}

// word tells operators from names by their position, where gonja goes by the space after them.
func (s *speller) word(t *tokens.Token) {
	isKey := s.lastIs(tokens.Dot, tokens.Pipe)
	switch {
	case t.Val == "not" && !s.afterOperand && !isKey:
		s.unsure = s.unsure || s.nextIsWord("not") || !s.lastIs(tokens.And, tokens.Or) && s.lastIsOperator()
		s.emit(t, tokens.Not, t.Val)
	case !s.afterOperand:
		s.name(t, isKey)
	case t.Val == "is":
		s.test(t)
	default:
		s.operator(t)
	}
}

func (s *speller) lastIsOperator() bool {
	return s.lastIs(tokens.Equals, tokens.Ne, tokens.LowerThan, tokens.LowerThanOrEqual, tokens.GreaterThan, tokens.GreaterThanOrEqual,
		tokens.Addition, tokens.Subtraction, tokens.Multiply, tokens.Division,
		tokens.FloorDivision, tokens.Modulo, tokens.Power, tokens.Tilde)
}

func (s *speller) name(t *tokens.Token, isKey bool) {
	name := t.Val
	switch {
	case name[0] >= '0' && name[0] <= '9':
		// For MiniJinja this is a number and then a word, which fits only as an operator, as in `1if`.
		word := strings.TrimLeft(name, "0123456789_")
		if _, isOperator := wordOperators[word]; isOperator || word == "if" || word == "else" || word == "recursive" || name[0] == '0' {
			s.unsure = true
		} else {
			s.refused = t
		}
	case s.lastIs(tokens.Pipe) && s.nextIs(tokens.Dot):
		s.unsure = true
	case isKey:
	case name == "none":
		name = "None"
	case name == "nil":
		name = unknownLiteral
	}
	s.emit(t, tokens.Name, name)
	s.afterOperand = true
}

// operator spells `in` and `not in` as comparisons, whose precedence they have in MiniJinja.
func (s *speller) operator(t *tokens.Token) {
	switch {
	case t.Val == "in":
		s.emit(t, tokens.Equals, "in")
	case t.Val == "not" && s.nextIsWord("in"):
		s.take()
		s.emit(t, tokens.Ne, "not in")
	case t.Val == "and" || t.Val == "or":
		s.emit(t, wordOperators[t.Val], t.Val)
	case t.Val == "not" || len(s.calls) > 0 && t.Val != "if" && t.Val != "else" && !s.unsure:
		s.refused = t
	default:
		// gonja has `a if b else c` only as the whole of a tag.
		s.unsure = s.unsure || len(s.calls) > 0
		s.emit(t, tokens.Name, t.Val)
	}
	s.afterOperand = false
}

// test spells `x is odd` as a filter, whose precedence it has in MiniJinja.
func (s *speller) test(is *tokens.Token) {
	prefix := testPrefix
	if s.nextIsWord("not") {
		s.take()
		prefix = negatedPrefix
	}
	if len(s.in) == 0 || !isWord(s.in[0]) {
		s.refused = is
		return
	}
	name := s.take()
	s.emit(is, tokens.Pipe, "|")
	s.emit(name, tokens.Name, prefix+name.Val)
	switch {
	case s.nextIs(tokens.String, tokens.Integer, tokens.Float):
		s.emit(name, tokens.LeftParenthesis, "(")
		s.literal(s.take())
		s.emit(name, tokens.RightParenthesis, ")")
		s.unsure = s.unsure || s.nextIs(tokens.Dot, tokens.LeftBracket, tokens.LeftParenthesis)
	case s.nextIsWord("and", "or", "else", "is"):
	case len(s.in) > 0 && isWord(s.in[0]),
		s.nextIs(tokens.Dot, tokens.Addition, tokens.Subtraction, tokens.LeftBracket, tokens.LeftBrace):
		s.unsure = true // an argument with no parentheses
	}
}

func (s *speller) literal(t *tokens.Token) {
	var exact bool
	switch t.Type {
	case tokens.String:
		written := s.text[t.Pos:]
		exact = !strings.Contains(t.Val, `\`) && strings.HasPrefix(written[1:], t.Val+written[:1]) && !s.nextIs(tokens.String)
		for s.nextIs(tokens.String) {
			s.take()
		}
	case tokens.Integer:
		n, err := strconv.ParseInt(t.Val, 10, 32)
		exact = err == nil && strconv.FormatInt(n, 10) == t.Val
	default:
		_, err := strconv.ParseFloat(t.Val, 64)
		exact = err == nil
	}
	// `x.0.1` has one number for gonja.
	s.unsure = s.unsure || s.lastIs(tokens.Dot) && t.Type == tokens.Float
	switch {
	case s.lastIs(tokens.Dot, tokens.Pipe) && t.Type == tokens.String, s.lastIs(tokens.Pipe):
		s.refused = t
	case exact:
		s.out = append(s.out, t)
	default:
		s.emit(t, tokens.Name, unknownLiteral)
	}
	s.afterOperand = true
}

func (s *speller) punctuation(t *tokens.Token) {
	afterOperand := s.afterOperand
	s.afterOperand = false
	switch t.Type {
	case tokens.LeftParenthesis, tokens.LeftBrace, tokens.LeftBracket:
		s.calls = append(s.calls, t.Type == tokens.LeftBrace || t.Type == tokens.LeftParenthesis && afterOperand)
		s.unsure = s.unsure || len(s.calls) > MaxDepth
		if t.Type == tokens.LeftBracket && afterOperand && s.nextIs(tokens.RightBracket) {
			s.refused = s.in[0]
		}
	case tokens.RightParenthesis, tokens.RightBrace, tokens.RightBracket:
		s.calls, s.afterOperand = s.calls[:max(len(s.calls)-1, 0)], true
	case tokens.Comma:
		if afterOperand && len(s.calls) > 0 && s.calls[len(s.calls)-1] && s.nextIs(tokens.RightParenthesis, tokens.RightBrace) {
			return // gonja takes a trailing comma only in lists
		}
	case tokens.Subtraction:
		s.unsure = s.unsure || !afterOperand && s.nextIs(tokens.Subtraction)
	case tokens.Multiply, tokens.Power:
		s.unsure = s.unsure || len(s.calls) > 0 && s.lastIs(tokens.LeftParenthesis, tokens.Comma) // as in f(*args)
	case tokens.Addition:
		// `{{+` and `+}}` keep the blanks beside them.
		if strings.HasSuffix(s.text[:t.Pos], "{{") && len(s.out) == 0 ||
			s.nextIs(tokens.VariableEnd) && strings.HasPrefix(s.text[t.Pos:], "+}}") {
			s.afterOperand = afterOperand
			return
		}
	}
	s.out = append(s.out, t)
}
