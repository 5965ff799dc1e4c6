package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
)

// A Constant is a branch that can go only one way, or a loop that never runs,
// on any launch. Left out are those that are so by design: through values that
// the flow assigns, or as the last test of a chain over a verdict's values.
type Constant struct {
	Turn
	// Because is the enclosing branch or loop that has settled it, if one has.
	Because *Turn
}

// A decision is all that has been seen of the choice at one node.
type decision struct {
	node        blueprint.Node
	visits      []visit
	yes, no     bool
	sure, meant bool
	because     *Turn
	// most is the most rounds or lanes, or unknownWidth.
	most int
}

type visit struct {
	runs, taken cond
	within      *lane
}

const unknownWidth = -1

// decide notes that the node takes its turn in the runs of c.
func (a *analysis) decide(n blueprint.Node, c cond) *decision {
	if a.unreached {
		return new(decision)
	}
	d := a.decisions[n]
	if d == nil {
		d = &decision{node: n}
		a.decisions[n], a.decided = d, append(a.decided, d)
	}
	d.visits = append(d.visits, visit{a.runs, c, a.within})
	yes, no := a.meets(a.runs, c), a.meets(a.runs, c.not())
	d.yes, d.no = d.yes || yes, d.no || no
	_, isBranch := n.(*blueprint.Branch)
	_, isLoop := n.(*blueprint.Loop)
	if !a.launchKnown && yes != no && (isBranch || isLoop && no) {
		a.explainConstant(d)
	}
	return d
}

func (a *analysis) took(n blueprint.Node, run example) (taken, ok bool) {
	if d := a.decisions[n]; d != nil {
		for _, v := range slices.Backward(d.visits) {
			if a.holds(v.runs, run) {
				return a.holds(v.taken, run), true
			}
		}
	}
	return false, false
}

func (a *analysis) reach(n *blueprint.Loop, rounds int) {
	if d := a.decisions[n]; !a.unreached {
		d.most = max(d.most, rounds)
	}
}

func (d *decision) widen(items value) {
	for _, x := range items {
		lengths := value{{atom: x.atom}}
		if x.form == unknown && x.sym.from == rankArray && x.sym.length != nil {
			lengths = x.sym.length
		}
		for _, n := range lengths {
			switch {
			case d.most == unknownWidth:
			case n.form == unknown:
				d.most = unknownWidth
			case n.rank == rankArray:
				d.most = max(d.most, len(n.src.Children))
			case x.form == unknown:
				d.most = max(d.most, int(n.number))
			}
		}
	}
}

// explainConstant finds out whether a condition that goes one way here is meant to.
func (a *analysis) explainConstant(d *decision) {
	condition := blueprint.Input(d.node)
	if loop, ok := d.node.(*blueprint.Loop); ok && loop.Max == 0 {
		d.sure = d.sure || a.witness(a.runs) != never
		return
	}
	grounds := a.groundsOf(condition, a.ctx, a.runs)
	if grounds.assigned {
		a.pruned, d.meant = true, true
	}
	if d.meant || d.yes && d.no {
		return
	}
	d.meant = grounds.unsure || grounds.reads && a.pruned || grounds.handlesVerdict(d.yes)
	for t := a.way; t != nil && grounds.reads && !d.meant; t = t.outer {
		outer := a.groundsOf(blueprint.Input(t.Node), t.ctx, always)
		d.meant = outer.assigned
		if d.because == nil && slices.ContainsFunc(outer.paths, func(p blueprint.Path) bool {
			return slices.ContainsFunc(grounds.paths, p.Overlaps)
		}) {
			d.because = &t.Turn
		}
	}
	d.sure = d.sure || !d.meant && a.witness(a.runs) != never
}

// grounds are what a condition rests on.
type grounds struct {
	paths []blueprint.Path
	// unsure is set by a host's function, a fault, or a verdict read in the wrong channel.
	reads, assigned, unsure bool
	// verdicts are the values of contracts that can get here, and declared those that any run has.
	verdicts, declared, mentioned []string
}

func (a *analysis) groundsOf(condition blueprint.Expr, ctx value, runs cond) grounds {
	const mostPaths = 16
	var g grounds
	blueprint.WalkExpr(condition, func(e blueprint.Expr) bool {
		g.unsure = g.unsure || a.faultAt[e] != nil
		switch e := e.(type) {
		case *blueprint.Extern, *blueprint.BadExpr:
			g.unsure = true
		case *blueprint.Lit:
			for _, v := range append([]*blueprint.Value{e.Value}, e.Value.Children...) {
				if v.Kind != blueprint.ArrayValue {
					g.mentioned = append(g.mentioned, v.Text)
				}
			}
		case *blueprint.PathExpr:
			if g.reads = true; len(g.paths) < mostPaths {
				g.paths = append(g.paths, e.Path)
			}
			found, gaps := a.look(ctx, always, e.Path.Keys)
			for _, gap := range gaps {
				g.assigned = g.assigned || setsConstants(gap.holder)
			}
			for _, x := range found {
				g.assigned = g.assigned || setsConstants(x)
				g.unsure = g.unsure || x.verdict != noVerdict && x.form == object
				if x.verdict != noVerdict && x.form == constant && len(g.declared) < mostItems {
					if g.declared = append(g.declared, x.text); a.meets(x.when, runs) {
						g.verdicts = append(g.verdicts, x.text)
					}
				}
			}
		}
		return true
	})
	return g
}

func setsConstants(x alt) bool {
	switch x.by.(type) {
	case *blueprint.Assign, *blueprint.Fanout:
		return x.form != unknown
	}
	return false
}

// handlesVerdict reports whether the condition names every value that is left, or one that the engine refuses.
func (g *grounds) handlesVerdict(holds bool) bool {
	lacksAny := func(list, wanted []string) bool {
		return slices.ContainsFunc(wanted, func(text string) bool { return !slices.Contains(list, text) })
	}
	last := !lacksAny(g.mentioned, g.verdicts) && (holds || lacksAny(g.verdicts, g.declared))
	return len(g.declared) > 0 && (last || lacksAny(g.declared, g.mentioned))
}

func (a *analysis) constants() []Constant {
	var found []Constant
	for _, d := range a.decided {
		if _, isLoop := d.node.(*blueprint.Loop); d.sure && !d.meant && d.yes != d.no && (!isLoop || d.no) {
			found = append(found, Constant{Turn{d.node, d.yes}, d.because})
		}
	}
	return found
}
