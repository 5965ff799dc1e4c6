package contract

import (
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// resolveRefs finds the subschema that each reference names, and refuses circles.
func (c *checker) resolveRefs() {
	var refs []*syntax.Node
	for _, sub := range c.subschemas {
		refs = append(refs, refsOf(sub)...)
	}
	if refs == nil {
		return
	}
	// After another mistake, such as a slip in `$defs`, what a reference names may only seem to be missing.
	wellFormed := c.problems == nil
	named := c.byFragment()
	fragments := near.NewIndex(slices.Sorted(maps.Keys(named)))
	c.targets = map[*syntax.Node]*syntax.Node{}
	for _, ref := range refs {
		document, fragment, _ := strings.Cut(ref.Text, "#")
		if decoded, err := url.PathUnescape(fragment); err == nil {
			fragment = decoded
		}
		switch id := c.src.Get("$id"); {
		case len(c.problems) >= mostProblems:
			return
		case document != "" && (id == nil || document != strings.TrimSuffix(id.Text, "#")):
			c.refuse(ref, "%s is outside this schema, and bpc loads no other", syntax.Quote(ref.Text)).
				Help = `copy it into ` + "`$defs`" + `, and refer to it as "#/$defs/NAME"`
		case !wellFormed:
		case named["#"+fragment] == nil:
			p := c.refuse(ref, "this schema has no %s", syntax.Quote(ref.Text))
			p.Help = "define it in `$defs`, at the top of the schema"
			if meant, ok := fragments.Suggest("#" + fragment); ok {
				p.Meant = meant
			}
		default:
			c.targets[ref] = named["#"+fragment]
		}
	}
	if c.problems == nil {
		c.refuseCircles()
	}
}

func refsOf(schema *syntax.Node) []*syntax.Node {
	var refs []*syntax.Node
	for _, member := range schema.Children {
		if k, _ := keywordNamed(member.Key); k.role == refers && member.Kind == syntax.String {
			refs = append(refs, member)
		}
	}
	return refs
}

// byFragment lists the subschemas under "#" and their JSON pointers or anchors.
func (c *checker) byFragment() map[string]*syntax.Node {
	named := map[string]*syntax.Node{}
	root := c.src.Pointer()
	for _, sub := range c.subschemas {
		named["#"+strings.TrimPrefix(sub.Pointer(), root)] = sub
		for _, key := range []string{"$anchor", "$dynamicAnchor"} {
			if anchor := sub.Get(key); anchor != nil {
				named["#"+anchor.Text] = sub
			}
		}
	}
	return named
}

// inPlace returns the subschemas that a member of a schema applies to the same value.
func (s *Schema) inPlace(member *syntax.Node) []*syntax.Node {
	switch k, _ := keywordNamed(member.Key); k.role {
	case refers:
		return []*syntax.Node{s.targets[member]}
	case combines:
		return k.subschemasOf(member)
	}
	return nil
}

// refuseCircles finds a schema that applies itself to the same value, which would never end.
// Recursion through `properties` or `items` is fine, since values are finite.
func (c *checker) refuseCircles() {
	open, done := map[*syntax.Node]bool{}, map[*syntax.Node]bool{}
	var visit func(schema *syntax.Node)
	visit = func(schema *syntax.Node) {
		open[schema] = true
		for _, member := range schema.Children {
			for _, next := range c.inPlace(member) {
				switch {
				case done[next] || c.problems != nil:
				case open[next]:
					c.refuse(member, "this `%s` leads back to itself without going into the value", member.Key).
						Help = "a schema may refer to itself only under `properties` or `items`"
				default:
					visit(next)
				}
			}
		}
		done[schema] = true
	}
	for _, sub := range c.subschemas {
		visit(sub)
	}
}
