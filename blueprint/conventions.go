package blueprint

import "slices"

// The keys of a step's output when its agent submits parts: {"out": …, "parts": {"verdict": …}}.
const (
	OutKey     = "out"
	PartsKey   = "parts"
	VerdictKey = "verdict"
)

// SkipKey marks the output of an agent that answers "skip": {"__mse_skip": true, "value": …}.
const SkipKey = "__mse_skip"

// VerdictSuffix leads from a step's `out` to a verdict on ChannelPart.
const VerdictSuffix = "." + PartsKey + "." + VerdictKey

// At returns where the verdict of a step lands, given the path that the step writes.
func (v *Verdict) At(out Path) Path {
	if v.Channel == ChannelPart {
		return out.Child(PartsKey, VerdictKey)
	}
	return out
}

// CutVerdict returns p without its VerdictSuffix, and whether it had one.
func (p Path) CutVerdict() (out Path, found bool) {
	n := len(p.Keys) - 2
	if n < 0 || !slices.Equal(p.Keys[n:], []string{PartsKey, VerdictKey}) {
		return p, false
	}
	return Path{Keys: p.Keys[:n], Ctx: p.Ctx}, true
}

// The keys of the envelope that a step's input may be: context for the step, and the input proper.
const (
	StepMetaKey = "$step_meta"
	InKey       = "$in"
)

// EveryStep stands for all steps in an audit's `steps`.
const EveryStep = "*"
