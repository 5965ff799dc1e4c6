package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// A registry is a list of declarations that can also say which of them was meant.
type registry[T any] struct {
	*symbols.List[T]
	near  *near.Index
	meant memo[string, string]
}

func newRegistry[T any](list *symbols.List[T]) *registry[T] {
	return &registry[T]{List: list, near: near.NewIndex(list.Names)}
}

// suggest returns the declared name that is nearest to an undeclared one, or "".
func (r *registry[T]) suggest(name string) string {
	return r.meant.get(name, func() string {
		meant, _ := r.near.Suggest(name)
		return meant
	})
}

// misspelt reports whether name is undeclared and near a name that is declared.
func (r *registry[T]) misspelt(name string) bool { return r.Lacks(name) && r.suggest(name) != "" }

// advise says what to do about the string n, which names nothing in r.
func (r *registry[T]) advise(f *Finding, n *blueprint.Value) *Finding {
	if meant := r.suggest(n.Text); meant != "" {
		return f.suggest(n, meant)
	}
	if len(r.Names) == 0 {
		return f.Helped("declare it in `%s`", r.Kind.ListKey())
	}
	return f.Helped("declare it in `%s`, or use %s", r.Kind.ListKey(), syntax.QuoteList(r.Names, "or"))
}
