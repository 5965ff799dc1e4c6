package rules

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
)

// Levels are the layers that say what to do with each rule's findings: the
// caller's, then an agent's `lints`, then `metadata.lints`.
type Levels struct {
	caller   []layer
	agents   map[*blueprint.Agent]layer
	metadata layer
	// Pedantic switches on every pedantic rule, and FnIDsListed the one that reads the list.
	Pedantic, FnIDsListed bool
}

// A layer is one map of levels, with its category keys in lower case.
type layer map[string]blueprint.Level

// NewLevels returns the levels of b under the caller's layers, the strongest first.
func NewLevels(b *blueprint.Blueprint, caller []map[string]blueprint.Level) *Levels {
	l := &Levels{agents: map[*blueprint.Agent]layer{}, metadata: lintsLayer(b.Metadata.Lints)}
	for _, given := range caller {
		l.caller = append(l.caller, newLayer(given))
	}
	for _, a := range b.Agents {
		if len(a.Lints) > 0 {
			l.agents[a] = lintsLayer(a.Lints)
		}
	}
	return l
}

func lintsLayer(lints []blueprint.Lint) layer {
	given := make(map[string]blueprint.Level, len(lints))
	for _, lint := range lints {
		given[lint.Key] = lint.Level
	}
	return newLayer(given)
}

// newLayer lets the first in byte order stand for all spellings of a category, as the engine does.
func newLayer(given map[string]blueprint.Level) layer {
	l := make(layer, len(given))
	for _, key := range slices.Sorted(maps.Keys(given)) {
		level := given[key]
		if category, ok := CategoryOfKey(key); ok {
			key = "category:" + string(category)
		}
		l[key] = cmp.Or(l[key], level)
	}
	return l
}

// decide returns the level in the first layer with any key for r, or "".
func decide(r *Rule, layers ...layer) blueprint.Level {
	for _, l := range layers {
		if len(l) > 0 {
			if level := cmp.Or(l[r.Name], l["category:"+string(r.Category)], l["all"]); level != "" {
				return level
			}
		}
	}
	return ""
}

// written is the level that the Blueprint itself gives r, which is all that the engine sees.
func (l *Levels) written(r *Rule, about *blueprint.Agent) blueprint.Level {
	return decide(r, l.agents[about], l.metadata)
}

func (l *Levels) of(r *Rule, about *blueprint.Agent) blueprint.Level {
	return cmp.Or(decide(r, l.caller...), l.written(r, about))
}

// askedFor reports whether the first layer that has r's own name switches it on.
func (l *Levels) askedFor(r *Rule, about *blueprint.Agent) bool {
	var named blueprint.Level
	for _, given := range l.caller {
		named = cmp.Or(named, given[r.Name])
	}
	return cmp.Or(named, l.agents[about][r.Name], l.metadata[r.Name], blueprint.Allow) != blueprint.Allow
}

// switchedOn reports whether r, with that standing, is on by default or has been switched on.
func (l *Levels) switchedOn(r *Rule, standing Standing, about *blueprint.Agent) bool {
	switch standing {
	case OptIn, OptInInfo:
		return l.askedFor(r, about)
	case Pedantic:
		return l.Pedantic || l.FnIDsListed && r.Name == "unknown-fn-id" || l.askedFor(r, about)
	}
	return true
}

// runs is false for a pedantic rule that nothing switches on, whose work is then spared.
func (l *Levels) runs(r *Rule) bool {
	if r.Standing != Pedantic || l.switchedOn(r, Pedantic, nil) {
		return true
	}
	for a := range l.agents {
		if l.askedFor(r, a) {
			return true
		}
	}
	return false
}

// Severity returns how f is shown, or false if it is not.
func (l *Levels) Severity(f *Finding) (diag.Severity, bool) {
	r := Named(f.Rule)
	if f.Standing == Refused || f.Denied || r == nil {
		return diag.Error, true
	}
	level := l.of(r, f.Agent)
	if f.Standing == ServerRefused {
		level = cmp.Or(decide(r, l.caller...), blueprint.Deny)
	}
	switch {
	case level == blueprint.Allow, !l.switchedOn(r, f.Standing, f.Agent):
		return "", false
	case level == blueprint.Deny:
		return diag.Error, true
	case f.Standing == OptInInfo:
		return diag.Info, true
	}
	return diag.Warning, true
}
