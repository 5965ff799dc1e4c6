package ide

import (
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// A frame is a table, a pair of parentheses or a block in a Lua script.
type frame struct {
	parent *frame
	// closer is "}", ")", "]" or "end".
	closer string
	start  int
	// builder is what takes the table or the arguments, or describes a table of options.
	builder *builders.Builder
	// under is the key, or the variable, that the frame is the value of.
	under string
	// returned marks a table that follows `return` outside any block.
	returned bool
	// fields are a table's keys and loose strings; only string values are kept.
	fields []field
}

type field struct{ key, text string }

// A script is what the tokens of a Lua file say of it, however little of it parses.
type script struct {
	tokens []token.Token
	// frames has the innermost frame around each token.
	frames  []*frame
	tables  []*frame
	modules map[string][]builders.Builder
	// flowModule is what the script calls flow_dsl, or "" if it does not require it.
	flowModule string
	// aliases are the variables that hold a builder, as in `local p = F.p`.
	aliases map[string]*builders.Builder
	// unclosed is the number of brackets that are opened and never closed.
	unclosed int
}

func scanScript(text string) *script {
	s := &script{
		modules: map[string][]builders.Builder{"F": builders.Flow, "B": builders.Blueprint}, aliases: map[string]*builders.Builder{},
	}
	s.tokens = slices.DeleteFunc(token.All(text), func(t token.Token) bool { return t.Kind == token.Comment })
	s.frames = make([]*frame, len(s.tokens))
	in := new(frame)
	for i, t := range s.tokens {
		s.frames[i] = in
		switch t.Text {
		case "{", "(", "[":
			in = s.open(in, i)
			s.unclosed++
		case "function", "if", "do", "repeat":
			in = &frame{parent: in, closer: "end"}
		case "}", ")", "]":
			s.unclosed--
			in = in.leave(t.Text)
		case "end", "until":
			in = in.leave("end")
		case "=":
			s.assignment(in, i)
		default:
			if t.Kind == token.String && in.closer == "}" {
				in.addString(s.text(i-1), s.stringAt(i))
			}
		}
	}
	return s
}

// leave closes the nearest frame of a kind, looking only a little way out.
func (f *frame) leave(closer string) *frame {
	for outer, depth := f, 0; outer.parent != nil && depth < 4; outer, depth = outer.parent, depth+1 {
		if outer.closer == closer {
			return outer.parent
		}
	}
	return f
}

func (f *frame) addString(previous, text string) {
	if previous == "=" && len(f.fields) > 0 {
		f.fields[len(f.fields)-1].text = text
	} else if previous == "{" || previous == "," {
		f.fields = append(f.fields, field{text: text})
	}
}

// text returns that of token i, or "" if there is none.
func (s *script) text(i int) string {
	if i < 0 || i >= len(s.tokens) {
		return ""
	}
	return s.tokens[i].Text
}

// stringAt returns the value of token i if it is a whole string, or "".
func (s *script) stringAt(i int) string {
	if i < 0 || i >= len(s.tokens) || s.tokens[i].Kind != token.String || s.tokens[i].Unclosed {
		return ""
	}
	value, _ := token.Unquote(s.tokens[i])
	return value
}

// keyBefore returns the key or variable that the `=` at token i follows.
func (s *script) keyBefore(i int) string {
	switch {
	case s.text(i) != "=":
		return ""
	case s.text(i-1) == "]":
		return s.stringAt(i - 2)
	}
	return s.text(i - 1)
}

// keyAround returns the key of the field of the table in that holds token i, or "".
func (s *script) keyAround(i int, in *frame) string {
	for ; i >= 0 && s.tokens[i].Start > in.start; i-- {
		if text := s.text(i); s.frames[i] == in && (text == "=" || text == "," || text == ";") {
			return s.keyBefore(i)
		}
	}
	return ""
}

func (s *script) assignment(in *frame, i int) {
	key := s.keyBefore(i)
	if in.closer == "}" {
		in.fields = append(in.fields, field{key: key})
		return
	}
	if s.text(i+1) == "require" {
		s.requires(i)
	} else if b := s.builderAt(i + 3); b != nil && !slices.Contains([]string{"(", "{"}, s.text(i+4)) && s.stringAt(i+4) == "" {
		s.aliases[key] = b
	}
}

// requires notes the built-in modules that the `=` at token i assigns, to one variable or to a list of them.
func (s *script) requires(i int) {
	first := i - 1
	for s.text(first-1) == "," {
		first -= 2
	}
	for name, at := first, i+1; name < i && s.text(at) == "require"; name += 2 {
		switch s.argument(at + 1) {
		case builders.FlowModule:
			s.modules[s.text(name)], s.flowModule = builders.Flow, s.text(name)
		case builders.BlueprintModule:
			s.modules[s.text(name)] = builders.Blueprint
		}
		if s.text(at+1) == "(" {
			at += 2
		}
		at += 3 // past `require`, the string and a comma
	}
}

// argument returns the string that token i is, or that it opens parentheses for.
func (s *script) argument(i int) string {
	if s.text(i) == "(" {
		i++
	}
	return s.stringAt(i)
}

// membersBefore returns the builders that may follow the `.` or `:` at token i.
func (s *script) membersBefore(i int) []builders.Builder {
	switch s.text(i) {
	case ".":
		return s.modules[s.text(i-1)]
	case ":":
		return builders.Methods
	}
	return nil
}

// builderAt returns the builder that token i names, or nil.
func (s *script) builderAt(i int) *builders.Builder {
	if before := s.text(i - 1); before == "." || before == ":" {
		return builders.Find(s.membersBefore(i-1), s.text(i))
	}
	return s.aliases[s.text(i)]
}

// callee returns the builder that token i is an argument of, or opens the arguments of.
func (s *script) callee(i int) *builders.Builder {
	if s.text(i-1) == "(" && s.text(i) != "(" {
		return s.frames[i].builder
	}
	// The table of a stage comes after its id.
	for _, back := range []int{2, 4} {
		b := s.builderAt(i - back)
		if b != nil && b.Name == "stage" && (back == 2 && s.tokens[i-1].Kind == token.String || back == 4 && s.text(i-1) == ")") {
			return b
		}
	}
	return s.builderAt(i - 1)
}

func (s *script) open(in *frame, i int) *frame {
	t := s.tokens[i]
	f := &frame{parent: in, closer: map[string]string{"{": "}", "(": ")", "[": "]"}[t.Text], start: t.Start, builder: s.callee(i)}
	if t.Text != "{" {
		return f
	}
	f.under, f.returned = s.keyBefore(i-1), s.text(i-1) == "return" && in.parent == nil
	if key := in.builderKey(f.under); key != nil && key.Name != "lanes" {
		f.builder = key.Table
	} else if f.builder == nil && in.under == "lanes" {
		f.builder = &builders.Lane
	}
	s.tables = append(s.tables, f)
	return f
}

// builderKey returns the key of a name in the builder that takes the table f, or nil.
func (f *frame) builderKey(name string) *builders.Key {
	if f == nil || f.builder == nil || f.closer != "}" {
		return nil
	}
	return f.builder.Key(name)
}

func (f *frame) takenBy(name string) bool { return f.builder != nil && f.builder.Name == name }

// asTree puts hole in a tree that has the table f, and the tables around it, where
// they would be in the Blueprint. It reports false if the tokens do not tell where.
func (f *frame) asTree(hole *syntax.Node) bool {
	for depth := 0; f.closer == "}" && depth < syntax.MaxDepth; f, depth = f.parent, depth+1 {
		if f.builder != nil && !f.builder.Open && !f.takenBy("raw") {
			key := f.builderKey(hole.Key)
			if hole.Kind == syntax.String || !f.takenBy("seq") && (key == nil || key.Holds != builders.Node) {
				return false
			}
			wrap(hole, "flow")
			return true
		}
		hole = f.node(hole)
		switch {
		case f.takenBy("bp") || f.returned:
			return true
		case f.takenBy("agent"):
			wrap(wrap(hole, ""), "agents")
			return true
		case f.takenBy("raw"):
			wrap(wrap(hole, "cond", member("kind", "branch")), "flow")
			return true
		}
	}
	return false
}

// node returns the table f with its string fields, and with child among them.
func (f *frame) node(child *syntax.Node) *syntax.Node {
	var others []*syntax.Node
	for _, field := range f.fields {
		if key := f.builderKey(field.key); key != nil {
			field.key = key.Engine
		}
		if child.Key != "" && field.key != "" && field.key != child.Key {
			others = append(others, member(field.key, field.text))
		}
	}
	n := wrap(child, child.Key, others...)
	n.Key = f.under
	return n
}

// wrap returns an object with child under a key, or for no key a list of it.
func wrap(child *syntax.Node, key string, others ...*syntax.Node) *syntax.Node {
	n := &syntax.Node{Kind: syntax.Object}
	if key == "" {
		n.Kind = syntax.Array
	}
	syntax.SetKey(child, key, diag.Span{}, syntax.Computed)
	syntax.Adopt(n, append(others, child))
	return n
}

func member(key, text string) *syntax.Node {
	return &syntax.Node{Kind: syntax.String, Key: key, Text: text}
}
