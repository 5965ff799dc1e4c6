package yaml

import (
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	lexer "github.com/goccy/go-yaml/scanner"
	"github.com/goccy/go-yaml/token"

	"github.com/bpc/bpc/internal/syntax"
)

// parseAST returns goccy's AST of the one document in text, or nil if goccy
// refuses the text or cannot safely be given it.
func parseAST(text string) (body ast.Node) {
	if !safeToLex(text) {
		return nil
	}
	defer func() {
		if recover() != nil { // its lexer reads past the end of some unfinished texts
			body = nil
		}
	}()
	var l lexer.Scanner
	l.Init(text)
	tokens, err := l.Scan() // all of them, up to the first mistake
	if err != nil {
		return nil
	}
	tokens = slices.DeleteFunc(tokens, func(t *token.Token) bool { return t.Type == token.CommentType })
	if !safeToParse(tokens, budget(text)) {
		return nil
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err != nil || len(file.Docs) != 1 {
		return nil
	}
	return file.Docs[0].Body
}

// budget is how many bytes goccy may copy or read over again where it is not linear.
func budget(text string) int { return 1<<20 + 64*len(text) }

// mostMarks is the most punctuation that goccy is given: that of some 280 steps. It takes
// two microseconds and up to a kilobyte for each mark, which beyond that an editor would feel.
const mostMarks = 20_000

// safeToLex reports whether goccy's lexer takes linear time and bearable memory on
// text. It reads the rest of the line at each tab and `<`, and copies a block scalar
// for each empty line after it.
func safeToLex(text string) bool {
	const mostEmptyLines = 16
	var work, marks, rereads, emptyLines, line int
	for i := range len(text) {
		switch text[i] {
		case ' ':
			continue
		case '\n', '\r':
			if text[i] == '\r' && strings.HasPrefix(text[i+1:], "\n") {
				continue
			}
			work += rereads * (i - line)
			line, rereads = i, 0
			if emptyLines++; emptyLines > mostEmptyLines {
				return false
			}
			continue
		case '\t', '<':
			rereads++
		case '[', ']', '{', '}', ',', ':', '-', '?', '&', '*', '!', '#', '|', '>', '%', '"', '\'':
			marks++
		}
		emptyLines = 0
	}
	return marks <= mostMarks && work+rereads*(len(text)-line) <= budget(text)
}

// A nest follows the collections that are open at a token, to price goccy's parser.
// That copies a mapping's members for each key, the path from the root for each
// value, and the tokens that are left for each empty value.
type nest struct {
	open []frame
	work int
}

type frame struct {
	opener token.Type // a bracket; none for a block
	column int
	keys   int
	path   int  // the length of the current entry's path
	paired bool // the current entry has had its `:`
}

func (n *nest) top() *frame { return &n.open[len(n.open)-1] }

func (n *nest) inFlow() bool { return n.top().opener != token.UnknownType }

// safeToParse reports whether the tokens are within the limits and the budget, and
// free of what goccy is known to misread: tags, `?` keys, empty list items, and
// anchors on keys or on nothing.
func safeToParse(tokens token.Tokens, budget int) bool {
	n := nest{open: []frame{{}}}
	for i, t := range tokens {
		ok := true
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			n.open = append(n.open, frame{opener: t.Type, path: n.top().path + 4})
		case token.SequenceEndType, token.MappingEndType, token.CollectEntryType:
			ok = i > 0 && n.endEntry(tokens[i-1], tokens[i:])
		case token.SequenceEntryType:
			ok = !n.inFlow() && n.blockEntry(t, tokens[i+1:])
		case token.MappingValueType:
			ok = isSimpleKey(tokens[:i]) && n.member(tokens[i-1], tokens[i+1:])
		case token.AnchorType:
			ok = i+2 < len(tokens) && tokens[i+2].Type != token.AnchorType
		case token.DocumentHeaderType:
			ok = i == 0
		case token.TagType, token.MappingKeyType, token.DirectiveType, token.DocumentEndType:
			ok = false
		default:
		}
		if !ok || len(n.open)-1 > syntax.MaxDepth || n.top().keys > maxKeys {
			return false
		}
		if n.work += n.top().path; n.work > budget {
			return false
		}
	}
	return true
}

// isSimpleKey reports whether the last token is a key all by itself.
func isSimpleKey(tokens token.Tokens) bool {
	last := len(tokens) - 1
	if last >= 1 && (tokens[last-1].Indicator == token.NodePropertyIndicator || tokens[last-1].Indicator == token.BlockScalarIndicator || tokens[last-1].Type == token.AliasType) {
		return false
	}
	return last >= 0 && (last < 2 || tokens[last-2].Type != token.AnchorType || tokens[last-2].Position.Line != tokens[last].Position.Line)
}

const pointerSize = 8

// endEntry takes the comma or closing bracket that rest starts with.
func (n *nest) endEntry(before *token.Token, rest token.Tokens) bool {
	if !n.inFlow() {
		return false
	}
	top := n.top()
	if top.opener == token.MappingStartType && before.Type != token.MappingStartType && (!top.paired || before.Type == token.MappingValueType) {
		n.work += pointerSize * len(rest)
	}
	if top.paired = false; rest[0].Type != token.CollectEntryType {
		n.open = n.open[:len(n.open)-1]
	}
	return true
}

func (n *nest) member(key *token.Token, rest token.Tokens) bool {
	if n.inFlow() {
		if n.top().paired || n.top().opener != token.MappingStartType {
			return false
		}
		n.top().paired = true
	} else {
		if !n.blockEntry(key, rest) {
			return false
		}
		n.work += pointerSize * n.top().keys
	}
	n.top().keys++
	n.top().path = n.open[len(n.open)-2].path + len(key.Value) + 1
	return true
}

// blockEntry takes a dash or a key, whose value rest starts with.
func (n *nest) blockEntry(t *token.Token, rest token.Tokens) bool {
	column := t.Position.Column
	if column < 1 {
		return false
	}
	for n.top().column > column {
		n.open = n.open[:len(n.open)-1]
	}
	if n.top().column < column {
		n.open = append(n.open, frame{column: column, path: n.top().path + 4})
	}
	anchored := len(rest) > 2 && rest[0].Type == token.AnchorType
	if anchored {
		rest = rest[2:]
	}
	if len(rest) > 0 && rest[0].Position.Column > column {
		return true
	}
	if t.Type == token.SequenceEntryType {
		return false
	}
	if len(rest) > 0 && rest[0].Position.Column == column && rest[0].Type == token.SequenceEntryType {
		return true
	}
	n.work += pointerSize * len(rest)
	return !anchored
}
