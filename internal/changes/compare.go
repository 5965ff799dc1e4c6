package changes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// A side is one version of a Blueprint that compiles.
type side struct {
	*meaning.Description
	*blueprint.Blueprint
	engine blueprint.Engine
	// agents and runners are the declarations of the description, by name.
	agents, runners map[string]*blueprint.Value
	// nodes are those of the flow in the order written, and steps those of each agent.
	nodes []*node
	steps map[string][]*node
	// stages has the nodes that each stage of a Lua pipeline generated.
	stages map[*syntax.Stage][]*node
	// runs answers questions about every run, and calls has the most calls of each agent. Both are nil unless the runs may have changed.
	runs  *dataflow.Runs
	calls map[string]dataflow.Bound
}

func newSide(u *project.Unit) *side {
	d := meaning.Describe(u.Result)
	s := &side{
		Description: d, Blueprint: u.Result.Blueprint, engine: u.Options.Engine,
		steps: map[string][]*node{}, stages: map[*syntax.Stage][]*node{},
	}
	s.agents, s.runners = byKey(d.Agents), byKey(d.Settings.Get("runners"))
	s.list(d.Flow, nil, 0)
	return s
}

// analyse works out the calls and inputs of this version. They come first, since the questions about gates
// may use up the budget of the analysis.
func (s *side) analyse(ctx context.Context) {
	flow := s.Compiled.Flow
	s.runs = flow.Explore(ctx)
	if ctx.Err() == nil {
		s.calls = flow.CallsByAgent()
		flow.Inputs() // cached for the comparison of launches
	}
}

// atOnce does some work for the old side, 0, and the new, 1, in parallel. A panic in either goes on in the caller.
func atOnce(work func(side int)) {
	var errs [2]error
	_ = project.Each(context.Background(), len(errs), func(i int) {
		errs[i] = project.Guard("", func() error { work(i); return nil })
	})
	if err := cmp.Or(errs[:]...); err != nil {
		panic(err)
	}
}

// An edit is one difference between two descriptions, as it is told if no finer change takes it as a cause.
type edit struct {
	report.Change
	taken bool

	// An edit of a setting has the keys that lead to it. They start with "agents" and a name for an agent's.
	keys []string
	// value is what the setting is now, or nil.
	value *blueprint.Value

	// An edit of the flow has the node in each version, of which one may be nil.
	old, new *node
	// field is the key of the node that changed, or "" if the node came, went or moved.
	field string
}

// bearsOnRuns reports whether the edit may change which runs there are. What an agent is told or given does not.
func (e *edit) bearsOnRuns() bool {
	return e.Kind != promptChanged && e.Kind != modelChanged && e.Kind != toolsChanged
}

// A comparison is the work on two versions of one Blueprint.
type comparison struct {
	ctx      context.Context
	old, new *side
	// renamed leads from the old name of an agent that is no longer called to the agent that took its steps.
	renamed map[string]string
	edits   []*edit
	*settingsIndex
	marks marks
	found []report.Change
	// simulator plays the new version, and lastRun is the run that last showed a gate to be lost.
	simulator func() *simulate.Simulator
	lastRun   playedRun
}

// Compare returns the changes between two versions of a Blueprint, neither of which has errors.
func Compare(ctx context.Context, old, now *project.Unit) []report.Change {
	if meaning.Equal(old.Result.Value, now.Result.Value) {
		return nil
	}
	var sides [2]*side
	atOnce(func(i int) { sides[i] = newSide([]*project.Unit{old, now}[i]) })
	c := &comparison{ctx: ctx, old: sides[0], new: sides[1], renamed: map[string]string{}, marks: marks{}}
	c.simulator = sync.OnceValue(func() *simulate.Simulator { return simulate.New(c.new.Blueprint) })
	c.editsOfFlow()
	c.editsOfAgents()
	c.editsOfSettings()
	c.settingsIndex = indexSettings(c.edits)

	c.id()
	c.engine()
	if slices.ContainsFunc(c.edits, (*edit).bearsOnRuns) {
		atOnce(func(i int) { sides[i].analyse(ctx) })
		c.gates()
		c.results()
	}
	if len(c.edits) > 0 {
		c.schema(c.inputs())
		c.root()
		c.placement()
		c.names()
		c.calls()
	}

	for _, e := range c.edits {
		if !e.taken {
			c.found = append(c.found, e.Change)
		}
	}
	label, labelBefore := c.new.Metadata.VersionLabel.String(), c.old.Metadata.VersionLabel.String()
	for i := range c.found {
		change := &c.found[i]
		change.Blueprint, change.Meant = c.new.ID.Text, change.Breaking && label != labelBefore
	}
	slices.SortStableFunc(c.found, func(a, b report.Change) int {
		return cmp.Compare(slices.Index(Kinds, a.Kind), slices.Index(Kinds, b.Kind))
	})
	return c.found
}

// tell adds a change, with the edits that lead to it.
func (c *comparison) tell(change report.Change, causes ...*edit) {
	explain(&change, causes)
	c.found = append(c.found, change)
}

// explain gives a change its causes. Those that it has no room for are left to be told by themselves.
func explain(change *report.Change, causes []*edit) {
	const most = 5
	for _, e := range causes {
		if len(change.Causes) == most || slices.Contains(change.Causes, e.Message) {
			continue
		}
		change.Causes = append(change.Causes, e.Message)
		// A step that came or went is a change of its own, and so is an edit that needs its diff.
		e.taken = e.taken || (e.Kind == flowChanged || e.Kind == settingChanged) && e.Diff == nil
	}
}

// restate drops the edits of a setting that a finer change says all of.
func (c *comparison) restate(keys ...string) {
	for _, e := range c.settingsUnder(keys...) {
		e.taken = e.taken || len(e.keys) >= len(keys)
	}
}

// successor returns the name under which an agent of the old version is called in the new.
func (c *comparison) successor(agent string) string { return cmp.Or(c.renamed[agent], agent) }

func (c *comparison) id() {
	was, now := c.old.ID, c.new.ID
	if was.Text != now.Text {
		c.restate("id")
		c.tell(report.Change{
			Kind: blueprintRemoved, Breaking: true, Subject: was.Text, Span: syntax.Mark(now.Src),
			Message: fmt.Sprintf("the id is now %s, so nothing can launch %s", syntax.Quote(now.Text), syntax.Quote(was.Text)),
		})
	}
}

// added tells of a Blueprint that has no old version.
func added(u *project.Unit) report.Change {
	d, id := meaning.Describe(u.Result), u.Result.Blueprint.ID
	agents := "no agent"
	if entries := u.Result.Names.Entries(); len(entries) > 0 {
		agents = syntax.Count(len(entries), "agent")
	}
	return report.Change{
		Blueprint: id.Text, Kind: blueprintAdded, Subject: id.Text, Span: syntax.Mark(id.Src), Diff: shortDiff("", d.Outline()),
		Message: fmt.Sprintf("the Blueprint %s is new, and calls %s", syntax.Quote(id.Text), agents),
	}
}
