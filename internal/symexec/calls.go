package symexec

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// call dispatches the agent of a step, and returns its output.
func (x *executor) call(n *blueprint.Step) *symbolic.Value {
	var c Call
	recorded := x.Record && !x.unreached
	if recorded {
		c.Point, c.Made = x.here(), x.alive()
	}
	c.Fails, c.Answer = x.mayFail(x.Choice), x.answer(n)
	output := c.Answer
	if x.MaySkip[n] {
		c.Skips, c.Skipped = x.Choice(), x.NewSymbol(nil).Value()
		output = x.Choose(c.Skips, x.skipped(c.Skipped), output)
	}
	if recorded {
		x.Calls = append(x.Calls, new(c))
	}
	return output
}

// skipped returns what an agent that answers "skip" writes.
func (x *executor) skipped(value *symbolic.Value) *symbolic.Value {
	return x.With(x.With(nil, blueprint.SkipKey, x.Boolean(always)), "value", value)
}

// answer returns a new answer of a step's agent.
func (x *executor) answer(n *blueprint.Step) *symbolic.Value {
	agent := x.agents[n.Ref.String()]
	if n.Ref == nil || agent == nil || agent.Unknown("verdict") || agent.OutputSchema != nil && !agent.OutputSchema.Usable() {
		return x.Unreadable()
	}
	contract := agent.Verdict
	if contract != nil && (len(contract.Values) == 0 || contract.Unknown("channel", "values")) {
		return x.Unreadable()
	}
	if contract == nil {
		return x.NewSymbol(x.bodyType(agent)).Value()
	}
	t := x.answers[agent]
	if t == nil {
		t = x.contractType(agent)
		x.answers[agent] = t
	}
	if contract.Channel == blueprint.ChannelPart {
		x.Verdicts[t.At(blueprint.PartsKey, blueprint.VerdictKey).Type] = true
		return x.NewSymbol(t).Value()
	}
	x.Verdicts[t] = true
	bare := x.NewSymbol(t).Value()
	if !x.wrapped[t] {
		return bare
	}
	return x.Choose(x.Ambiguous(), x.NewSymbol(withParts(t, anyObject)).Value(), bare)
}

var anyString = types.Of(types.String)

func (x *executor) bodyType(agent *blueprint.Agent) *types.Type {
	t := agent.OutputSchema.Type()
	if x.Blueprint.SubmitFormatOf(agent) != blueprint.SubmitText || t != nil && t.Kinds == types.String {
		return t
	}
	// Text is all that arrives. It is the JSON of an object or a list, if the schema has those.
	values, all := t.Values()
	values = slices.DeleteFunc(values, func(v *syntax.Node) bool { return !v.Is(syntax.String) })
	if all && len(values) > 0 {
		return types.OneOf(values...)
	}
	return anyString
}

func (x *executor) contractType(agent *blueprint.Agent) *types.Type {
	values := make([]*syntax.Node, len(agent.Verdict.Values))
	for i, value := range agent.Verdict.Values {
		values[i] = types.StringValue(value.Text)
	}
	verdict := types.OneOf(values...)
	if agent.Verdict.Channel == blueprint.ChannelBody {
		return verdict
	}
	parts := types.Of(types.Object)
	parts.SetFields([]types.Field{{Name: blueprint.VerdictKey, Presence: types.Required, Type: verdict}})
	return withParts(x.bodyType(agent), parts)
}

// withParts is the type of an output that has named parts beside its body.
func withParts(body, parts *types.Type) *types.Type {
	t := types.Of(types.Object)
	t.Closed = true
	t.SetFields([]types.Field{
		{Name: blueprint.OutKey, Presence: types.Required, Type: body}, {Name: blueprint.PartsKey, Presence: types.Required, Type: parts},
	})
	return t
}

// noteWrapped sees whether a read takes a body verdict to have parts. Such an agent may submit some,
// and is then wrapped; but to allow that for every agent would make every gate look unsafe.
func (x *executor) noteWrapped(keys []string) {
	for depth, key := range keys {
		if key != blueprint.OutKey && key != blueprint.PartsKey {
			continue
		}
		holder := x.Lookup(x.Ctx, keys[:depth], x.Path)
		if !holder.May(symbolic.String) {
			continue
		}
		for _, a := range x.Alternatives(holder, x.Path) {
			if y := a.Symbol; y != nil && y.Role == symbolic.Whole && x.Verdicts[y.Type] && !x.wrapped[y.Type] {
				x.wrapped[y.Type], x.rewrapped = true, true
			}
		}
	}
}

// extern calls a function of the host. Asked the same again in one round or lane, it is unlikely to say otherwise.
func (x *executor) extern(e *blueprint.Extern) *symbolic.Value {
	c := &Call{Extern: e}
	for _, arg := range e.Args {
		c.args = append(c.args, x.eval(arg))
	}
	c.Point, c.Fails, c.Answer = x.here(), x.mayFail(x.Choice), x.NewSymbol(nil).Value()
	name := e.Ref.String()
	const mostRecalled = 32
	for earlier, i := x.latestExterns[name], 0; earlier != nil &&
		earlier.Frame == x.Frame && i < mostRecalled; earlier, i = earlier.previous, i+1 {
		if slices.EqualFunc(earlier.args, c.args, symbolic.Same) {
			c.Answer = x.Choose(x.Unlikely(), c.Answer, earlier.Answer)
			break
		}
	}
	if x.latestExterns == nil {
		x.latestExterns = map[string]*Call{}
	}
	if !x.unreached {
		c.previous, x.latestExterns[name], x.externs = x.latestExterns[name], c, append(x.externs, c)
	}
	return c.Answer
}

// Externs returns the calls of externs, in the order of a run.
func (x *Execution) Externs() []*Call { return x.externs }
