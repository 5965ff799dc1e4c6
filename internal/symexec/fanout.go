package symexec

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
)

// A lane is an item of a fanout, and then what became of it.
type lane struct {
	item *symbolic.Value
	// there is the runs that have the lane.
	there Cond
	// position is the index of the item of a summary, if that is known.
	position *symbolic.Value
	// generalize has a function for each list that a summary has an item of.
	generalize []func()

	frame   *Frame
	catcher *Catcher
	// end is its last ctx, or nil if no run has the lane.
	end *symbolic.Value
}

func (l *lane) failed() Cond {
	if l.catcher == nil {
		return never
	}
	return l.catcher.Failed
}

func (x *executor) fanout(n *blueprint.Fanout) {
	items := x.eval(n.Items)
	items = x.unless(x.demand(Failure{Cause: NotList, Expr: n.Items}, items, symbolic.List), items)
	if n.Join.PicksOne() {
		count := x.ItemCount(items)
		f := Failure{Cause: NoItems, Expr: n.Items, When: x.Equal(count, x.Number(0)), Operands: [2]*symbolic.Value{items}}
		f.Known = x.And(f.When, x.Has(count, symbolic.Untyped).Not())
		x.check(f)
	}
	count, lists := x.ItemCount(items), x.Lists(items, x.Path)
	width := 0
	for _, list := range lists {
		if w := x.Width(list.Value); w < 0 || width < 0 {
			width = -1
		} else {
			width = max(width, w)
		}
	}
	wanted := width
	// That no lane can fail is shown as well by one lane whose item is any of theirs.
	if x.Effort == Quick && !x.Record && n.Join == blueprint.JoinAll {
		wanted = 1
	}
	passes, done := x.affordable(wanted, n.Body)
	summary := width < 0 || passes < width
	var lanes []lane
	if summary {
		x.Summarized = x.Summarized || width > 0
		lanes = []lane{x.typicalLane(lists, x.And(x.Has(items, symbolic.List), x.Less(x.Number(0), count)))}
	} else {
		lanes = x.eachLane(lists, width)
	}
	failures := len(x.Failures)
	x.runLanes(n, lanes)
	done()
	if summary && lanes[0].frame != nil {
		lanes[0].frame.Count, lanes[0].frame.Item, lanes[0].frame.Position = count, lanes[0].item, lanes[0].position
		x.Summaries = append(x.Summaries, lanes[0].frame)
	}
	// Unless one lane may decide the outcome, what was found of the typical item holds of each.
	if summary && !n.Join.PicksOne() && x.Catcher == nil {
		for _, generalize := range slices.Backward(lanes[0].generalize) {
			generalize()
		}
	}

	var out *symbolic.Value
	switch {
	case n.Join == "":
	case n.Join.PicksOne():
		var fails Cond
		out, fails = x.winner(n, lanes)
		x.fail(Failure{Cause: Lanes, When: fails, Inner: x.Failures[failures:]})
	case summary:
		out = x.Uniform(count, x.result(n, &lanes[0]), lists)
	default:
		results := make([]*symbolic.Value, len(lanes))
		for i := range lanes {
			results[i] = x.result(n, &lanes[i])
		}
		out = x.Joined(count, results)
	}
	x.write(n.Out, x.unless(never, out))
}

// eachLane returns a lane for each index of some lists, of which a run has one.
func (x *executor) eachLane(lists []symbolic.Alternative, width int) []lane {
	lanes := make([]lane, width)
	for _, list := range lists {
		for i := range x.Width(list.Value) {
			item, there := x.Item(list.Value, i)
			lanes[i].item, lanes[i].there = x.either(list.When, item, lanes[i].item), x.Or(lanes[i].there, x.And(list.When, there))
		}
	}
	return lanes
}

// typicalLane returns a lane that stands for each.
func (x *executor) typicalLane(lists []symbolic.Alternative, filled Cond) lane {
	l := lane{there: filled}
	for _, list := range lists {
		if x.Width(list.Value) != 0 {
			item, position, generalize := x.TypicalItem(list.Value)
			l.item, l.generalize = x.either(list.When, item, l.item), append(l.generalize, generalize)
			if position != nil {
				l.position = x.Choose(list.When, position, l.position)
			}
		}
	}
	return l
}

// either is Choose, where no may be nil for no alternative.
func (x *executor) either(c Cond, yes, no *symbolic.Value) *symbolic.Value {
	if no == nil {
		return yes
	}
	return x.Choose(c, yes, no)
}

func (x *executor) runLanes(n *blueprint.Fanout, lanes []lane) {
	start, outer := x.survived, x.Frame
	// played is when the simulator gets to the next lane, and failed when a lane of an `all` has failed.
	played, failed, reached := always, never, false
	for i := range lanes {
		l := &lanes[i]
		d := x.decide(l.there)
		d.Round = i
		if d.Yes.Path == never {
			continue
		}
		reached = true
		l.end = x.take(&d.Yes, func() {
			l.frame = x.enter(outer, i)
			l.frame.Start = x.here()
			l.frame.Played, l.frame.First, l.frame.start, l.frame.entry = played, played, start, x.survived
			x.runLane(n, l)
		})
		switch {
		case n.Join.PicksOne() && i+1 < len(lanes):
			played = x.And(played, x.And(lanes[i+1].there, x.Choice()))
			l.frame.First = x.And(l.frame.First, played.Not())
		case n.Join == blueprint.JoinAll && l.catcher != nil:
			failed = x.Or(failed, x.And(l.there, l.catcher.Failed))
			played = failed.Not()
		}
	}
	if failed != never {
		x.Catcher.Failed = x.Or(x.Catcher.Failed, x.And(x.Path, failed))
	}
	if !reached {
		x.skip(func() { x.runLane(n, &lane{}) })
	}
}

func (x *executor) runLane(n *blueprint.Fanout, l *lane) {
	x.write(n.Bind, x.unless(never, l.item))
	if n.Join == blueprint.JoinAll && x.Catcher == nil {
		x.run(n.Body)
		return
	}
	var survived *Failure
	l.catcher = x.catching(n, func() {
		x.run(n.Body)
		survived = x.survived
	})
	// A lane of an `all` has a catcher only so that its failure does not stop the others, which run at the same time.
	if n.Join == blueprint.JoinAll {
		x.survived = survived
	}
}

// winner returns the ctx that an `any` or a `race` gives, and the runs in which it fails instead.
func (x *executor) winner(n *blueprint.Fanout, lanes []lane) (ctx *symbolic.Value, fails Cond) {
	// Under `any`, noneYet is when no lane so far has succeeded.
	noneYet := always
	for i := range lanes {
		l := &lanes[i]
		if l.end == nil {
			continue
		}
		wins := l.frame.First
		if n.Join == blueprint.JoinRace {
			l.catcher.Fatal = wins
			fails = x.Or(fails, x.And(wins, x.And(l.there, l.failed())))
		} else {
			succeeds := x.And(l.there, l.failed().Not())
			wins, noneYet = x.And(succeeds, x.Or(wins, noneYet)), x.And(noneYet, succeeds.Not())
			fails = x.And(lanes[0].there, noneYet)
		}
		ctx = x.either(wins, l.end, ctx)
	}
	for i := range lanes {
		if l := &lanes[i]; l.end != nil && n.Join == blueprint.JoinAny {
			// If all fail, the error is the last one's.
			l.catcher.Fatal = fails
			if i+1 < len(lanes) {
				l.catcher.Fatal = x.And(fails, lanes[i+1].there.Not())
			}
		}
	}
	return ctx, fails
}

// result returns the item that `all` or `all_settled` gives for a lane.
func (x *executor) result(n *blueprint.Fanout, l *lane) *symbolic.Value {
	end := x.unless(never, l.end)
	if n.Join == blueprint.JoinAll {
		return end
	}
	fulfilled := x.With(x.With(nil, "status", x.String("fulfilled")), "value", end)
	rejected := x.With(x.With(nil, "status", x.String("rejected")), "reason", x.ErrorText())
	outcome := x.Choose(l.failed(), rejected, fulfilled)
	if x.outcomes == nil {
		x.outcomes = map[*symbolic.Value]bool{}
	}
	x.outcomes[outcome] = true
	return outcome
}

// IsOutcome reports whether v is an item of what `all_settled` gives.
func (x *Execution) IsOutcome(v *symbolic.Value) bool { return x.outcomes[v] }
