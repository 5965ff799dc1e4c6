package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// A comparison is a test of a path against literals in a condition, as the engine's compiler finds them.
type comparison struct {
	path *blueprint.PathExpr
	// printed is the path's normal form, by which the engine matches it with a step's out.
	printed  string
	literals []*syntax.Node
	// inList is set for `in`, and unread when the other side could not be read.
	inList, unread bool
	// noList is set for an `in` whose literal is no list: the engine passes over it, and the run fails there.
	noList bool

	// writer is the step whose output the engine takes the path for, on channel; or nil.
	writer  *symbols.Dispatch
	channel blueprint.Channel
	// contract is that of the writer's agent, or nil.
	contract *verdictContract
}

// A verdictContract is an agent's verdict, and what the flow does with it.
type verdictContract struct {
	*blueprint.Verdict
	agent *blueprint.Agent
	// values are the declared ones, each once, and handled says of each whether it is compared.
	values  []string
	handled map[string]bool
	near    *near.Index
	// excused is set when an error elsewhere may be why a value is not handled, and doubted when a warning may be.
	excused, doubted bool
	// hiddenBy is a later step with the same out, which the engine takes the conditions to be about.
	hiddenBy *symbols.Dispatch
	// nearMiss is a comparison that looks for one of the values elsewhere in the agent's output.
	nearMiss *comparison
}

// verdictUses are the contracts and the comparisons of one Blueprint.
type verdictUses struct {
	contracts   []*verdictContract
	comparisons []comparison
	// skipped holds the strings of every skip list.
	skipped map[string]bool
	// lostTests are the conditions, and the sides of them, that could not be read.
	lostTests loss
	// emptyGate is set when a pipeline's gate has no verdict to test for.
	emptyGate bool
	// index is built when the advice on a verdict first needs it.
	index *flowIndex
}

func (p *Pass) findVerdictUses() {
	v := &p.verdicts
	v.comparisons = make([]comparison, 0, len(p.conds))
	for _, cond := range p.conds {
		blueprint.WalkExpr(cond, v.noteTest)
	}
	v.skipped = map[string]bool{}
	for _, literal := range v.partLiterals(true) {
		v.skipped[literal.Text] = true
	}
	byAgent := map[*blueprint.Agent]*verdictContract{}
	gateLost := v.emptyGate || p.readerRaised(dslHaltWithoutGate, dslGateOnFanout, dslNilHole, dslLuaOperator, dslUnknownKey)
	for _, a := range p.Blueprint.Agents {
		if a.Verdict != nil && a.Name != nil && p.agents.Get(a.Name.Text) == a {
			byAgent[a] = newContract(a)
			byAgent[a].doubted = gateLost
			v.contracts = append(v.contracts, byAgent[a])
		}
	}
	if len(v.contracts) > 0 && len(v.comparisons) > 0 {
		p.matchComparisons(byAgent)
	}
	p.excuseLost(byAgent)
}

// excuseLost marks the contracts whose step or whose test may be in a part that could not be read.
func (p *Pass) excuseLost(byAgent map[*blueprint.Agent]*verdictContract) {
	v := &p.verdicts
	for _, c := range v.contracts {
		c.excused = c.excused || p.lostNodes.mayName(c.agent.Name.Text) || v.lostTests.total
	}
	for _, d := range p.dispatches {
		if c := byAgent[d.Agent]; c != nil && (p.lostNodes.mayTest(d.Out) || v.lostTests.mayTest(d.Out)) {
			c.excused = true
		}
	}
}

func newContract(a *blueprint.Agent) *verdictContract {
	c := &verdictContract{Verdict: a.Verdict, agent: a, handled: make(map[string]bool, len(a.Verdict.Values))}
	for _, value := range a.Verdict.Values {
		if !c.declares(value.Text) {
			c.handled[value.Text] = false
			c.values = append(c.values, value.Text)
		}
	}
	c.near, c.excused = near.NewIndex(c.values), c.Unknown("channel", "values")
	return c
}

func (c *verdictContract) declares(value string) bool {
	_, ok := c.handled[value]
	return ok
}

// noteTest records e if it is a comparison, and reports whether the engine looks for more inside it.
func (v *verdictUses) noteTest(e blueprint.Expr) bool {
	switch e := e.(type) {
	case *blueprint.Logic:
		v.emptyGate = v.emptyGate || len(e.Args) == 0 && syntax.ConditionMaker(e.Src) != nil
		return true
	case *blueprint.Unary:
		return e.Op == blueprint.OpNot
	case *blueprint.BadExpr:
		v.lostTests.addTest(e)
	case *blueprint.Binary:
		switch e.Op {
		case blueprint.OpIn:
			v.noteComparison(e.LHS, e.RHS, true)
		case blueprint.OpEq, blueprint.OpNe:
			v.noteComparison(e.LHS, e.RHS, false)
			v.noteComparison(e.RHS, e.LHS, false)
		}
	}
	return false
}

func (v *verdictUses) noteComparison(subject, other blueprint.Expr, inList bool) {
	lit, isLit := other.(*blueprint.Lit)
	_, unread := other.(*blueprint.BadExpr)
	if !unread && !isLit {
		return
	}
	switch subject := subject.(type) {
	case *blueprint.BadExpr:
		v.lostTests.addTest(subject)
	case *blueprint.PathExpr:
		c := comparison{path: subject, printed: subject.Path.String(), inList: inList, unread: unread}
		switch {
		case unread:
		case !inList:
			c.literals = []*syntax.Node{lit.Value}
		case lit.Value.Kind == syntax.Array:
			c.literals = lit.Value.Children
		default:
			c.noList = true
		}
		v.comparisons = append(v.comparisons, c)
	}
}

func (p *Pass) matchComparisons(byAgent map[*blueprint.Agent]*verdictContract) {
	writers := make(map[string]*symbols.Dispatch, len(p.dispatches))
	for i := range p.dispatches {
		d := &p.dispatches[i]
		c := byAgent[d.Agent]
		if d.Agent == nil && d.Ref != nil {
			if meant := byAgent[p.agents.Get(p.agents.suggest(d.Ref.Text))]; meant != nil {
				meant.excused, meant.doubted = meant.excused || p.strictRefs(), true
			}
		}
		out, ok := d.Out.(*blueprint.PathExpr)
		if c != nil {
			_, unread := d.Out.(*blueprint.BadExpr)
			c.excused, c.doubted = c.excused || unread, c.doubted || !ok || out.Path.Ctx
		}
		if !ok {
			continue
		}
		printed := out.Path.String()
		if earlier := writers[printed]; earlier != nil && earlier.Agent != d.Agent && byAgent[earlier.Agent] != nil {
			byAgent[earlier.Agent].hiddenBy = d
		}
		writers[printed] = d
	}
	for i := range p.verdicts.comparisons {
		c := &p.verdicts.comparisons[i]
		out := c.printed
		c.channel = blueprint.ChannelBody
		if writers[out] == nil {
			out, c.channel = strings.TrimSuffix(out, blueprint.VerdictSuffix), blueprint.ChannelPart
		}
		c.writer = writers[out]
		if c.writer != nil {
			c.contract = byAgent[c.writer.Agent]
			if c.contract != nil {
				c.handle()
			}
		} else {
			c.noteNearMiss(writers, byAgent)
		}
	}
	p.doubtMisread()
}

// noteNearMiss looks as far up the path as a verdict can lie below a step's out.
func (c *comparison) noteNearMiss(writers map[string]*symbols.Dispatch, byAgent map[*blueprint.Agent]*verdictContract) {
	keys := c.path.Path.Keys
	for n := len(keys); n >= max(0, len(keys)-2); n-- {
		d := writers[blueprint.Path{Keys: keys[:n]}.String()]
		if d == nil {
			continue
		}
		meant := byAgent[d.Agent]
		if meant != nil && slices.ContainsFunc(c.literals, func(n *syntax.Node) bool { return meant.declares(verdictText(n)) }) {
			meant.nearMiss = c
		}
	}
}

// doubtMisread marks the contracts whose values are compared with a path that data flow finds wrong.
func (p *Pass) doubtMisread() {
	meant := map[string]bool{}
	for _, c := range p.verdicts.comparisons {
		if c.writer == nil && p.faultAt(c.path) != nil {
			for _, literal := range c.literals {
				meant[verdictText(literal)] = true
			}
		}
	}
	for _, c := range p.verdicts.contracts {
		c.doubted = c.doubted || slices.ContainsFunc(c.values, func(value string) bool { return meant[value] })
	}
}

func (c *comparison) handle() {
	if c.noList {
		c.contract.doubted = true
		return
	}
	if c.unread || c.channel != c.contract.Channel {
		c.contract.excused = true
		return
	}
	for _, literal := range c.literals {
		if value := verdictText(literal); c.contract.declares(value) {
			c.contract.handled[value] = true
		} else {
			c.contract.excused = true
		}
	}
}

// verdictText is a literal as the engine compares it with a contract: a string
// as it is, and anything else as JSON with its keys in order and its numbers respelt.
func verdictText(n *syntax.Node) string {
	if n.Kind == syntax.String {
		return n.Text
	}
	n = syntax.Clone(n)
	syntax.Walk(n, func(n *syntax.Node) bool {
		if n.Kind == syntax.Object {
			slices.SortFunc(n.Children, func(a, b *syntax.Node) int { return strings.Compare(a.Key, b.Key) })
		} else if n.Kind == syntax.Number && !isEngineInteger(n.Text) {
			n.Text = syntax.FloatText(syntax.Float(n))
		}
		return true
	})
	return syntax.Compact(n)
}

// isEngineInteger reports whether the engine keeps a number whole: it reads `-0`, and what is past 64 bits, as a float.
func isEngineInteger(number string) bool {
	if strings.HasPrefix(number, "-") {
		n, err := strconv.ParseInt(number, 10, 64)
		return err == nil && n != 0
	}
	_, err := strconv.ParseUint(number, 10, 64)
	return err == nil
}
