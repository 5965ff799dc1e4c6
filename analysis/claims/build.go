package claims

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// FromBlueprint builds the table from every step of the flow, however deeply
// nested, in time linear in their number. Its error is a StepNamingErrors; the
// table and the warnings are complete even then, with each contested name left
// to its first claimant.
func FromBlueprint(b *blueprint.Blueprint) (*StepNaming, []StepNamingWarning, error) {
	t := &StepNaming{byRef: make(map[string]*Entry, len(b.Agents)), names: make(map[string]*contest, 2*len(b.Agents))}
	var agents map[string]*blueprint.Agent // only a projection_name needs them
	if slices.ContainsFunc(b.Agents, func(a *blueprint.Agent) bool { return a.ProjectionName() != nil }) {
		agents = b.AgentsByName()
	}
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		if step, ok := n.(*blueprint.Step); ok && step.Ref != nil {
			t.addStep(step, agents[step.Ref.Text])
		}
		return true
	})
	for _, e := range t.entries {
		for _, claim := range e.Claims {
			c := t.names[claim.Name]
			if c == nil {
				c = new(contest)
				t.names[claim.Name] = c
			}
			c.claims, claim.contest = append(c.claims, claim), c
		}
	}
	var s settlement
	for _, e := range t.entries {
		s.settle(t, e)
	}
	for _, e := range t.entries {
		for _, claim := range e.Claims {
			claim.sealFate()
		}
	}
	if len(s.errors) > 0 {
		return t, s.warnings, s.errors
	}
	return t, s.warnings, nil
}

func (t *StepNaming) addStep(step *blueprint.Step, agent *blueprint.Agent) {
	ref := step.Ref.Text
	e := t.byRef[ref]
	if e == nil {
		e = &Entry{Ref: ref, Canonical: ref, Claims: make([]*Claim, 0, 2), Aliases: make([]string, 0, 2)} // a ref and an out
		if name := agent.ProjectionName(); name != nil {
			e.Canonical, e.Declared = name.Text, true
			e.claim(name.Text, FromProjectionName, name.Src)
		}
		t.byRef[ref] = e
		t.entries = append(t.entries, e)
	}
	e.claim(ref, FromRef, step.Ref.Src)
	// The engine looks for `$` in the printed path, so a `ctx` root claims nothing.
	if out, ok := step.Out.(*blueprint.PathExpr); ok && len(out.Path.Keys) > 0 && !out.Path.Ctx {
		keys := out.Path.Keys
		claim := e.claim(keys[0], FromOut, out.At)
		claim.unseen = strings.ContainsAny(keys[0], ".[]")
		if len(keys) > 1 {
			claim.Strength = Weak
		}
	}
}

func (e *Entry) claim(name string, source Source, src *blueprint.Value) *Claim {
	claim := &Claim{Name: name, Ref: e.Ref, Source: source, Strength: Strong, Src: src}
	if src != nil {
		claim.Span = syntax.Within(src, 0, len(src.Text))
	}
	e.Claims = append(e.Claims, claim)
	return claim
}

type settlement struct {
	warnings []StepNamingWarning
	errors   StepNamingErrors
	sorted   []*Claim
}

// settle gives e its aliases, and takes each of its names in byte order.
func (s *settlement) settle(t *StepNaming, e *Entry) {
	// Among a step's claims on one name, the first that is strong speaks for the rest.
	s.sorted = append(s.sorted[:0], e.Claims...)
	slices.SortStableFunc(s.sorted, func(a, b *Claim) int {
		return cmp.Or(strings.Compare(a.Name, b.Name), strings.Compare(string(a.Strength), string(b.Strength)))
	})
	var lead *Claim
	for _, claim := range s.sorted {
		c := claim.contest
		if lead == nil || lead.contest != c {
			lead = claim
			if claim.Strength == Weak && c.shared() {
				continue
			}
			s.take(t, c, claim)
		} else if claim.Strength == Weak {
			continue
		}
		if last := len(e.Aliases) - 1; claim.Source != FromProjectionName && (last < 0 || e.Aliases[last] != claim.Name) {
			e.Aliases = append(e.Aliases, claim.Name)
		}
	}
}

func (s *settlement) take(t *StepNaming, c *contest, claim *Claim) {
	owner := c.owner
	if owner == nil {
		c.owner = claim
		return
	}
	first, second := t.byRef[owner.Ref].Declared, t.byRef[claim.Ref].Declared
	// A collision that the engine cannot see must not refuse the Blueprint.
	if (first || second) && !owner.unseen && !claim.unseen {
		s.errors = append(s.errors, &StepNamingError{claim.Name, owner, claim, first, second})
		return
	}
	s.warnings = append(s.warnings, StepNamingWarning{claim.Name, owner, claim})
	if claim.Ref == claim.Name || owner.unseen && !claim.unseen {
		c.owner = claim
	}
}

// shared reports whether more than one ref claims the name.
func (c *contest) shared() bool { return c.claims[0].Ref != c.claims[len(c.claims)-1].Ref }

func (c *Claim) sealFate() {
	switch owner := c.contest.owner; {
	case owner != nil && owner.Ref == c.Ref:
		c.Fate = Stands
	case c.Strength == Weak:
		c.Fate = Dropped
	default:
		c.Fate = Lost
	}
}
