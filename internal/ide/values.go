package ide

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// namesAt says which names go at a key, by the type of the object that has it.
var namesAt = map[[2]string]symbols.Kind{
	{"Step", "ref"}:                  symbols.Agent,
	{"Audit", "agent"}:               symbols.Agent,
	{"Agent", "runner_ref"}:          symbols.Runner,
	{"Blueprint", "default_runner"}:  symbols.Runner,
	{"AgentMeta", "meta_ref"}:        symbols.Meta,
	{"SubprocessRunner", "template"}: symbols.Template,
}

// values offers what may stand in n's place.
func (c *completer) values(n *syntax.Node) []offer {
	t, parent := c.typeAt(n), n.Parent()
	if parent == nil {
		return c.snippets(n)
	}
	if c.inTest {
		if offers := c.valuesInTest(n); len(offers) > 0 {
			return offers
		}
	} else if at, ok := defaultPlace(n); ok {
		return c.modelView().valuesAt(at)
	}
	holder := c.typeAt(parent).Of(parent)
	if space, ok := namesAt[[2]string{typeName(holder), n.Key}]; ok {
		return c.declared(space)
	}
	switch {
	case n.Key == "$file" || n.Key == "$agent_md":
		return c.files(n.Key)
	case n.Key == "operator_ref" && holder == shape.Spec("operator"):
		return c.declared(symbols.Operator)
	case n.Key == "ref" && holder == stepMetaType:
		return c.declared(symbols.Meta)
	case n.Key == "value" && typeName(holder) == "Lit" && compared(parent) != nil,
		parent.Kind == syntax.Array && parent.Key == "value" && compared(parent.Parent()) != nil:
		return without(parent, c.comparedValues())
	case parent.Kind == syntax.Array && parent.Parent() != nil && usualKind(t) == syntax.String && t.Enum == nil:
		return without(parent, c.listItems(parent))
	case t == nil:
		return nil
	case t.Path:
		return c.paths(isTarget(n) || isTarget(parent) && parent.Get("op") != nil)
	case t.Tag == "op" && (c.quote != "" || strings.HasPrefix(c.typed(), "$")):
		return mapValues(c.paths(isTarget(n)), func(path edit.Draft) edit.Draft {
			return edit.Object("", edit.Str("op", "path"), edit.Str("at", path.Text)).Inlined()
		})
	case usualKind(t) == syntax.Bool:
		return booleans()
	}
	offers := c.snippets(n)
	if at := compared(n); at != nil && n.Key != "haystack" && c.Format != syntax.Lua {
		literals := mapValues(c.valuesOfPath(at), func(value edit.Draft) edit.Draft {
			value.Key = "value"
			return edit.Object("", edit.Str("op", "lit"), value).Inlined()
		})
		offers = append(literals, offers...)
	}
	for _, value := range t.Enum {
		offers = append(offers, textOffer(CompletionValue, value.Text, "", value.Description))
	}
	if t.File && n.Key == "system_prompt" {
		file := edit.Object("", edit.Draft{Key: "$file", Kind: syntax.String, Open: true}).Inlined()
		offers = append(offers,
			offer{label: "$file", detail: "text from a file", doc: shape.FileField.Description, kind: CompletionSnippet, value: file})
	}
	return offers
}

func booleans() (offers []offer) {
	for _, text := range []string{"true", "false"} {
		offers = append(offers, offer{label: text, kind: CompletionValue, value: edit.Draft{Kind: syntax.Bool, Text: text}})
	}
	return offers
}

// without drops the strings that a list already has, other than the one being typed.
func without(list *syntax.Node, offers []offer) []offer {
	if !list.Is(syntax.Array) || syntax.FormatOf(list) == syntax.Lua {
		return offers
	}
	present := map[string]bool{}
	for _, item := range list.Children {
		present[item.Text] = true
	}
	return slices.DeleteFunc(offers, func(o offer) bool { return present[o.value.Text] })
}

func (c *completer) listItems(list *syntax.Node) []offer {
	switch typeName(c.typeAt(list.Parent())) + "." + list.Key {
	case "ContextPolicy.steps", "ContextPolicy.steps_exclude":
		return c.policyNames()
	case "Audit.steps":
		var offers []offer
		for _, e := range c.model().Names.Entries() {
			offers = append(offers, textOffer(CompletionName, e.Ref, "step", ""))
		}
		return append(offers, textOffer(CompletionValue, blueprint.EveryStep, "every step", ""))
	case "Schema.required":
		return c.propertyNames(list.Parent())
	case "Blueprint.blueprint_ref_includes":
		return c.files(list.Key)
	}
	return nil
}

// policyNames offers each step's canonical name, and then the aliases.
func (c *completer) policyNames() []offer {
	table := c.model().Names
	var canonical, others []offer
	for _, e := range table.Entries() {
		canonical = append(canonical, textOffer(CompletionName, e.Canonical, "step "+e.Ref, ""))
		for _, alias := range e.Aliases {
			if owner, _ := table.Resolve(alias); owner == e.Canonical {
				others = append(others, textOffer(CompletionName, alias, "alias of "+e.Canonical, ""))
			}
		}
	}
	return distinct(append(canonical, others...))
}

// declared offers the names of one list of declarations.
func (c *completer) declared(space symbols.Kind) []offer {
	root := c.model().Value
	if root.Kind == syntax.Invalid && c.script != nil {
		return c.script.names(space)
	}
	var offers []offer
	if list := root.Get(space.ListKey()); list.Is(syntax.Array) {
		for _, item := range list.Children {
			if named := item.Get("name"); named.Is(syntax.String) {
				detail := strings.TrimSpace(variantOf(item) + " " + string(space))
				offers = append(offers, textOffer(CompletionName, named.Text, detail, escape(descriptionOf(item))))
			}
		}
	}
	return distinct(offers)
}

// variantOf returns a declaration's kind or backend, or "".
func variantOf(declaration *syntax.Node) string {
	return cmp.Or(textAt(declaration, "kind"), textAt(declaration.Get("runner"), "backend"))
}

func descriptionOf(declaration *syntax.Node) string {
	return cmp.Or(textAt(declaration.Get("meta"), "description"), textAt(declaration.Get("profile"), "description"))
}
