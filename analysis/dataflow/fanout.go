package dataflow

import "github.com/bpc/bpc/blueprint"

func (a *analysis) fanout(n *blueprint.Fanout) {
	items := a.eval(n.Items)
	picksOne := n.Join == blueprint.JoinAny || n.Join == blueprint.JoinRace
	isList := a.require(a.ranked(items, rankArray, rankObject), NotList, n.Items, items)
	if !isList {
		items = only(anything(vague))
	}
	width := a.length(items)
	filled := a.filled(width)
	if picksOne {
		if isList && !a.require(filled, NoItems, n.Items, items) {
			items = only(anything(vague))
		}
		filled = always
	}
	a.decide(n, filled).widen(items)
	end := a.arm(filled, true, func() { a.runLane(n, items) })
	switch {
	case n.Join == "":
		a.write(n.Out, only(anything(vague)))
	case picksOne:
		a.write(n.Out, end.orNone().writtenBy(n))
	default:
		list := unknownOf(vague, rankArray, rankObject)
		list.sym.length, list.sym.outcomes = width, n.Join == blueprint.JoinAllSettled
		a.write(n.Out, only(list))
	}
}

// runLane runs one lane, which stands for each.
func (a *analysis) runLane(n *blueprint.Fanout, items value) {
	a.rounds++
	// Where lanes may fail, an item that makes its lane fail is no mistake.
	forgiving, c := n.Join != blueprint.JoinAll && n.Join != blueprint.JoinRace, free
	if forgiving {
		c = vague
	}
	var item value
	for _, list := range items {
		var each value
		switch {
		case list.form == unknown && list.sym.outcomes:
			each = a.laneOutcome()
		case list.form == unknown:
			each = only(anything(list.sym.choice))
		case list.rank == rankArray && len(list.src.Children) > 0:
			first, count := len(a.plain), len(list.src.Children)
			each = a.oneOf(count, c, func(i int) value { return only(a.literal(list.src.Children[i])) })
			if len(items) == 1 && count <= mostAlternatives {
				a.within = &lane{n, first, count, a.within}
			}
		}
		for _, x := range each {
			x.when = a.and(x.when, list.when)
			item = a.add(item, x)
		}
	}
	a.write(n.Bind, item.settled())
	failed := a.failed
	a.catching = a.catching || forgiving
	a.run(n.Body)
	if n.Join == blueprint.JoinAllSettled {
		a.failed = failed
	}
}

// laneOutcome is an item of what `all_settled` gives. Which of its keys go together is not followed.
func (a *analysis) laneOutcome() value {
	members := a.with(0, a.key("status"), errorText(vague))
	for _, name := range []string{"value", "reason"} {
		x := anything(vague)
		x.sym.parent, x.sym.presence, x.sym.hasPresence = a.chaos.sym, a.choose(vague), true
		members = a.with(members, a.key(name), value{{when: always, unchecked: true, atom: x}})
	}
	return only(&atom{form: object, rank: rankObject, members: members})
}
