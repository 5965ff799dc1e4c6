package dataflow

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/types"
	"github.com/bpc/bpc/internal/witness"
)

// A Constant is a branch that can go only one way, or a loop that never runs,
// on any launch. Left out are those that are so by design: through values that
// the flow assigns, or as the last test of a chain over a verdict's values.
type Constant struct {
	Turn
	// Because is the enclosing branch or loop that has settled it, if one has.
	Because *Turn
	// Declared is the type that a schema gives a value which the condition reads, or nil. Lacks is a key that it looks for there in vain.
	Declared *types.Type
	Lacks    string
}

// oneWay returns the visits of each branch that always goes the same way, and each loop that never starts.
func (a *analysis) oneWay() (nodes [][]*symexec.Decision) {
	settled := func(d *symexec.Decision) bool {
		_, isBranch := d.Node.(*blueprint.Branch)
		_, isLoop := d.Node.(*blueprint.Loop)
		return d.Round == 0 && (d.Yes.Path == never && (isBranch || isLoop) || d.No.Path == never && isBranch)
	}
	index := map[blueprint.Node]int{}
	for _, d := range a.Decisions {
		if _, seen := index[d.Node]; !seen && settled(d) {
			index[d.Node], nodes = len(nodes), append(nodes, nil)
		}
	}
	for _, d := range a.Decisions {
		if i, ok := index[d.Node]; ok && d.Round == 0 {
			nodes[i] = append(nodes[i], d)
		}
	}
	return slices.DeleteFunc(nodes, func(visits []*symexec.Decision) bool {
		return slices.ContainsFunc(visits, func(d *symexec.Decision) bool {
			return !settled(d) || d.Yes.Path == never != (visits[0].Yes.Path == never)
		})
	})
}

func (a *analysis) constants() []Constant {
	var found []Constant
	var suspected map[blueprint.Expr]bool
	// pruned is set once a value that the flow assigns has ruled an arm out, and so all that the arm would have written.
	pruned := false
	for _, visits := range a.oneWay() {
		if suspected == nil {
			suspected = map[blueprint.Expr]bool{}
			for _, s := range a.suspects {
				suspected[s.Expr] = true
			}
		}
		c := Constant{Turn: Turn{visits[0].Node, visits[0].No.Path == never}}
		if loop, isLoop := c.Node.(*blueprint.Loop); !isLoop || loop.Max > 0 {
			g := a.groundsOf(visits, suspected)
			pruned = pruned || g.assigned
			if g.unsure || g.reads && pruned || g.isMeant(c.Taken) || a.isSettledByDesign(&c, visits[0], g) {
				continue
			}
			c.Declared, c.Lacks = g.declared, g.lacks
		}
		if slices.ContainsFunc(visits, a.isSurelyReached) {
			found = append(found, c)
		}
	}
	return found
}

func (a *analysis) isSurelyReached(d *symexec.Decision) bool {
	q := witness.Question{At: &d.Point, Goal: a.Surely(d.Path), Likely: true, Lenient: symexec.PastFailures | symexec.Concurrent}
	return a.Solve(q).Outcome == witness.SomeRun
}

// isSettledByDesign looks for the enclosing test that has settled a condition, and reports whether one rests on assigned values.
func (a *analysis) isSettledByDesign(c *Constant, d *symexec.Decision, g grounds) bool {
	for arm := d.Arm; arm != nil && g.reads; arm = arm.Outer() {
		if _, isLane := arm.Decision.Node.(*blueprint.Fanout); isLane {
			continue
		}
		outer := a.groundsOf([]*symexec.Decision{arm.Decision}, nil)
		if outer.assigned {
			return true
		}
		if c.Because == nil && slices.ContainsFunc(outer.paths,
			func(p blueprint.Path) bool { return slices.ContainsFunc(g.paths, p.Overlaps) }) {
			c.Because = &Turn{arm.Decision.Node, arm.IsTaken()}
		}
	}
	return false
}

// grounds are what a condition rests on.
type grounds struct {
	paths []blueprint.Path
	// unsure is set by a host's function, a suspect, or a verdict that is read in the wrong channel.
	reads, assigned, unsure bool
	// verdict is set if it reads a verdict, and items if it reads the known items of a fanout.
	verdict, items bool
	// listed are the values of the verdicts, enums and items that it reads, and left those that can get here.
	listed, left map[string]bool
	// mentioned are its literals.
	mentioned []string
	declared  *types.Type
	lacks     string
}

func (a *analysis) groundsOf(visits []*symexec.Decision, suspected map[blueprint.Expr]bool) grounds {
	const mostPaths = 16
	g := grounds{listed: map[string]bool{}, left: map[string]bool{}}
	blueprint.WalkExpr(blueprint.Input(visits[0].Node), func(e blueprint.Expr) bool {
		g.unsure = g.unsure || suspected[e]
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
			g.reads = true
			if len(g.paths) < mostPaths {
				g.paths = append(g.paths, e.Path)
			}
			for _, d := range visits {
				a.addGrounds(&g, d, e.Path.Keys)
			}
		}
		return true
	})
	return g
}

func (a *analysis) addGrounds(g *grounds, d *symexec.Decision, keys []string) {
	a.Refuel(max(fuelPerQuestion/16-a.Fuel(), 0))
	found := a.Lookup(d.Ctx, keys, always)
	// Where the path is missing, what counts is the value that lacks it.
	lacks := ""
	for depth := len(keys); depth > 1 && !found.May(symbolic.AnyValue); depth-- {
		found, lacks = a.Lookup(d.Ctx, keys[:depth-1], always), keys[depth-1]
	}
	if !found.May(symbolic.AnyValue) && len(keys) > 0 && a.places.at(keys).written().writers == nil {
		g.declared, g.lacks = a.Blueprint.LaunchSchema.Type(), keys[0]
	}
	for _, alt := range a.Alternatives(found, always) {
		if !alt.Value.May(symbolic.AnyValue) {
			continue
		}
		if t := a.declaredType(alt); t != nil && t.Src != nil && g.declared == nil {
			g.declared, g.lacks = t, lacks
		}
		_, byLane := alt.By.(*blueprint.Fanout)
		_, byAssignment := alt.By.(*blueprint.Assign)
		switch y := alt.Symbol; {
		case y != nil && y.Type != nil && a.Verdicts[y.Type.At(blueprint.PartsKey, blueprint.VerdictKey).Type]:
			g.unsure = true
		case y != nil && y.Type != nil && y.Type.Enum != nil:
			g.verdict = g.verdict || a.Verdicts[y.Type]
		case y != nil:
			continue
		case byLane:
			g.items = true
		default:
			// With no writer, it is a default that the launch cannot replace.
			g.assigned = g.assigned || byAssignment || alt.By == nil && alt.Constant() != nil
			continue
		}
		for _, v := range valuesOf(alt) {
			g.listed[v.Text] = true
			if alt.Constant() != nil && a.Meets(d.Path, alt.When) {
				g.left[v.Text] = true
			}
		}
	}
}

// isMeant reports whether a constant condition on listed values is there by design, or is reported by another rule.
func (g *grounds) isMeant(holds bool) bool {
	unlisted := slices.ContainsFunc(g.mentioned, func(text string) bool { return !g.listed[text] })
	switch {
	case g.items:
		return !unlisted
	case len(g.listed) == 0:
		return false
	case unlisted:
		return g.verdict // the engine refuses that
	}
	// The last test of a chain names every value that is left.
	mentioned := make(map[string]bool, len(g.mentioned))
	for _, text := range g.mentioned {
		mentioned[text] = true
	}
	for text := range g.left {
		if !mentioned[text] {
			return false
		}
	}
	return holds || len(g.left) < len(g.listed)
}
