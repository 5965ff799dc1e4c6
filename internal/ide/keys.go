package ide

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// keys offers the keys that an object may have and lacks, the required ones first.
func (c *completer) keys(holder *syntax.Node) []offer {
	t := c.typeAt(holder).Of(holder)
	var offers []offer
	switch at, isDefault := defaultPlace(holder); {
	case c.inTest && (t == nil || len(t.Fields) == 0):
		offers = c.keysInTest(holder)
	case isDefault:
		offers = asKeys(c.modelView().keysAt(at))
	case t == nil:
	case t.Name == "Lints":
		for _, key := range rules.LintKeys() {
			detail, doc := lintKeyDoc(key)
			offers = append(offers, offer{label: key, detail: detail, doc: doc, kind: CompletionKey, value: valueDraft(key, t.Elem)})
		}
	case holder.Key == "per_agent" && t.Elem != nil:
		for _, o := range c.declared(symbols.Agent) {
			o.kind, o.value = CompletionKey, edit.Draft{Key: o.value.Text, Kind: syntax.Object, Open: true}
			offers = append(offers, o)
		}
	case t.File && len(holder.Children) == 1:
		offers = append(offers, keyOffer(shape.FileField, false))
	default:
		offers = fieldOffers(t, holder)
	}
	return slices.DeleteFunc(offers, func(o offer) bool { return holder.Get(o.value.Key) != nil })
}

func fieldOffers(t *shape.Type, holder *syntax.Node) []offer {
	fields := t.Fields
	if t.Tag != "" && holder.Get(t.Tag) == nil {
		// With no tag yet, the keys already there say which variants are meant.
		for _, tag := range t.Tags() {
			variant := t.Variant(tag.Text)
			if len(holder.Children) > 1 && !slices.ContainsFunc(holder.Children,
				func(n *syntax.Node) bool { return n.Key != marker && variant.Field(n.Key) == nil }) {
				fields = slices.Concat(fields, variant.Fields)
			}
		}
	}
	var required, optional []offer
	seen := map[string]bool{}
	for _, f := range fields {
		switch {
		case seen[f.Key]:
		case f.Required && holder.Get("$agent_md") == nil:
			required = append(required, keyOffer(f, true))
		default:
			optional = append(optional, keyOffer(f, false))
		}
		seen[f.Key] = true
	}
	return append(required, optional...)
}

func keyOffer(f *shape.Field, required bool) offer {
	detail := f.Type.Brief()
	if required {
		detail = "required: " + detail
	}
	return offer{label: f.Key, detail: detail, doc: f.Description, kind: CompletionKey, value: valueDraft(f.Key,
		f.Type), scalar: usualKind(f.Type) == syntax.Bool}
}

// valueDraft is the empty value that comes with a key. A node or an expression
// is left to the snippets that are offered next.
func valueDraft(key string, t *shape.Type) edit.Draft {
	d := edit.Draft{Key: key, Kind: usualKind(t), Open: true}
	if d.Kind < syntax.String || t.Tag != "" {
		d.Kind = syntax.Invalid
	}
	return d
}

func lintKeyDoc(key string) (detail, doc string) {
	if r := rules.Named(key); r != nil {
		return string(r.Category), r.Summary
	}
	if category, ok := rules.CategoryOfKey(key); ok {
		return "category", "Every rule of the category `" + string(category) + "`."
	}
	if key == "all" {
		return "every rule", "Every rule that no other key of this map covers."
	}
	return "engine only", "A rule that only a running engine can check."
}

// snippets offers a whole value for each variant of n's type, or for a declaration.
func (c *completer) snippets(n *syntax.Node) []offer {
	t := c.typeAt(n)
	var offers []offer
	add := func(label, doc string, d edit.Draft) {
		offers = append(offers, offer{label: label, detail: t.Title, doc: doc, kind: CompletionSnippet, value: d})
	}
	for _, tag := range t.Tags() {
		// `assign` is the old name of `let`, and only a path can be written to.
		if tag.Text == "assign" && c.host.Engine.Has(blueprint.FeatureLet) || t.Tag == "op" && isTarget(n) && tag.Text != "path" {
			continue
		}
		d := skeleton(t.Variant(tag.Text), tag.Text)
		d.Inline = t.Tag == "op" && (c.afterKey || !c.Block)
		add(tag.Text, tag.Description, d)
	}
	switch {
	case typeName(t) == "Agent":
		for _, kind := range t.Field("kind").Type.Enum {
			spec := edit.Object("spec", fill(shape.Spec(kind.Text).Fields[0])).Inlined()
			add(kind.Text+" agent", kind.Description, edit.Object("", fill(t.Field("name")), edit.Str("kind", kind.Text), spec))
		}
		add("agent from a file", t.Field("$agent_md").Description, edit.Object("", fill(t.Field("$agent_md"))))
	case t != nil && t.Tag == "" && slices.ContainsFunc(t.Fields, func(f *shape.Field) bool { return f.Required }):
		add("new "+t.Title, "", skeleton(t, ""))
	}
	return offers
}

// skeleton drafts an object with its tag and its required keys.
func skeleton(t *shape.Type, tag string) edit.Draft {
	d := edit.Object("")
	for _, f := range t.Fields {
		if f.Key == t.Tag {
			d.Items = append(d.Items, edit.Str(f.Key, tag))
		} else if f.Required {
			d.Items = append(d.Items, fill(f))
		}
	}
	return d
}

// fill drafts the likeliest value of a required key. A path is left empty, since authors begin with its `$.` by habit.
func fill(f *shape.Field) edit.Draft {
	t := f.Type
	d := edit.Draft{Key: f.Key, Kind: usualKind(t), Open: true, Choices: shape.Texts(t.Enum)}
	switch {
	case t.Tag == "op" && f.Key == "rhs", t.Tag == "op" && f.Key == "value":
		return edit.Object(f.Key, edit.Str("op", "lit"), edit.Draft{Key: "value", Kind: syntax.String, Open: true}).Inlined()
	case t.Tag == "op":
		return edit.Object(f.Key, edit.Str("op", "path"), edit.Draft{Key: "at", Kind: syntax.String, Open: true}).Inlined()
	case t.Name == "Node":
		return edit.Object(f.Key, edit.Str("kind", "seq"), edit.Draft{Key: "children", Kind: syntax.Array, Open: true})
	case t.Tag != "":
		tag := t.Tags()[0].Text
		d = skeleton(t.Variant(tag), tag).Inlined()
		d.Key = f.Key
	case t.Path:
		d.Kind = syntax.String
	case d.Kind == syntax.Number:
		d.Text = "3"
	case d.Kind == syntax.Invalid:
		d.Kind = syntax.String
	}
	return d
}
