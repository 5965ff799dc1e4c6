package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// A registry is one of the Blueprint's lists of declarations, by name.
type registry[T any] struct {
	key    string
	nameOf func(*T) *blueprint.String
	// incomplete is set when a declaration could not be read, so that any name may be declared.
	incomplete bool
	first      map[string]*T
	names      []string
	// repeats are the declarations whose name an earlier one has.
	repeats []*T
	near    *near.Index
	meant   memo[string, string]
}

func newRegistry[T any](b *blueprint.Blueprint, key string, list []*T, nameOf func(*T) *blueprint.String) *registry[T] {
	r := &registry[T]{key: key, nameOf: nameOf, incomplete: b.Unknown(key), first: make(map[string]*T, len(list))}
	for _, item := range list {
		switch name := nameOf(item); {
		case name == nil:
		case r.first[name.Text] != nil:
			r.repeats = append(r.repeats, item)
		default:
			r.first[name.Text] = item
			r.names = append(r.names, name.Text)
		}
	}
	r.near = near.NewIndex(r.names)
	return r
}

// get returns the first declaration of name, or nil.
func (r *registry[T]) get(name string) *T { return r.first[name] }

// lacks reports whether name is certainly not declared.
func (r *registry[T]) lacks(name string) bool { return !r.incomplete && r.first[name] == nil }

// suggest returns the declared name that is nearest to an undeclared one, or "".
func (r *registry[T]) suggest(name string) string {
	return r.meant.get(name, func() string {
		meant, _ := r.near.Suggest(name)
		return meant
	})
}

// misspelt reports whether name is undeclared and near a name that is declared.
func (r *registry[T]) misspelt(name string) bool { return r.lacks(name) && r.suggest(name) != "" }

// advise says what to do about the string n, which names nothing in r.
func (r *registry[T]) advise(f *Finding, n *blueprint.Value) *Finding {
	if meant := r.suggest(n.Text); meant != "" {
		return f.suggest(n, meant)
	}
	if len(r.names) == 0 {
		return f.Helped("declare it in `%s`", r.key)
	}
	return f.Helped("declare it in `%s`, or use %s", r.key, syntax.QuoteList(r.names, "or"))
}
