package decode

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// maxStrays is how many unknown keys of one object are listed one by one.
const maxStrays = 50

// keys reports the keys that n should not have, and then those that it lacks.
// An unknown key that stands for a missing one is a single mistake.
func (e *explainer) keys(n *syntax.Node, t *shape.Type) {
	var absent, missing []string
	for _, f := range t.Fields {
		if n.Get(f.Key) == nil {
			absent = append(absent, f.Key)
			if f.Required && !n.Partial && n.Get("<<") == nil && (t.Name != "Agent" || n.Get("$agent_md") == nil) {
				missing = append(missing, f.Key)
			}
		}
	}
	var strays []*syntax.Node
	for _, member := range n.Children {
		if t.Field(member.Key) != nil || isOpen(t) || e.wellKnownKey(member, t) {
			continue
		}
		if len(strays) > maxStrays {
			absent = nil // the rest are only counted
		}
		meant, ok := near.Suggest(member.Key, absent)
		if !ok {
			strays = append(strays, member)
			continue
		}
		e.misspelt(member, t, meant)
		isMeant := func(key string) bool { return key == meant }
		absent, missing = slices.DeleteFunc(absent, isMeant), slices.DeleteFunc(missing, isMeant)
		if meant == "$agent_md" {
			missing = nil
		}
	}
	if len(strays) == 1 && len(missing) == 1 && e.homeOf(strays[0], t) == "" && mayBe(strays[0], t.Child(missing[0])) {
		e.misspelt(strays[0], t, missing[0])
		return
	}
	for _, member := range strays[:min(len(strays), maxStrays)] {
		e.stray(member, t)
	}
	if len(strays) > maxStrays {
		e.report(syntax.KeyProblem(strays[maxStrays], "unknown-field", "%s has more unknown keys from here on, %d in all", subject(n, t), len(strays))).
			help("see whether it is in the right place")
	}
	if len(missing) > 0 {
		e.missing(n, t, missing)
	}
}

// isOpen reports whether t takes unknown keys, as only `metadata.origin` does.
func isOpen(t *shape.Type) bool { return strings.HasSuffix(t.Name, "Origin") }

// mayBe reports whether n looks like a value of type t.
func mayBe(n *syntax.Node, t *shape.Type) bool {
	if len(t.Enum) > 0 {
		return slices.Contains(shape.Texts(t.Enum), n.Text)
	}
	return t.Takes(n.Kind) && (t.Tag == "" || n.Kind != syntax.Object || n.Get(t.Tag) != nil)
}

func (e *explainer) unknownKey(member *syntax.Node, t *shape.Type) problem {
	return e.report(syntax.KeyProblem(member, "unknown-field", "%s is not a key of %s", syntax.Quote(member.Key), kindOf(member.Parent(), t)))
}

func (e *explainer) misspelt(member *syntax.Node, t *shape.Type, meant string) {
	p := e.unknownKey(member, t).help("did you mean `%s`?", syntax.Word(member.Parent(), meant))
	p.fix(guess, "change to `"+meant+"`")(edit.Key(member, meant))
}

// wellKnownKey reports the keys that other tools, or later engines, give a meaning.
func (e *explainer) wellKnownKey(member *syntax.Node, t *shape.Type) bool {
	switch {
	case member.Key == "<<":
		e.report(syntax.KeyProblem(member, "unknown-field", "the engine does not merge `<<`: it is an ordinary key there, which %s does not have", kindOf(member.Parent(), t))).
			help("write the keys out; an alias can still stand for the whole value of each")
	case member.Key == "$schema" && notation(member) == syntax.YAML:
		e.unknownKey(member, t).help("the engine refuses it; name the schema in a comment instead: `# yaml-language-server: $schema=…`")
	case member.Key == "$schema":
		e.unknownKey(member, t).help("the engine refuses it; remove it, and tie the schema to the file in your editor's settings")
	case !e.newer && shape.Named(t.Name, true).Field(member.Key) != nil:
		e.earlyKey(member)
	default:
		return false
	}
	return true
}

// stray reports a key that is near none of the absent ones.
func (e *explainer) stray(member *syntax.Node, t *shape.Type) {
	p := e.unknownKey(member, t)
	var keys []string
	for _, f := range t.Fields {
		if f.Key != "$agent_md" {
			keys = append(keys, syntax.Word(member.Parent(), f.Key))
		}
	}
	if home := e.homeOf(member, t); home != "" {
		p.help("it belongs %s", home)
	} else if member.Key == "$file" {
		p.help("`$file` must be the only key of its object, and can only stand for a string")
	} else if present, ok := near.Suggest(member.Key, keys); ok {
		p.help("`%s` is already given here; merge the two, or remove this one", present)
	} else if t.Name == "Blueprint" {
		p.help("remove it; data of your own can go in `hints.global`")
	} else {
		p.help("remove it; the keys are %s", shape.List(keys, "and"))
	}
}

// homeOf says where a key that is one level off belongs, or returns "".
func (e *explainer) homeOf(member *syntax.Node, t *shape.Type) string {
	if inner := homesIn(t, member.Key); len(inner) > 0 {
		return "inside " + shape.List(inner, "or")
	}
	outer := member.Parent()
	for outer != e.top && (outer == member.Parent() || outer.Kind == syntax.Array) {
		outer = outer.Parent()
	}
	if outerType := e.typeOf(outer); outer != member.Parent() && outerType.Field(member.Key) != nil && outer.Get(member.Key) == nil {
		return "further out, among the keys of " + kindOf(outer, outerType)
	}
	return ""
}

func (e *explainer) missing(n *syntax.Node, t *shape.Type, keys []string) {
	// A key that was indented too far is reported where it stands.
	keys = slices.DeleteFunc(keys, func(key string) bool { return e.strayedInto(n, t, key) })
	if len(keys) == 0 {
		return
	}
	words := make([]string, len(keys))
	for i, key := range keys {
		words[i] = syntax.Word(n, key)
	}
	p := e.report(syntax.Problem(n, "missing-field", "%s has no %s", subject(n, t), shape.List(words, "or")))
	switch f := t.Field(keys[0]); {
	case len(keys) > 1:
		p.help("add %s", shape.List(words, "and"))
	case t.Name == "Agent" && f.Key == "kind":
		p.help("add `kind`: %s (`default_agent_kind` serves only `$agent_md` agents)", f.Type)
	case f.Key == "else":
		p.help("add `%s`; to do nothing, make it `%s`", words[0], emptySeq(n))
	default:
		p.help("add `%s`: %s", words[0], f.Type)
	}
	p.unlessNil(n, words[0])
}

// strayedInto reports whether an object directly in n has key, where it is unknown.
func (e *explainer) strayedInto(n *syntax.Node, t *shape.Type, key string) bool {
	has := func(inner *syntax.Node, want *shape.Type) bool {
		variant := e.variant(want, inner)
		return e.misfits[inner] && inner.Get(key) != nil && variant != nil && variant.Field(key) == nil &&
			(variant != want || want.Tag == "") && len(variant.Fields) > 0 && !isOpen(variant)
	}
	return slices.ContainsFunc(n.Children, func(member *syntax.Node) bool {
		want := t.Child(member.Key)
		if want != nil && member.Kind == syntax.Array {
			return slices.ContainsFunc(member.Children, func(item *syntax.Node) bool { return has(item, want.Elem) })
		}
		return has(member, want)
	})
}

// missingTag reports an object of the tagged type t that does not say which variant it is.
func (e *explainer) missingTag(n *syntax.Node, t *shape.Type) {
	if n.Partial || n.Get(t.Tag) != nil {
		return
	}
	if merge := n.Get("<<"); merge != nil {
		e.wellKnownKey(merge, t)
		return
	}
	tags := shape.Texts(t.Tags())
	for _, member := range n.Children {
		if _, slip := near.Suggest(member.Key, []string{t.Tag}); slip || holdsTag(member, t) {
			e.misspelt(member, t, t.Tag)
			return
		}
	}
	switch {
	case t.Name == "Node" && n.Get("op") != nil:
		e.report(syntax.Problem(n, "wrong-type", "%s must be a flow node, but this is an expression", nameOf(n))).
			help("a flow node has a `kind`: %s", shape.List(tags, "or"))
		return
	case t.Name == "Expr" && shape.Named("Node", true).Of(n).Name != "Node":
		e.report(syntax.Problem(n, "wrong-type", "%s must be an expression, but this is a flow node", nameOf(n))).
			help("run the node first, and read what it wrote with a `path` expression")
		return
	}
	p := e.report(syntax.Problem(n, "missing-field", "%s has no `%s`", subject(n, t), t.Tag))
	switch fitting := variantsLike(n, t); {
	case len(fitting) > 0:
		p.help("add `%s`; by its other keys, it is %s", t.Tag, shape.List(fitting, "or"))
	case t.Name == "Expr":
		p.help("to use this object as it is, wrap it: `%s`", literal(n, "…"))
	default:
		p.help("add `%s`: %s", t.Tag, t.Child(t.Tag))
	}
}

// holdsTag reports whether member is the tag under another name, as in `type: step`.
func holdsTag(member *syntax.Node, t *shape.Type) bool {
	variant := t.Variant(member.Text)
	return member.Kind == syntax.String && variant != t && variant.Field(member.Key) == nil &&
		!slices.ContainsFunc(member.Parent().Children, func(other *syntax.Node) bool { return other != member && variant.Field(other.Key) == nil })
}

// variantsLike returns the tags under which n would have just the right keys.
func variantsLike(n *syntax.Node, t *shape.Type) []string {
	return slices.DeleteFunc(shape.Texts(t.Tags()), func(tag string) bool {
		variant := t.Variant(tag)
		return len(n.Children) == 0 ||
			slices.ContainsFunc(n.Children, func(m *syntax.Node) bool { return variant.Field(m.Key) == nil }) ||
			slices.ContainsFunc(variant.Fields[1:], func(f *shape.Field) bool { return f.Required && n.Get(f.Key) == nil })
	})
}
