package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// The advice for a verdict that nothing tests depends on where its step stands. The
// plain advice, to gate the stage, is itself a mistake for a lane or a retry's fixer.

// A flowIndex says where the steps of a flow stand.
type flowIndex struct {
	places map[blueprint.Node]place
	// firstStep is by agent.
	firstStep map[string]*blueprint.Step
	// readers have the first step after each fanout whose input is that fanout's result.
	readers map[*blueprint.Fanout]*blueprint.Step
	// haltOn has the verdicts on which each gate halts, quoted.
	haltOn    map[*syntax.Stage][]string
	simulator *simulate.Simulator
}

// A place is the node that holds another, and which of its children that is.
type place struct {
	parent blueprint.Node
	index  int
	// lane is the outermost fanout around it, or nil.
	lane *blueprint.Fanout
}

func childrenOf(n blueprint.Node) []blueprint.Node {
	switch n := n.(type) {
	case *blueprint.Seq:
		return n.Children
	case *blueprint.Branch:
		return []blueprint.Node{n.Then, n.Else}
	case *blueprint.Loop:
		return []blueprint.Node{n.Body}
	case *blueprint.Fanout:
		return []blueprint.Node{n.Body}
	case *blueprint.Try:
		return []blueprint.Node{n.Body, n.Catch}
	}
	return nil
}

func (p *Pass) flowIndex() *flowIndex {
	if p.verdicts.index != nil {
		return p.verdicts.index
	}
	x := &flowIndex{
		places: map[blueprint.Node]place{}, firstStep: map[string]*blueprint.Step{}, readers: map[*blueprint.Fanout]*blueprint.Step{},
		haltOn: map[*syntax.Stage][]string{}, simulator: simulate.New(p.Blueprint),
	}
	for _, c := range p.verdicts.comparisons {
		if maker := syntax.ConditionMaker(c.path.Src); maker.Is(syntax.OptionGate) && len(c.literals) == 1 {
			x.haltOn[maker.Stage] = append(x.haltOn[maker.Stage], syntax.Quote(verdictText(c.literals[0])))
		}
	}
	byOut := map[string]*blueprint.Fanout{}
	blueprint.Walk(p.Blueprint.Flow, func(n blueprint.Node) bool {
		fanout, _ := n.(*blueprint.Fanout)
		if fanout != nil {
			byOut[phrase.Expr(fanout.Out)] = fanout
		}
		for i, child := range childrenOf(n) {
			x.places[child] = place{n, i, cmp.Or(x.places[n].lane, fanout)}
		}
		if step, ok := n.(*blueprint.Step); ok && step.Ref != nil {
			x.firstStep[step.Ref.Text] = cmp.Or(x.firstStep[step.Ref.Text], step)
			if read := byOut[phrase.Expr(step.In)]; read != nil && read != x.places[n].lane {
				x.readers[read] = cmp.Or(x.readers[read], step)
			}
		}
		return true
	})
	p.verdicts.index = x
	return x
}

// adviseNeverRead says how to act on a verdict that no condition tests.
func (p *Pass) adviseNeverRead(f *Finding, c *verdictContract, denied bool) {
	x := p.flowIndex()
	step := x.firstStep[c.agent.Name.Text]
	f.Helped("compare it with %s in a branch or a loop, or remove `verdict`", syntax.QuoteList(c.values, "or"))
	if step == nil {
		return
	}
	keep := "keep `verdict`, and allow this rule in the `lints` of " + agentCalled(c.agent)
	if denied {
		keep = "remove `verdict`"
	}
	maker, fanout := syntax.MakerOf(step.Src), x.places[step].lane
	switch {
	case fanout != nil:
		x.adviseLane(f, c, fanout, keep)
	case maker == nil:
	case maker.Stage.Fixes != nil:
		f.Helped("it is the fixer of a retry, which tests only the verdict of stage %s: %s", syntax.Quote(maker.Stage.Fixes.ID), keep)
	case c.Channel == blueprint.ChannelBody:
		f.Helped("to halt on it, change the channel to `part`, which a gate reads, and give %s a `halt_on`; or remove `verdict`", maker)
	default:
		f.Helped("to halt on it, give %s a `halt_on` with the verdicts that should stop the run; or remove `verdict`", maker)
	}
}

func (x *flowIndex) adviseLane(f *Finding, c *verdictContract, fanout *blueprint.Fanout, keep string) {
	reader := x.readers[fanout]
	if reader == nil {
		f.Helped("it runs in a lane, and a condition after the fanout cannot see a lane's verdict: "+
			"hand `%s` to an agent that judges all lanes and test that one's verdict, or remove `verdict`", phrase.Expr(fanout.Out))
		return
	}
	f.Message = fmt.Sprintf("no condition tests the verdict of %s, which is only passed on to agent %s",
		agentCalled(c.agent), syntax.Quote(reader.Ref.Text))
	f.Relate(reader.Ref.Src, "this agent reads the verdicts of the lanes")
	f.Helped("if agent %s is to judge the lanes, %s", syntax.Quote(reader.Ref.Text), keep)
}

// approvals are the verdicts that usually let a flow go on.
var approvals = []string{
	"pass", "passed", "ok", "approve", "approved", "accept", "accepted", "lgtm", "green", "success", "done", "yes", "true",
}

func isApproval(value *blueprint.String) bool {
	return slices.Contains(approvals, strings.ToLower(value.Text))
}

// leftToElse picks the one of some untested verdicts that `else` was written for.
func leftToElse(left []*blueprint.String) *blueprint.String {
	return left[max(0, slices.IndexFunc(left, isApproval))]
}

// adviseUnhandled says what follows an untested verdict, and how to act on it. The verdict usual is left to `else`.
func (p *Pass) adviseUnhandled(f *Finding, c *verdictContract, value, usual *blueprint.String, denied bool) {
	if value == usual {
		f.Helped("every verdict needs a test here, even one that `else` would handle: compare it in a branch or a loop")
		return
	}
	x := p.flowIndex()
	step := x.firstStep[c.agent.Name.Text]
	if next := x.stepAfter(step, c.Verdict, value.Text); next != nil {
		f.Message += fmt.Sprintf(", so %s still runs after it", phrase.Step(next))
		f.Relate(next.Ref.Src, "this runs after %s, as it does after %s", syntax.Quote(value.Text), syntax.Quote(usual.Text))
	} else if !denied {
		f.Message += ", so it is treated like " + syntax.Quote(usual.Text)
	}
	f.Helped("if it should go another way, compare it in a branch or a loop")
	if step == nil {
		return
	}
	// The pipeline's `halt_on` serves other gates too, whose agents may not have this verdict.
	if maker := syntax.MakerOf(step.Src); maker.Is(syntax.OptionNone) && maker.Stage.Gated {
		halts := append(slices.Clip(x.haltOn[maker.Stage]), syntax.Quote(value.Text))
		f.Helped("to halt on it, give %s its own `halt_on = { %s }`", maker, strings.Join(halts, ", "))
	}
}

// stepAfter returns the step that certainly comes next when a step gives a verdict, or nil.
func (x *flowIndex) stepAfter(step *blueprint.Step, declared *blueprint.Verdict, verdict string) *blueprint.Step {
	if step == nil {
		return nil
	}
	out, ok := step.Out.(*blueprint.PathExpr)
	if !ok {
		return nil
	}
	known := types.StringValue(verdict)
	for _, key := range slices.Backward(declared.At(out.Path).Keys) {
		known.Key = key
		known = &syntax.Node{Kind: syntax.Object, Children: []*syntax.Node{known}}
	}
	const nearby = 100
	ctx, n := simulate.ValueOf(known), x.following(step)
	for range nearby {
		switch at := n.(type) {
		case *blueprint.Step:
			if at.Ref == nil {
				return nil
			}
			return at
		case *blueprint.Seq:
			n = x.following(at)
			if len(at.Children) > 0 {
				n = at.Children[0]
			}
		case *blueprint.Try:
			n = at.Body
		case *blueprint.Assign:
			if target, ok := at.At.(*blueprint.PathExpr); !ok || target.Path.Overlaps(out.Path) {
				return nil
			}
			n = x.following(at)
		case *blueprint.Branch:
			n = x.taken(at.Cond, ctx, out.Path, at.Then, at.Else)
		case *blueprint.Loop:
			cond := at.Cond
			if retry, ok := cond.(*blueprint.Logic); ok && len(retry.Args) == 2 && syntax.MakerOf(at.Src).Is(syntax.OptionRetry) {
				cond = retry.Args[1] // the test of the verdict, without that of the counter
			}
			n = x.taken(cond, ctx, out.Path, nil, x.following(at))
		default:
			return nil
		}
	}
	return nil
}

// taken returns the node that a condition leads to, or nil if it depends on more than what is under out.
func (x *flowIndex) taken(cond blueprint.Expr, ctx *simulate.Value, out blueprint.Path, then, otherwise blueprint.Node) blueprint.Node {
	decided := true
	blueprint.WalkExpr(cond, func(e blueprint.Expr) bool {
		if read, ok := e.(*blueprint.PathExpr); ok {
			decided = decided && read.Path.HasPrefix(out) && ctx.Get(read.Path.Keys...) != nil &&
				ctx.Get(read.Path.Keys...).Kind == syntax.String
		}
		return decided
	})
	value, failure := x.simulator.Eval(cond, ctx)
	switch {
	case !decided || failure != nil || value.Kind != syntax.Bool:
		return nil
	case value.Text == "true":
		return then
	}
	return otherwise
}

// following returns the node that runs when n has ended well, or nil at the end of the flow, a round or a lane.
func (x *flowIndex) following(n blueprint.Node) blueprint.Node {
	for {
		at := x.places[n]
		switch parent := at.parent.(type) {
		case *blueprint.Seq:
			if at.index+1 < len(parent.Children) {
				return parent.Children[at.index+1]
			}
		case *blueprint.Branch, *blueprint.Try:
		default:
			return nil
		}
		n = at.parent
	}
}
