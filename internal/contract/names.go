package contract

import "github.com/bpc/bpc/internal/syntax"

// A Name is a place where a schema names a key of an object, or lists a string as a value.
type Name struct {
	// Node is a member of `properties` or the like if InKey is set, and else a string, as in `required`.
	Node  *syntax.Node
	InKey bool
	// IsValue is set on the string of an `enum` or a `const`.
	IsValue bool
	// Of is the subschema of the object or the value. For a name inside a `oneOf` or the like, it is the one that holds that.
	Of *syntax.Node
}

// Names calls visit on every Name in a usable schema.
func (s *Schema) Names(visit func(Name)) {
	var walk func(schema, of *syntax.Node)
	walk = func(schema, of *syntax.Node) {
		for _, member := range schema.Children {
			k, _ := keywordNamed(member.Key)
			if k.name == "const" && member.Kind == syntax.String {
				visit(Name{Node: member, IsValue: true, Of: of})
			}
			for _, entry := range member.Children {
				switch {
				case k.name == "enum" && entry.Kind == syntax.String:
					visit(Name{Node: entry, IsValue: true, Of: of})
				case k.form == keyNames:
					visit(Name{Node: entry, Of: of})
				case k.form == keyNamesByKey:
					visit(Name{Node: entry, InKey: true, Of: of})
					for _, needed := range entry.Children {
						visit(Name{Node: needed, Of: of})
					}
				case k.form == subschemaByKey && k.role != annotates:
					visit(Name{Node: entry, InKey: true, Of: of})
				}
			}
			for _, sub := range k.subschemasOf(member) {
				if k.role == combines {
					walk(sub, of)
				} else {
					walk(sub, sub)
				}
			}
		}
	}
	if s.Usable() {
		walk(s.src, s.src)
	}
}

// At returns the subschemas that apply to the value at some keys. The empty key leads to the items of a list.
func (s *Schema) At(keys []string) []*syntax.Node {
	if !s.Usable() {
		return nil
	}
	level := s.applying([]*syntax.Node{s.src})
	for _, key := range keys {
		var next []*syntax.Node
		for _, schema := range level {
			sub := schema.Get("properties").Get(key)
			if key == "" {
				sub = schema.Get("items")
			} else if sub == nil {
				sub = schema.Get("additionalProperties")
			}
			next = append(next, sub)
		}
		level = s.applying(next)
	}
	return level
}

// applying returns some subschemas, and all that they apply to the same value.
func (s *Schema) applying(pending []*syntax.Node) (all []*syntax.Node) {
	seen := map[*syntax.Node]bool{nil: true}
	for i := 0; i < len(pending); i++ {
		if schema := pending[i]; !seen[schema] {
			seen[schema], all = true, append(all, schema)
			for _, member := range schema.Children {
				pending = append(pending, s.inPlace(member)...)
			}
		}
	}
	return all
}
