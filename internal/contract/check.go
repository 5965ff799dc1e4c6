package contract

import (
	"errors"
	"math"
	regexpsyntax "regexp/syntax"
	"strings"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// A checker finds the mistakes in a schema. The metaschema would give the same verdict,
// as a test shows, but not the cause in an author's words, and it knows no near misses.
type checker struct {
	*Schema
	// subschemas are all the schemas within it, the root first.
	subschemas []*syntax.Node
}

// mostProblems is how many mistakes of one schema are told.
const mostProblems = 50

func (c *checker) schema(n *syntax.Node) {
	if len(c.problems) >= mostProblems {
		return
	}
	if !syntax.ReadsAsObject(n) && n.Kind != syntax.Bool {
		c.notASchema(n)
		return
	}
	c.subschemas = append(c.subschemas, n)
	for _, member := range n.Children {
		if k, known := keywordNamed(member.Key); known {
			c.keyword(k, member)
		} else if meant, ok := nearKeyword(member); ok && len(c.problems) < mostProblems {
			p := c.refuse(member, "%s is not a keyword of JSON Schema, so it would have no effect", syntax.Quote(member.Key))
			p.InKey, p.Meant = true, meant
		}
	}
}

func (c *checker) notASchema(n *syntax.Node) {
	p := c.refuse(n, "a schema is an object, but this is %s", n.Kind)
	_, namesType := kindNamed(n.Text)
	switch {
	case namesType:
		p.Help = "write an object whose `type` is " + syntax.Quote(n.Text)
	case n.Kind == syntax.Array && n.Key == "items":
		p.Help = "give `items` one schema for every item, or use `prefixItems` for one schema a position"
	case n.Kind == syntax.String && strings.HasPrefix(strings.TrimSpace(n.Text), "{"):
		p.Help = "write the schema in place: text, such as that of a `$file`, is not parsed"
	default:
		p.Help = "write an object with keywords such as `type`, `properties` and `required`"
	}
}

var formWords = map[form]string{
	text: "a string", flag: "`true` or `false`", number: "a number", positive: "a number above 0",
	count: "a whole number, 0 or more", list: "a list", pattern: "a string",
	typeNames: "the name of a type, or a list of them", keyNames: "a list of keys", keyNamesByKey: "an object of lists of keys",
	subschemaList: "a list of one or more schemas", subschemaByKey: "an object of schemas", subschemaByPattern: "an object of schemas",
}

// fits judges a keyword's value, but not what is inside it.
func (f form) fits(n *syntax.Node) bool {
	switch f {
	case text, pattern:
		return n.Kind == syntax.String
	case flag:
		return n.Kind == syntax.Bool
	case number:
		return n.Kind == syntax.Number
	case positive:
		return n.Kind == syntax.Number && syntax.Float(n) > 0
	case count:
		return n.Kind == syntax.Number && syntax.Float(n) == math.Abs(math.Trunc(syntax.Float(n)))
	case list, keyNames:
		return n.Kind == syntax.Array
	case typeNames:
		return n.Kind == syntax.String || n.Kind == syntax.Null || subschemaList.fits(n)
	case subschemaList:
		return n.Kind == syntax.Array && len(n.Children) > 0
	case keyNamesByKey, subschemaByKey, subschemaByPattern:
		return syntax.ReadsAsObject(n)
	}
	return true
}

func (c *checker) keyword(k keyword, value *syntax.Node) {
	if !k.form.fits(value) {
		p := c.refuse(value, "`%s` must be %s", k.name, formWords[k.form])
		if k.name == "required" && value.Kind == syntax.Bool {
			p.Help = "name the key in the `required` list of the object that has it, beside `properties`"
		}
		return
	}
	switch k.form {
	case pattern:
		c.pattern(value, value.Text, false)
	case typeNames:
		c.typeNames(syntax.OneOrMany(value))
	case keyNames:
		c.distinctStrings(k.name, value.Children)
	case keyNamesByKey:
		for _, keys := range value.Children {
			c.keyword(keyword{name: k.name + "." + keys.Key, form: keyNames}, keys)
		}
	case subschemaByPattern:
		for _, member := range value.Children {
			c.pattern(member, member.Key, true)
		}
	}
	for _, sub := range k.subschemasOf(value) {
		c.schema(sub)
	}
}

// otherTypeNames are what other languages call JSON's types.
var otherTypeNames = map[string]string{
	"str": "string", "text": "string", "int": integer, "float": "number", "double": "number", "bool": "boolean",
	"list": "array", "dict": "object", "map": "object", "table": "object", "nil": "null",
}

func (c *checker) typeNames(names []*syntax.Node) {
	before := len(c.problems)
	for _, name := range names {
		if _, known := kindNamed(name.Text); known || len(c.problems) >= mostProblems {
			continue
		}
		if name.Kind == syntax.Null {
			c.refuse(name, "a type is named by a string, but this is null").Help = `write "null", in quotes`
			continue
		}
		p := c.refuse(name, "%s is not a type of JSON Schema", syntax.Compact(name))
		p.Help = "the types are " + syntax.List(typeNameList(), "and")
		if meant, ok := otherTypeNames[strings.ToLower(name.Text)]; ok {
			p.Meant = meant
		} else if meant, ok := near.Suggest(name.Text, typeNameList()); ok {
			p.Meant = meant
		}
	}
	if len(c.problems) == before {
		c.distinctStrings("type", names)
	}
}

func (c *checker) distinctStrings(keyword string, items []*syntax.Node) {
	seen := map[string]bool{}
	for _, item := range items {
		switch {
		case len(c.problems) >= mostProblems:
			return
		case item.Kind != syntax.String:
			c.refuse(item, "`%s` lists strings, but this is %s", keyword, item.Kind).Help = "put it in quotes"
		case seen[item.Text]:
			c.refuse(item, "%s stands twice in `%s`", syntax.Quote(item.Text), keyword).Help = "remove one of the two"
		default:
			seen[item.Text] = true
		}
	}
}

// pattern reports only what is wrong in every dialect. JSON Schema's is JavaScript's,
// which has lookarounds and backreferences that Go's lacks.
func (c *checker) pattern(at *syntax.Node, expr string, inKey bool) {
	if len(expr) > MaxPattern {
		c.refuse(at, "this pattern is longer than %d bytes, which is bpc's limit", MaxPattern).InKey = inKey
		return
	}
	_, err := regexpsyntax.Parse(expr, regexpsyntax.Perl)
	malformed, _ := errors.AsType[*regexpsyntax.Error](err)
	if malformed == nil || strings.Contains(expr, "[]") || strings.Contains(expr, "[^]") {
		return // JavaScript closes these two classes where Go does not
	}
	switch malformed.Code {
	case regexpsyntax.ErrMissingBracket, regexpsyntax.ErrMissingParen, regexpsyntax.ErrUnexpectedParen,
		regexpsyntax.ErrMissingRepeatArgument, regexpsyntax.ErrTrailingBackslash:
		c.refuse(at, "this is not a regular expression: %s", malformed.Code).InKey = inKey
	}
}
