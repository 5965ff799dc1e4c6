package dataflow

import (
	"strconv"
	"strings"

	"github.com/bpc/bpc/blueprint"
)

// answer is what a step's agent may give.
func (a *analysis) answer(n *blueprint.Step, c choice) value {
	agent := a.agents[n.Ref.String()]
	switch {
	case n.Ref == nil || agent == nil || agent.Unknown("verdict"):
		return only(anything(vague))
	case agent.Verdict == nil:
		return only(anything(c))
	}
	contract := agent.Verdict
	if len(contract.Values) == 0 || contract.Unknown("channel", "values") {
		return only(anything(vague))
	}
	channel := inPart
	if contract.Channel == blueprint.ChannelBody {
		channel = inBody
	}
	verdict := a.oneOf(len(contract.Values), c, func(i int) value {
		text := contract.Values[i].Text
		x := stringAtom(text)
		x.verdict = channel
		if parsed := asJSON(text); parsed != nil {
			return a.either(a.choose(vague), only(parsed), only(x))
		}
		return only(x)
	})
	if channel == inBody {
		return verdict
	}
	parts := &atom{form: object, rank: rankObject, sym: unknownOf(c, rankObject, rankEnd).sym, members: a.with(0, a.key("verdict"), verdict)}
	members := a.with(a.with(0, a.key("out"), only(anything(c))), a.key("parts"), only(parts))
	return only(&atom{form: object, rank: rankObject, verdict: channel, members: members})
}

// asJSON returns the other value that a verdict's text may arrive as, or nil.
func asJSON(text string) *atom {
	switch {
	case text == "":
		return nil
	case text == "true":
		return trueAtom
	case text == "false":
		return falseAtom
	case text == "null":
		return nullAtom
	case text[0] == '{' || text[0] == '[':
		return anything(vague)
	case strings.IndexByte("-0123456789", text[0]) >= 0:
		if n, err := strconv.ParseFloat(text, 64); err == nil {
			return numberAtom(n)
		}
	}
	return nil
}

// oneOf is any of count values, which must be at least one.
// Each but the first has a variable, and they are made in a row: the last that is true picks its value.
func (a *analysis) oneOf(count int, c choice, nth func(int) value) value {
	if count > mostAlternatives {
		return only(anything(vague))
	}
	first := len(a.plain)
	for range count - 1 {
		a.choose(c)
	}
	v := nth(0)
	for i := 1; i < count; i++ {
		v = a.either(a.plain[first+i-1], nth(i), v)
	}
	return v
}
