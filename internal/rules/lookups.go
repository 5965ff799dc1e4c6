package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
)

// lookups are what several rules need, built once for a Pass.
type lookups struct {
	agents *registry[blueprint.Agent]
}

func (p *Pass) buildLookups() {
	b := p.Blueprint
	p.agents = newRegistry(b, "agents", b.Agents, func(a *blueprint.Agent) *blueprint.String { return a.Name })
}

// A registry is one of the Blueprint's lists of declarations, by name.
type registry[T any] struct {
	key string
	// incomplete is set when a declaration could not be read, so that any name may be declared.
	incomplete bool
	first      map[string]*T
	names      []string
	near       *near.Index
	meant      map[string]string
}

func newRegistry[T any](b *blueprint.Blueprint, key string, list []*T, nameOf func(*T) *blueprint.String) *registry[T] {
	r := &registry[T]{key: key, incomplete: b.Unknown(key), first: make(map[string]*T, len(list)), meant: map[string]string{}}
	for _, item := range list {
		if name := nameOf(item); name != nil && r.first[name.Text] == nil {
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
	meant, ok := r.meant[name]
	if !ok {
		meant, _ = r.near.Suggest(name)
		r.meant[name] = meant
	}
	return meant
}

// misspelt reports whether name is undeclared and near a name that is declared.
func (r *registry[T]) misspelt(name string) bool { return r.lacks(name) && r.suggest(name) != "" }
