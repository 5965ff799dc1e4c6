package prompt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nikolalohinski/gonja/v2/config"
	"github.com/nikolalohinski/gonja/v2/tokens"

	"github.com/bpc/bpc/internal/near"
)

// A reader puts the tags of a template together.
type reader struct {
	*Template
	stream *tokens.Stream
	// open holds the blocks that await their end, the innermost last.
	open []*openBlock
	// labels holds the names of the `block`s.
	labels map[string]bool
	// lost is set once it is not known where the next tag starts, or which block it is in.
	lost bool
}

type openBlock struct {
	name string
	tag  Range
	// last is the block's statement, or its latest `elif`.
	last   *statement
	inElse bool
}

var lexerConfig = config.New()

// read returns the first error.
func (r *reader) read(source string) *Error {
	r.stream = tokens.LexAll(source, lexerConfig)
	for !r.stream.End() && !r.lost {
		var err *Error
		switch t := r.stream.Next(); t.Type {
		case tokens.CommentBegin:
			if r.stream.IsError() {
				err = r.errorAt(t, "`{#` starts a comment that no `#}` ends")
			}
		case tokens.VariableBegin:
			err = r.readOutput(t)
		case tokens.BlockBegin:
			err = r.readBlockTag(t)
		}
		if err != nil {
			return err
		}
	}
	if r.lost {
		r.readable = false
	} else if len(r.open) > 0 {
		block := r.open[len(r.open)-1]
		return &Error{block.tag, fmt.Sprintf("this `%s` is never closed", block.name), fmt.Sprintf("add `{%% end%s %%}`", block.name)}
	}
	return nil
}

// errorAt places an error at the tag that begin opens: up to its matching brace, or else at the opening mark alone.
func (r *reader) errorAt(begin *tokens.Token, format string, args ...any) *Error {
	err := &Error{Range: Range{begin.Pos, begin.Pos + len("{{")}, Message: fmt.Sprintf(format, args...)}
	depth := 0
	for i := begin.Pos; i < len(r.text); i++ {
		if r.text[i] == '{' {
			depth++
		} else if r.text[i] == '}' {
			depth--
			if depth == 0 {
				err.To = i + 1
				break
			}
		}
	}
	return err
}

// readTag takes the rest of a tag from the stream. It returns nil and no error if the reader is lost.
func (r *reader) readTag(begin *tokens.Token, end tokens.Type, endMark string) (*tag, *Error) {
	var inside []*tokens.Token
	for !r.stream.End() && r.stream.Current().Type != tokens.VariableEnd && r.stream.Current().Type != tokens.BlockEnd {
		inside = append(inside, r.stream.Next())
	}
	last := r.stream.Current()
	if !strings.Contains(r.text[begin.Pos+len("{{"):], endMark) {
		return nil, r.errorAt(begin, "`%s` starts a tag that no `%s` ends", r.text[begin.Pos:begin.Pos+len("{{")], endMark)
	}
	to := last.Pos
	if last.Type != tokens.Error {
		to += len(last.Val)
	}
	if stray := strayCharacter(r.text[begin.Pos:to]); stray != "" {
		return nil, r.errorAt(begin, "%q cannot stand in a tag", stray)
	}
	switch {
	case last.Type == end:
		r.stream.Next()
		return newTag(r.text, Range{begin.Pos, to}, append(inside, last)), nil
	case last.Type != tokens.Error:
		return nil, r.errorAt(begin, "this tag does not end with `%s`", endMark)
	case last.Pos == len(r.text):
		return nil, r.errorAt(begin, "a quote or a bracket in this tag is never closed")
	case strings.IndexByte("!)]}", r.text[last.Pos-1]) >= 0:
		return nil, r.errorAt(begin, "`%c` is out of place in this tag", r.text[last.Pos-1])
	}
	r.lost = true // gonja has its own idea of numbers
	return nil, nil
}

func (r *reader) readOutput(begin *tokens.Token) *Error {
	t, err := r.readTag(begin, tokens.VariableEnd, "}}")
	if t == nil {
		return err
	}
	s := &statement{}
	s.values = append(s.values, t.expression())
	r.add(s)
	return r.finish(begin, t)
}

// finish returns the error of a tag that has been parsed, if it has one.
func (r *reader) finish(begin *tokens.Token, t *tag) *Error {
	r.skipped = r.skipped || t.unsure
	if problem := t.problem(); problem != "" {
		return r.errorAt(begin, "%s", problem)
	}
	return nil
}

func (r *reader) add(s *statement) {
	list := &r.body
	if n := len(r.open); n > 0 && r.open[n-1].inElse {
		list = &r.open[n-1].last.otherwise
	} else if n > 0 {
		list = &r.open[n-1].last.body
	}
	*list = append(*list, s)
}

var (
	blockWords = []string{"if", "for", "with", "set", "filter", "autoescape", "block", "macro", "call", "raw"}
	keywords   = append([]string{"elif", "else", "do", "include", "extends", "import", "from", "endif", "endfor", "endwith",
		"endset", "endfilter", "endautoescape", "endblock", "endmacro", "endcall", "endraw"}, blockWords...)
)

func (r *reader) readBlockTag(begin *tokens.Token) *Error {
	name := r.stream.Next().Val
	if !slices.Contains(keywords, name) && !r.inRaw() {
		if name == "" {
			return r.errorAt(begin, "`{%%` starts a tag, but no keyword follows it")
		}
		err := r.errorAt(begin, "%q is not a keyword of a tag", name)
		if meant, ok := near.Suggest(name, keywords); ok && len(name) > 1 {
			err.Help = "write `" + meant + "`"
		}
		return err
	}
	t, err := r.readTag(begin, tokens.BlockEnd, "%}")
	switch {
	case r.inRaw() && (t == nil || name != "endraw" || !t.atEnd()):
		// gonja ends a raw block at any tag that starts with `endraw`, and MiniJinja only at a bare one.
		r.lost = true
		return nil
	case t == nil:
		return err
	case name == "elif" || name == "else" || strings.HasPrefix(name, "end"):
		err = r.continueBlock(name, t)
	default:
		err = r.startStatement(name, t)
	}
	if err != nil {
		return err
	}
	return r.finish(begin, t)
}

func (r *reader) inRaw() bool { return len(r.open) > 0 && r.open[len(r.open)-1].name == "raw" }

func (r *reader) startStatement(name string, t *tag) *Error {
	s := &statement{name: name}
	encloses := t.statement(s)
	if t.unsure && name != "if" && name != "for" && name != "set" {
		r.readable = false // it may bind more names
	}
	for _, names := range s.targets {
		for _, target := range names {
			r.bound[target] = true
		}
	}
	switch {
	case name == "macro":
		r.bound[s.label] = true
	case name == "block" && r.labels[s.label]:
		return &Error{t.Range, fmt.Sprintf("there are two blocks named %q", s.label), "rename one of them"}
	case name == "block":
		r.labels[s.label] = true
	case t.loads && len(r.open) == 0:
		return &Error{t.Range, fmt.Sprintf("`%s` has no other template to load", name), "put the text in this prompt"}
	}
	r.add(s)
	if encloses {
		r.open = append(r.open, &openBlock{name: name, tag: t.Range, last: s})
		r.lost = len(r.open) > MaxDepth
	}
	return nil
}

// continueBlock takes an `elif`, an `else` or an end tag.
func (r *reader) continueBlock(name string, t *tag) *Error {
	if len(r.open) == 0 {
		return &Error{t.Range, fmt.Sprintf("this `%s` is in no block", name), "add the tag that starts the block"}
	}
	block := r.open[len(r.open)-1]
	switch {
	case name == "end"+block.name:
		r.open = r.open[:len(r.open)-1]
		if name == "endblock" {
			t.MatchName(block.last.label)
		}
	case name == "else" && !block.inElse && (block.name == "if" || block.name == "for"):
		block.inElse = true
		if t.CurrentName("if") != nil {
			return &Error{t.Range, "`else` takes no condition", "write `elif`"}
		}
	case name == "elif" && !block.inElse && block.name == "if":
		s := &statement{name: "if"}
		t.statement(s)
		block.last.otherwise, block.last = []*statement{s}, s
	default:
		message := fmt.Sprintf("`%s` stands where the `%s` before it must end", name, block.name)
		return &Error{t.Range, message, fmt.Sprintf("close that with `{%% end%s %%}`", block.name)}
	}
	return nil
}
