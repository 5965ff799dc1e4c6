package ide

import (
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/symbols"
)

func describeField(p *page, f *shape.Field) {
	p.add("**%s**: %s", f.Key, f.Brief())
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

func (v *View) describeName(p *page, o occurrence) {
	switch o.kind {
	case symbols.Agent:
		v.describeAgent(p, o.text)
	case symbols.Projection, symbols.Alias:
		p.heading(string(o.kind), o.text)
		if o.defines {
			if ref := textAt(o.node.Parent().Parent(), "name"); ref != "" {
				v.describeAgent(p, ref)
			}
		} else if claim := v.symbols().StandingClaim(o.text); claim != nil {
			v.describeAgent(p, claim.Ref)
		}
	default:
		declaration := v.symbols().Declaration(symbols.Name{Kind: o.kind, Text: o.text})
		if declaration == nil {
			return
		}
		p.heading(string(o.kind), o.text)
		item := declaration.Parent()
		if variant := variantOf(item); variant != "" {
			p.add("Of kind %s.", code(variant))
		}
		if argv := item.Get("argv"); argv != nil {
			p.add("Runs %s.", jsonOf(argv))
		}
		p.add("%s", prose(descriptionOf(item)))
		p.add("Declared at %s.", prose(p.where(declaration.Span)))
	}
}

// describeVerdict tells of each contract that a group of values belongs to.
func (v *View) describeVerdict(p *page, group []*hit) {
	for _, h := range group {
		if a := v.agentAt(h.place.Root.Parent()); h.kind == verdictKind && a != nil {
			p.addOnce("**verdict** %s", code(h.text))
			p.addOnce("Agent %s answers one of %s.", code(a.Name.String()), textsOf(a.Verdict.Values))
		}
	}
}

// describeDeclared tells what schemas say of a place.
func (v *View) describeDeclared(p *page, at symbols.Place) {
	for _, t := range v.declaredAt(at) {
		p.addOnce("Declared as %s.", prose(t.String()))
		if description := descriptionOfType(t); description != "" {
			p.addOnce("%s", prose(description))
		}
	}
}

// describeAgent tells of an agent, and of the steps that dispatch it.
func (v *View) describeAgent(p *page, ref string) {
	a, entry := v.symbols().Agents.Get(ref), v.result.Names.Entry(ref)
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
			place := map[blueprint.Channel]string{
				blueprint.ChannelPart: " in `" + blueprint.VerdictSuffix + "`", blueprint.ChannelBody: " as its whole answer",
			}
			p.add("Verdict%s: %s", place[a.Verdict.Channel], textsOf(a.Verdict.Values))
		}
		if t := a.OutputSchema.Type(); len(t.Keys()) > 0 {
			p.add("Answers %s with the keys %s.", prose(t.String()), codes(t.Keys()))
		} else if t != nil {
			p.add("Answers %s.", prose(t.String()))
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
	rivals = slices.Compact(rivals)
	if c.Fate == claims.Dropped {
		p.add("Not an alias: %s. The step only writes below it, at %s, "+
			"and that weak claim is dropped because the name is also claimed by %s.", code(c.Name), code(c.Src.Text), rivals)
	} else {
		p.add("Not an alias: %s. It collides with a claim by %s, which gets the name.", code(c.Name), rivals)
	}
}
