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
		notes = slices.Concat(notes, in.launchNotes(own, keys), r.agentNotes(in, own, keys))
		for _, t := range in.tests {
			if t.Golden != nil {
				notes = append(notes, fmt.Sprintf("Run `bpc test --update` to bring %s up to date.", filepath.Base(testfile.GoldenPath(t.File.Name))))
			}
		}
	}
	if notes = firstOfEach(notes, strings.Clone); len(notes) > mostListed {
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
	return firstOfEach(keys, symbols.Place.ID)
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
		if passed = passed || read; read && !slices.Contains(old.Keys, symbols.Item) {
			renamed := blueprint.Path{Keys: old.Keys[:len(old.Keys)-1]}.Child(c.to)
			return []string{fmt.Sprintf(note, r.name(), syntax.Quote(renamed.String()), syntax.Quote(old.String()))}
		}
	}
	if passed {
		return []string{fmt.Sprintf(note, r.name(), "the key "+syntax.Quote(c.to), syntax.Quote(c.from))}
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
func (r *renamer) agentNotes(in *reader, c change, keys []symbols.Place) (notes []string) {
	to, from := syntax.Quote(c.to), syntax.Quote(c.from)
	roots, written := map[*syntax.Node]bool{}, c.flowWrites()
	for _, h := range c.group {
		roots[h.place.Root] = roots[h.place.Root] || h.kind == verdictKind
	}
	for _, key := range keys {
		roots[key.Root] = !written
	}
	gets := in.receivers(keys)
	for _, a := range in.result.Blueprint.Agents {
		agent := "The agent " + syntax.Quote(a.Name.String())
		switch {
		case a.Verdict != nil && roots[a.Verdict.Src]:
			notes = append(notes, fmt.Sprintf("%s must now answer %s in place of %s.", agent, to, from)+r.stillSays(a, c))
		case roots[a.Src] || declares(a.OutputSchema, c):
			notes = append(notes, fmt.Sprintf("%s must now answer with the key %s in place of %s.", agent, to, from)+r.stillSays(a, c))
		case gets[a]:
			notes = append(notes, fmt.Sprintf("%s is now given the key %s in place of %s.", agent, to, from)+r.stillSays(a, c))
		}
	}
	return notes
}

// receivers returns the agents whose input may hold one of some keys.
func (r *reader) receivers(keys []symbols.Place) map[*blueprint.Agent]bool {
	holders := map[symbols.ID]bool{}
	for _, key := range keys {
		for n := range key.Keys {
			holders[key.Prefix(n).ID()] = true
		}
	}
	gets := map[*blueprint.Agent]bool{}
	for _, d := range r.symbols().Dispatches {
		if len(holders) > 0 && d.Agent != nil && !gets[d.Agent] {
			origins := r.places().Origins(symbols.Place{Root: d.Src}, false, &r.budget)
			gets[d.Agent] = slices.ContainsFunc(origins, func(at symbols.Place) bool { return holders[at.ID()] })
		}
	}
	return gets
}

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
			return fmt.Sprintf(" Its prompt still says %s, at %s.", syntax.Quote(c.from), where(syntax.Within(prompt, match[2], match[3]), r.file))
		}
	}
	return ""
}
