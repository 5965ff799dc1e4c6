package ide

import (
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/shape"
)

func describeField(p *page, f *shape.Field) {
	note := ""
	if f.Required {
		note = ", required"
	} else if f.Default != "" {
		note = ", by default `" + f.Default + "`"
	}
	p.add("**%s**: %s%s", f.Key, typeText(f.Type), note)
	p.add("%s", f.Description)
}

func describeLintKey(p *page, key string) {
	if !rules.KnownLintKey(key) {
		return
	}
	detail, doc := lintKeyDoc(key)
	p.add("**%s** (%s)", key, detail)
	p.add("%s", doc)
	if r := rules.Named(key); r != nil {
		p.add("%s", r.Why)
	}
}

func (v *View) describeName(p *page, m *mention) {
	x := v.index()
	switch m.space {
	case agents:
		v.describeAgent(p, m.text)
	case projections, aliases:
		p.heading(string(m.space), m.text)
		if m.declares {
			if ref := textAt(m.node.Parent().Parent(), "name"); ref != "" {
				v.describeAgent(p, ref)
			}
		} else if claim := x.standingClaim(m.text); claim != nil {
			v.describeAgent(p, claim.Ref)
		}
	default:
		declaration := x.declaration(m.name)
		if declaration == nil {
			return
		}
		p.heading(string(m.space), m.text)
		item := declaration.node.Parent()
		if variant := variantOf(item); variant != "" {
			p.add("Of kind %s.", code(variant))
		}
		if argv := item.Get("argv"); argv != nil {
			p.add("Runs %s.", jsonOf(argv))
		}
		p.add("%s", prose(descriptionOf(item)))
		p.add("Declared at %s.", prose(v.where(declaration.span())))
	}
}

// describeAgent tells of an agent, and of the steps that dispatch it.
func (v *View) describeAgent(p *page, ref string) {
	a, entry := v.index().agents[ref], v.result.Names.Entry(ref)
	switch {
	case a == nil && entry == nil:
		return
	case a == nil:
		p.add("**agent** %s, which is not declared", code(ref))
	case a.Kind == "":
		p.heading("agent", ref)
	default:
		p.add("**agent** %s (%s)", code(ref), code(a.Kind))
	}
	if a != nil {
		p.add("%s", prose(descriptionOf(a.Src)))
		if a.Profile != nil && a.Profile.Model != nil {
			p.add("Model: %s", code(a.Profile.Model.Text))
		}
		if a.Verdict != nil && len(a.Verdict.Values) > 0 {
			place := map[blueprint.Channel]string{blueprint.ChannelPart: " in `.parts.verdict`", blueprint.ChannelBody: " as its whole answer"}
			p.add("Verdict%s: %s", place[a.Verdict.Channel], textsOf(a.Verdict.Values))
		}
	}
	if entry != nil {
		v.describeStep(p, entry)
	}
}

func textsOf(list []*blueprint.String) (texts codes) {
	for _, s := range list {
		texts = append(texts, s.Text)
	}
	return texts
}

func (v *View) describeStep(p *page, e *claims.Entry) {
	failed := map[string]*claims.Claim{}
	var order []string
	for _, c := range e.Claims {
		if c.Fate != claims.Stands && failed[c.Name] == nil {
			failed[c.Name], order = c, append(order, c.Name)
		}
	}
	others := slices.DeleteFunc(slices.Clone(e.Aliases), func(alias string) bool { return alias == e.Canonical || failed[alias] != nil })
	if len(others) > 0 {
		p.add("Canonical name: %s. Aliases: %s.", code(e.Canonical), codes(others))
	} else {
		p.add("Canonical name: %s.", code(e.Canonical))
	}
	for _, text := range order[:min(len(order), mostListed)] {
		v.explainLoss(p, failed[text])
	}
	where := v.result.Placement
	p.add("Output file: %s", code(where.TargetPath("<"+where.RootPreference().String()+">", "{task_id}", e.Canonical)))
}

func (v *View) explainLoss(p *page, c *claims.Claim) {
	var rivals codes
	for _, other := range v.result.Names.ClaimsOn(c.Name) {
		if other.Ref != c.Ref && (c.Fate == claims.Dropped || other.Fate == claims.Stands) {
			rivals = append(rivals, other.Ref)
		}
	}
	if rivals = slices.Compact(rivals); c.Fate == claims.Dropped {
		p.add("Not an alias: %s. The step only writes below it, at %s, and that weak claim is dropped because the name is also claimed by %s.", code(c.Name), code(c.Src.Text), rivals)
	} else {
		p.add("Not an alias: %s. It collides with a claim by %s, which gets the name.", code(c.Name), rivals)
	}
}
