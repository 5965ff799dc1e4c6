package ide

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/types"
)

// notes says what else goes by the old name and is out of reach: launches, agents and golden files.
func (r *renamer) notes() []string {
	var notes []string
	for _, in := range r.readers {
		own := r.changes[0]
		own.group = slices.DeleteFunc(slices.Clone(own.group), func(h *hit) bool { return h.in != in })
		if len(own.group) == 0 {
			continue
		}
		keys := in.renamedKeys(own)
		inLane := slices.ContainsFunc(own.group, func(h *hit) bool { return h.access != nil && h.defines && h.access.Lane != nil })
		holds := in.places().Holding(append(in.renamedValues(own), keys...), inLane, &in.budget)
		notes = slices.Concat(notes, in.launchNotes(own, keys), r.agentNotes(in, own, keys, holds), in.externNotes(own, holds))
	}
	if c := r.changes[0]; len(notes) == 0 && c.group[0].isKey() && !slices.ContainsFunc(c.group, func(h *hit) bool { return h.defines }) {
		notes = append(notes, fmt.Sprintf("The flow does not write the key %s, so whatever gives it must now call it %s.",
			syntax.Quote(c.from), syntax.Quote(c.to)))
	}
	for _, in := range r.readers {
		for _, t := range in.tests {
			if t.Golden != nil && slices.ContainsFunc(r.changes[0].group, func(h *hit) bool { return h.in == in }) {
				notes = append(notes,
					fmt.Sprintf("Run `bpc test --update` to bring %s up to date.", filepath.Base(testfile.GoldenPath(t.File.Name))))
			}
		}
	}
	notes = firstOfEach(notes, strings.Clone)
	if len(notes) > mostListed {
		return append(notes[:mostListed], fmt.Sprintf("There are %d more such notes.", len(notes)-mostListed))
	}
	return notes
}

// renamedKeys returns the places whose last key is changed.
func (r *reader) renamedKeys(c change) (keys []symbols.Place) {
	for _, h := range c.group {
		if h.isKey() {
			keys = append(keys, r.originsOf(&h.occurrence)...)
		}
	}
	// A prompt may ask for a key of an input that is declared to be no object.
	return slices.DeleteFunc(firstOfEach(keys, symbols.Place.ID), func(key symbols.Place) bool {
		holder := r.declaredAt(key.Prefix(len(key.Keys) - 1))
		return len(holder) > 0 && !types.Union(holder...).May(types.Object) && !c.flowWrites()
	})
}

// renamedValues returns, for each place whose value is changed, a place just under it, so that it counts as holding the change.
func (r *reader) renamedValues(c change) (under []symbols.Place) {
	for _, h := range c.group {
		if h.kind == verdictKind || h.kind == valueKind {
			for _, at := range r.originsOf(&h.occurrence) {
				under = append(under, at.Child(symbols.Item))
			}
		}
	}
	return firstOfEach(under, symbols.Place.ID)
}

// newName words the new key or value.
func (c change) newName() string {
	if slices.ContainsFunc(c.group, func(h *hit) bool { return h.isKey() }) {
		return "the key " + syntax.Quote(c.to)
	}
	return "the value " + syntax.Quote(c.to)
}

// flowWrites reports whether a key is one that the flow itself writes.
func (c change) flowWrites() bool {
	return slices.ContainsFunc(c.group, func(h *hit) bool { return h.access != nil && h.defines })
}

func (r *reader) launchNotes(c change, keys []symbols.Place) []string {
	const note = "Whatever launches %s must now pass %s in place of %s."
	inputs, written := r.result.Flow.Inputs(), c.flowWrites()
	passed := declares(r.result.Blueprint.LaunchSchema, c)
	for _, key := range keys {
		old := blueprint.Path{Keys: key.Keys}
		read := key.Root == nil && slices.ContainsFunc(inputs, func(in dataflow.Input) bool {
			return !in.Written && (in.Path.HasPrefix(old) || old.HasPrefix(in.Path) && !written)
		})
		passed = passed || read
		if read && !slices.Contains(old.Keys, symbols.Item) {
			renamed := blueprint.Path{Keys: old.Keys[:len(old.Keys)-1]}.Child(c.to)
			return []string{fmt.Sprintf(note, r.name(), syntax.Quote(renamed.String()), syntax.Quote(old.String()))}
		}
	}
	if passed {
		return []string{fmt.Sprintf(note, r.name(), c.newName(), syntax.Quote(c.from))}
	}
	return nil
}

// declares reports whether a change reaches into a schema.
func declares(schema *blueprint.Schema, c change) bool {
	return schema.Usable() && slices.ContainsFunc(c.group, func(h *hit) bool {
		_, below := keysFrom(schema.Source(), h.node)
		return below
	})
}

// agentNotes tells of the agents that give or get what is renamed, since their code and their prose stay as they are.
func (r *renamer) agentNotes(in *reader, c change, keys []symbols.Place, holds func(symbols.Place) bool) (notes []string) {
	to, from := syntax.Quote(c.to), syntax.Quote(c.from)
	roots, written := map[*syntax.Node]bool{}, c.flowWrites()
	for _, h := range c.group {
		roots[h.place.Root] = roots[h.place.Root] || h.kind == verdictKind
	}
	for _, key := range keys {
		roots[key.Root] = !written
	}
	gets := map[*blueprint.Agent]bool{}
	for _, d := range in.symbols().Dispatches {
		gets[d.Agent] = gets[d.Agent] || holds(symbols.Place{Root: d.Src})
	}
	for _, a := range in.result.Blueprint.Agents {
		agent := "The agent " + syntax.Quote(a.Name.String())
		switch {
		case a.Verdict != nil && roots[a.Verdict.Src]:
			notes = append(notes, fmt.Sprintf("%s must now answer %s in place of %s.", agent, to, from)+r.stillSays(a, c))
		case roots[a.Src] || declares(a.OutputSchema, c):
			notes = append(notes, fmt.Sprintf("%s must now answer with %s in place of %s.", agent, c.newName(), from)+r.stillSays(a, c))
		case gets[a] && (len(keys) > 0 || r.stillSays(a, c) != ""):
			notes = append(notes, fmt.Sprintf(nowGiven, agent, c.newName(), from)+r.stillSays(a, c))
		}
	}
	return notes
}

// externNotes tells of the externs that are given what is renamed.
func (r *reader) externNotes(c change, holds func(symbols.Place) bool) (notes []string) {
	for _, a := range r.places().Accesses {
		if call := a.Src.Parent().Parent(); textAt(call, "op") == "call_extern" && holds(a.Place()) {
			notes = append(notes, fmt.Sprintf(nowGiven, "The extern "+syntax.Quote(textAt(call, "ref")), c.newName(), syntax.Quote(c.from)))
		}
	}
	return notes
}

const nowGiven = "%s is now given %s in place of %s."

// stillSays points at the first place where an agent's prompt keeps the old name as a word, if there is one.
func (r *renamer) stillSays(a *blueprint.Agent, c change) string {
	word, err := regexp.Compile(`(?:^|[^\pL\pN_])(` + regexp.QuoteMeta(c.from) + `)(?:$|[^\pL\pN_])`)
	prompt, renamed := promptOf(a), map[int]bool{}
	if err != nil || prompt == nil {
		return ""
	}
	for _, h := range c.group {
		if h.node == prompt {
			renamed[h.from] = true
		}
	}
	for _, match := range word.FindAllStringSubmatchIndex(prompt.Text, -1) {
		if !renamed[match[2]] {
			return fmt.Sprintf(" Its prompt still says %s, at %s.",
				syntax.Quote(c.from), where(syntax.Within(prompt, match[2], match[3]), r.file))
		}
	}
	return ""
}
