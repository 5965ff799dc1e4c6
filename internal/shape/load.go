package shape

import (
	"cmp"
	"path"
	"slices"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/schema"
)

// loaded maps each blueprint.Engine that was asked for to its types, by name.
var loaded sync.Map

func typesOf(engine blueprint.Engine) map[string]*Type {
	types, ok := loaded.Load(engine)
	if !ok {
		types, _ = loaded.LoadOrStore(engine, load("Blueprint", schema.Blueprint(engine)))
	}
	return types.(map[string]*Type)
}

// A loader reads the few forms that our schema is written in, not all of JSON Schema.
type loader struct {
	definitions *syntax.Node
	types       map[string]*Type
}

// load reads a schema, whose root gets the given name.
func load(name string, text []byte) map[string]*Type {
	root := json.Parse(&diag.File{Text: string(text)}).Root
	l := loader{root.Get("definitions"), map[string]*Type{}}
	l.define(name, root)
	return l.types
}

// Tests returns the type of a test file.
var Tests = sync.OnceValue(func() *Type { return load("Tests", schema.Test())["Tests"] })

// define registers a type before it is filled in, since it may hold itself.
func (l loader) define(name string, s *syntax.Node) *Type {
	t := &Type{Name: name}
	l.types[name] = t
	l.fill(t, s)
	return t
}

func (l loader) typeOf(s *syntax.Node) *Type {
	if ref := s.Get("$ref"); ref != nil {
		name := path.Base(ref.Text)
		if t := l.types[name]; t != nil {
			return t
		}
		return l.define(name, l.definitions.Get(name))
	}
	t := new(Type)
	l.fill(t, s)
	return t
}

var kinds = map[string]syntax.Kind{
	"boolean": syntax.Bool, "integer": syntax.Number, "string": syntax.String, "array": syntax.Array, "object": syntax.Object,
}

func (l loader) fill(t *Type, s *syntax.Node) {
	t.Title, t.Max, t.Path = text(s.Get("title")), text(s.Get("maximum")), t.Name == "Path"
	for _, name := range texts(s.Get("type")) {
		switch {
		case name == "null":
			t.Nullable = true
		case name != "array" || s.Get("maxItems") == nil: // else it is only Lua's empty table
			t.Kinds = append(t.Kinds, kinds[name])
		}
	}
	for _, alternative := range syntax.ChildrenOf(s.Get("anyOf")) {
		l.allow(t, alternative)
	}
	required := texts(cmp.Or(s.Get("required"), s.Get("else").Get("required")))
	for _, property := range syntax.ChildrenOf(s.Get("properties")) {
		if property.Kind != syntax.Object {
			continue // a variant's tag, which its union describes
		}
		f := &Field{Key: property.Key, Description: text(property.Get("description")), Type: l.typeOf(property)}
		f.Required = slices.Contains(required, f.Key)
		if value := property.Get("default"); value != nil {
			f.Default = value.Span.Text()
		}
		t.Fields = append(t.Fields, f)
	}
	if elem := cmp.Or(s.Get("items"), s.Get("additionalProperties")); elem != nil && elem.Text != "false" {
		t.Elem = l.typeOf(elem)
	}
	for _, rule := range syntax.ChildrenOf(s.Get("allOf")) {
		l.addVariant(t, rule)
	}
}

// allow widens t by one alternative of an `anyOf`.
func (l loader) allow(t *Type, s *syntax.Node) {
	if value := s.Get("const"); value != nil {
		t.Kinds = []syntax.Kind{syntax.String}
		t.Enum = append(t.Enum, Value{value.Text, text(s.Get("description"))})
		return
	}
	switch other := l.typeOf(s); {
	case other.Name == "FileReference":
		t.File = true
	case len(other.Kinds) == 0:
		t.Nullable = true
	default:
		was := *t
		*t = *other
		t.Name, t.Path, t.Kinds = cmp.Or(other.Name, was.Name), was.Path || other.Path, slices.Concat(was.Kinds, other.Kinds)
		t.Enum = slices.Concat(was.Enum, other.Enum)
	}
}

// addVariant reads one `if` on the tag and its `then`.
func (l loader) addVariant(t *Type, rule *syntax.Node) {
	test := rule.Get("if").Get("properties").Children[0]
	if t.variants == nil {
		t.Tag, t.variants = test.Key, map[string]*Type{}
	}
	// Each union gets its own copy, as two may share a definition but not a tag's values.
	then := rule.Get("then").Get("$ref").Text
	variant := &Type{Name: path.Base(then), Tag: t.Tag, Fields: []*Field{t.Field(t.Tag)}}
	l.fill(variant, l.definitions.Get(variant.Name))
	for _, tag := range texts(cmp.Or(test.Get("const"), test.Get("enum"))) {
		t.variants[tag] = variant
	}
}

func text(n *syntax.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

// texts reads one string or a list of them.
func texts(n *syntax.Node) []string {
	if n.Is(syntax.String) {
		return []string{n.Text}
	}
	return syntax.ItemTexts(n)
}
