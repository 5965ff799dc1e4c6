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
		meant, ok := meantKey(member.Key, absent)
		if slices.Contains(missing, "name") && slices.Contains(absent, "$agent_md") && namesMarkdown(member) {
			meant, ok = "$agent_md", true
		}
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
	missing = slices.DeleteFunc(missing, func(key string) bool { return e.strayedInto(n, key) || e.strayedOut(n, key) })
	if len(strays) > 0 && len(missing) > 0 && (e.otherVariant(n, t, strays, missing) || e.flattened(n, t, strays, missing)) {
		return
	}
	if len(strays) == 1 && len(missing) == 1 && e.homeOf(strays[0], t) == "" && mayBe(strays[0], t.Child(missing[0])) {
		e.misspelt(strays[0], t, missing[0])
		return
	}
	for _, member := range strays[:min(len(strays), maxStrays)] {
		e.stray(member, t)
	}
	if len(strays) > maxStrays {
		e.report(syntax.KeyProblem(strays[maxStrays], "unknown-field",
			"%s has more unknown keys from here on, %d in all", subject(n, t), len(strays))).
			help("see whether it is in the right place")
	}
	if len(missing) > 0 {
		e.missing(n, t, missing)
	}
}

// otherVariant deals with n if it has just the keys of another variant than its tag names.
func (e *explainer) otherVariant(n *syntax.Node, t *shape.Type, strays []*syntax.Node, missing []string) bool {
	// One key for another is more likely a slip in that key, but for a path in a `lit`.
	if t.Tag == "" || len(strays)+len(missing) == 2 && (t.Name != "Lit" || !isPath(strays[0])) {
		return false
	}
	fitting := variantsLike(n, e.typeAt(n))
	if len(fitting) == 0 {
		return false
	}
	p := e.report(syntax.KeyProblem(strays[0], "unknown-field", "%s takes %s, not %s",
		kindOf(n, t), syntax.List(missing, "and"), syntax.List(keysOf(strays), "and")))
	p.help("write %s instead", syntax.List(missing, "and"))
	if len(fitting) == 1 {
		p.help("did you mean `%s` as its `%s`?", fitting[0], t.Tag).
			fix(guess, "change to `"+fitting[0]+"`")(edit.String(n.Get(t.Tag), fitting[0]))
	}
	return true
}

func namesMarkdown(n *syntax.Node) bool {
	return n.Kind == syntax.String && strings.HasSuffix(strings.ToLower(n.Text), ".md")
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
	return e.report(syntax.KeyProblem(member, "unknown-field",
		"%s is not a key of %s", syntax.Quote(member.Key), kindOf(member.Parent(), t)))
}

func (e *explainer) misspelt(member *syntax.Node, t *shape.Type, meant string) {
	word := syntax.Word(member.Parent(), meant)
	e.unknownKey(member, t).help("did you mean `%s`?", word).fix(guess, "change to `"+word+"`")(edit.Key(member, word))
}

// wellKnownKey reports the keys that other tools, or later engines, give a meaning.
func (e *explainer) wellKnownKey(member *syntax.Node, t *shape.Type) bool {
	switch {
	case member.Key == "<<":
		e.report(syntax.KeyProblem(member, "unknown-field",
			"the engine does not merge `<<`: it is an ordinary key there, which %s does not have", kindOf(member.Parent(), t))).
			help("write the keys out; an alias can still stand for the whole value of each")
	case member.Key == "$schema" && notation(member) == syntax.YAML:
		e.unknownKey(member, t).help("the engine refuses it; name the schema in a comment instead: `# yaml-language-server: $schema=…`")
	case member.Key == "$schema":
		e.unknownKey(member, t).help("the engine refuses it; remove it, and tie the schema to the file in your editor's settings")
	default:
		return e.earlyKey(member, t)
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
	} else if meant := keySynonyms[member.Key]; meant != nil && homesIn(t, meant[0]) != nil {
		p.help("did you mean `%s`, inside %s?", meant[0], syntax.List(homesIn(t, meant[0]), "or"))
	} else if member.Key == "$file" {
		p.help("`$file` must be the only key of its object, and can only stand for a string")
	} else if present, ok := near.Suggest(member.Key, keys); ok {
		p.help("`%s` is already given here; merge the two, or remove this one", present)
	} else if t.Name == "Blueprint" {
		p.help("remove it; data of your own can go in `hints.global`")
	} else {
		p.help("remove it; the keys are %s", syntax.List(keys, "and"))
	}
}

func (e *explainer) missing(n *syntax.Node, t *shape.Type, keys []string) {
	words := make([]string, len(keys))
	for i, key := range keys {
		words[i] = syntax.Word(n, key)
	}
	p := e.report(syntax.Problem(n, "missing-field", "%s has no %s", subject(n, t), syntax.List(words, "or")))
	switch f := t.Field(keys[0]); {
	case len(keys) > 1:
		p.help("add %s", syntax.List(words, "and"))
	case t.Name == "Agent" && f.Key == "kind":
		p.help("add `kind`: %s (`default_agent_kind` serves only `$agent_md` agents)", f.Type)
	case f.Key == "else":
		p.help("add `%s`; to do nothing, make it `%s`", words[0], emptySeq(n))
	case f.Type.Name == "Runner":
		p.help("add `runner`: %s", outlineOf(f.Type))
	case t.Name == "Lit" && notation(n) == syntax.Lua:
		p.help("this is nil, which Lua cannot store: give it a value, or test for null with `:exists()`")
		return
	default:
		p.help("add `%s`: %s", words[0], f.Type)
	}
	p.unlessNil(n, words[0])
}

// missingTag reports an object of the tagged type t that does not say which variant it is.
func (e *explainer) missingTag(n *syntax.Node, t *shape.Type) {
	if n.Partial || n.Get(t.Tag) != nil || e.strayedOut(n, t.Tag) {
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
			help("a flow node has a `kind`: %s", syntax.List(tags, "or"))
		return
	case t.Name == "Expr" && shape.Newest("Node").Of(n).Name != "Node":
		e.report(syntax.Problem(n, "wrong-type", "%s must be an expression, but this is a flow node", nameOf(n))).
			help("run the node first, and read what it wrote with a `path` expression")
		return
	}
	p := e.report(syntax.Problem(n, "missing-field", "%s has no `%s`", subject(n, t), t.Tag))
	switch fitting := variantsLike(n, t); {
	case len(fitting) > 0:
		p.help("add `%s`; by its other keys, it is %s", t.Tag, syntax.List(fitting, "or"))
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
		!slices.ContainsFunc(member.Parent().Children, func(other *syntax.Node) bool {
			return other != member && variant.Field(other.Key) == nil
		})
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
