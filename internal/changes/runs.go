package changes

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// calls tells the agents of both versions that a run can call more or less often.
func (c *comparison) calls() {
	editsOf := map[*node][]*edit{}
	for _, e := range c.edits {
		n := cmp.Or(e.new, e.old)
		repeats := n != nil && (n.Kind == meaning.Loop || n.Kind == meaning.Fanout) &&
			(e.field == "" || e.field == "max" || e.field == "items")
		if repeats || e.Kind == stepAdded || e.Kind == stepRemoved {
			editsOf[n] = append(editsOf[n], e)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(c.old.steps)) {
		agent := c.successor(name)
		was, now := c.old.calls[name], c.new.calls[agent]
		if c.new.steps[agent] == nil || was.Most == now.Most && len(was.PerItemOf) == len(now.PerItemOf) {
			continue
		}
		var causes []*edit
		for _, step := range slices.Concat(c.new.steps[agent], c.old.steps[name]) {
			for n := step; n != nil; n = n.parent {
				causes = append(causes, editsOf[n]...)
			}
		}
		change := report.Change{
			Kind: callsChanged, Subject: agent, Span: c.new.steps[agent][0].place(),
			Message: fmt.Sprintf("a run can now call %s %s, not %d", syntax.Quote(agent), syntax.Count(int(now.Most), "time"), was.Most),
		}
		if len(was.PerItemOf)+len(now.PerItemOf) > 0 || max(was.Most, now.Most) > math.MaxInt32 {
			change.Message = fmt.Sprintf("the most calls of %s in a run are now %s; they were %s",
				syntax.Quote(agent), meaning.Calls(now), meaning.Calls(was))
		}
		if len(causes) > 0 {
			change.Span = causes[0].Span
		}
		c.tell(change, causes...)
	}
}

// results tells the paths that the runs which end well leave less often.
func (c *comparison) results() {
	index, results := c.indexEdits(), c.old.results()
	for _, result := range results {
		path, text := result.path, pathText(result.path.Keys)
		var message string
		switch was, now := c.old.runs.Leaves(path), c.new.runs.Leaves(path); {
		case now == dataflow.Unset && was != dataflow.Unset:
			message = "no run leaves " + code(text) + " in its result any more"
		case now == dataflow.MaybeSet && was == dataflow.Set && c.new.runs.EndsWithout(c.ctx, path) != dataflow.Answer{}:
			message = "a run can now end well without " + code(text)
		default:
			continue
		}
		// A step that is gone says what it wrote, so it need not be said again as a cause.
		causes := slices.DeleteFunc(index.writers(path.Keys), func(e *edit) bool { return e.Kind == stepRemoved })
		c.tell(report.Change{Kind: resultRemoved, Subject: text, Message: message, Span: c.placeInNew(result.writer)}, causes...)
	}
}

// A result is a path that the flow writes, and the first node to do so.
type result struct {
	path   blueprint.Path
	writer *node
}

// results returns each written path once. What a loop counts in and a fanout binds is no result.
func (s *side) results() (results []result) {
	seen := map[string]bool{}
	for _, n := range s.nodes {
		fanout, _ := n.Src.(*blueprint.Fanout)
		for _, target := range writesOf(n) {
			text := pathText(target.Path.Keys)
			if n.Kind != meaning.Loop && (fanout == nil || fanout.Bind != blueprint.Expr(target)) && !seen[text] {
				seen[text], results = true, append(results, result{target.Path, n})
			}
		}
	}
	return results
}
