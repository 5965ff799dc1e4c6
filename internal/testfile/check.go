package testfile

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// The rules that Check raises.
const (
	RuleUnknownStep = "test-step-unknown"
	RuleMisspelt    = "test-path-misspelt"
)

// Check returns the file's own problems, and the names in it that b does not have, in order.
// Names are not judged while a part of b's flow could not be read. The levels are those of compiler.Options.
func (d *Document) Check(b *blueprint.Blueprint, levels []map[string]blueprint.Level) []diag.Diagnostic {
	if len(d.Mentions) == 0 || !wholeFlow(b.Flow) {
		return d.Problems
	}
	c := newChecker(b)
	c.found, c.levels = slices.Clone(d.Problems), rules.NewLevels(b, levels)
	for _, run := range d.runs {
		c.learnLaunch(run.Launch)
		checkSpellings(c, run.Answers)
		checkSpellings(c, run.First)
		c.checkLanes(run.First)
	}
	for _, m := range d.Mentions {
		if len(c.found) < MaxProblems {
			c.check(m)
		}
	}
	slices.SortStableFunc(c.found, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	// What an alias repeats is told once.
	return slices.CompactFunc(c.found, func(a, b diag.Diagnostic) bool { return a.Span == b.Span && a.Message == b.Message })
}

func wholeFlow(flow blueprint.Node) bool {
	whole := flow != nil
	blueprint.Walk(flow, func(n blueprint.Node) bool {
		switch n := n.(type) {
		case *blueprint.BadNode:
			whole = false
		case *blueprint.Step:
			whole = whole && n.Ref != nil
		case *blueprint.Fanout:
			whole = whole && n.Join != ""
		}
		for _, e := range append(blueprint.Targets(n), blueprint.Input(n)) {
			blueprint.WalkExpr(e, func(e blueprint.Expr) bool {
				_, bad := e.(*blueprint.BadExpr)
				whole = whole && !bad
				return whole
			})
		}
		return whole
	})
	return whole
}

type checker struct {
	blueprint *blueprint.Blueprint
	names     *simulate.Names
	levels    *rules.Levels
	externs   map[string]bool
	// keys are the top-level keys that the flow uses or a launch passes. written are the first of them.
	keys     map[string]bool
	written  *near.Index
	nearStep *near.Index
	found    []diag.Diagnostic
}

func newChecker(b *blueprint.Blueprint) *checker {
	c := &checker{blueprint: b, names: simulate.NewNames(b.Flow), externs: map[string]bool{}, keys: map[string]bool{}}
	c.nearStep = near.NewIndex(c.names.OfSteps())
	learn := func(e blueprint.Expr) bool {
		switch e := e.(type) {
		case *blueprint.Extern:
			c.externs[e.Ref.String()] = true
		case *blueprint.PathExpr:
			if len(e.Path.Keys) > 0 {
				c.keys[e.Path.Keys[0]] = true
			}
		}
		return true
	}
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		for _, target := range blueprint.Targets(n) {
			learn(target)
		}
		return true
	})
	c.written = near.NewIndex(slices.Sorted(maps.Keys(c.keys)))
	blueprint.Walk(b.Flow, func(n blueprint.Node) bool {
		blueprint.WalkExpr(blueprint.Input(n), learn)
		return true
	})
	c.learnLaunch(b.DefaultInitCtx)
	c.learnLaunch(b.LaunchSchema.Source().Get("properties"))
	return c
}

func (c *checker) learnLaunch(launch *syntax.Node) {
	if launch.Is(syntax.Object) {
		for _, member := range launch.Children {
			c.keys[member.Key] = true
		}
	}
}

func (c *checker) check(m *Mention) {
	switch {
	case m.Kind == OfSteps && c.names.Steps(m.Text) == nil:
		c.unknownSteps(m)
	case m.Kind == OfRace && c.names.Races(m.Text) == nil:
		d := m.Problem(RuleUnknownStep, "no `any` or `race` fanout is named %s", syntax.Quote(m.Text))
		c.offer(d, m, c.names.OfRaces(), "the flow has none; only those joins depend on which lane ends first")
	case m.Kind == OfExtern && !c.externs[m.Text]:
		d := m.Problem(RuleUnknownStep, "the flow calls no extern named %s", syntax.Quote(m.Text))
		c.offer(d, m, slices.Sorted(maps.Keys(c.externs)), "the flow has no `call_extern`; what an agent gives goes under `answers`")
	case m.Kind == OfPath && len(m.Path.Keys) > 0 && !c.keys[m.Path.Keys[0]]:
		c.misspeltPath(m)
	}
}

func (c *checker) offer(d diag.Diagnostic, m *Mention, names []string, ifNone string) {
	d.Help = ifNone
	if meant, ok := near.Suggest(m.Text, names); ok {
		suggest(&d, m.Node, m.InKey, meant)
	} else if len(names) > 0 {
		d.Help = "use " + syntax.QuoteList(names, "or")
	}
	c.found = append(c.found, d)
}

func (c *checker) unknownSteps(m *Mention) {
	d := m.Problem(RuleUnknownStep, "no step of %s is named %s", c.subject(), syntax.Quote(m.Text))
	meant, ok := c.nearStep.Suggest(m.Text)
	for _, prefix := range []string{"$.", simulate.StagePrefix} {
		if c.names.Steps(prefix+m.Text) != nil {
			meant, ok = prefix+m.Text, true
		}
	}
	switch agent := c.blueprint.AgentsByName()[m.Text]; {
	case agent != nil:
		d.Related = append(d.Related,
			diag.Related{Span: syntax.Mark(agent.Name.Src), Message: "the agent is declared, but no step calls it"})
		d.Help = "if its step was removed on purpose, take it out of this file too"
	case ok:
		suggest(&d, m.Node, m.InKey, meant)
	default:
		d.Help = c.waysToName(m.Text)
	}
	c.found = append(c.found, d)
}

// subject names the Blueprint.
func (c *checker) subject() string {
	if c.blueprint.ID == nil {
		return "the Blueprint"
	}
	return "Blueprint " + syntax.Quote(c.blueprint.ID.Text)
}

// waysToName lists the names that are spelt in the same way as one that is unknown.
func (c *checker) waysToName(unknown string) string {
	spelling := func(name string) string {
		if strings.HasPrefix(name, simulate.StagePrefix) {
			return "stages"
		} else if strings.HasPrefix(name, "$") {
			return "`out` paths"
		}
		return "agents"
	}
	alike := slices.DeleteFunc(c.names.OfSteps(), func(name string) bool { return spelling(name) != spelling(unknown) })
	if len(alike) == 0 {
		return "name a step by its agent, by its `out` path or, in a Lua pipeline, as `stage:ID`"
	}
	return "the " + spelling(unknown) + " of its steps are " + syntax.QuoteList(alike, "and")
}

// misspeltPath warns of a typo, with which an `unset` or a `not exists` would pass for ever.
func (c *checker) misspeltPath(m *Mention) {
	typos := c.written.Typos(m.Path.Keys[0])
	if len(typos) == 0 {
		return
	}
	meant := blueprint.Path{Keys: append([]string{typos[0]}, m.Path.Keys[1:]...), Ctx: m.Path.Ctx}.String()
	d := m.Problem(RuleMisspelt, "nothing writes `%s`, so it is never set", blueprint.Path{Keys: m.Path.Keys[:1]})
	var shown bool
	d.Severity, shown = c.levels.Severity(&rules.Finding{Diagnostic: d})
	if !shown {
		return
	}
	suggest(&d, m.Node, m.InKey, meant)
	if !m.InKey && m.Text != m.Node.Text {
		d.Fixes = nil // the path is only a part of a condition
	}
	c.found = append(c.found, d)
}

// checkSpellings complains of one name that is spelt in two ways, since only one entry could count.
func checkSpellings[T any](c *checker, entries []Entry[T]) {
	if len(entries) < 2 {
		return
	}
	first := map[string]*Mention{}
	for _, entry := range entries {
		name := c.names.Normal(entry.Name.Text)
		if earlier := first[name]; earlier != nil && len(c.found) < MaxProblems {
			d := entry.Name.Problem("duplicate-key", "%s and %s are one name", syntax.Quote(earlier.Text), syntax.Quote(entry.Name.Text))
			d.Help, d.Related = "keep one of the two", append(d.Related, diag.Related{Span: earlier.Span(), Message: "first here"})
			c.found = append(c.found, d)
		}
		first[name] = entry.Name
	}
}

// checkLanes complains of a lane past the end of a literal list.
func (c *checker) checkLanes(entries []Entry[int]) {
	for _, entry := range entries {
		most := 0
		for _, race := range c.names.Races(entry.Name.Text) {
			items, literal := race.Items.(*blueprint.Lit)
			if !literal {
				most = 0
				break
			}
			most = max(most, len(items.Value.Children))
		}
		for i, lane := range entry.Items {
			if most > 0 && lane > most && len(c.found) < MaxProblems {
				d := syntax.Problem(entry.Written[i], "invalid-value", "%s has no lane %d", syntax.Quote(entry.Name.Text), lane)
				d.Severity, d.Help = diag.Error, "its lanes are counted from 1, and it has "+syntax.Count(most, "lane")
				c.found = append(c.found, d)
			}
		}
	}
}
