package changes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/report"
)

// The kinds of change.
const (
	blueprintRemoved = "blueprint-removed"
	gateRemoved      = "gate-removed"
	inputAdded       = "input-added"
	inputNarrowed    = "input-narrowed"
	rootRequired     = "root-required"
	engineRaised     = "engine-raised"
	fileMoved        = "file-moved"
	nameRemoved      = "name-removed"
	resultRemoved    = "result-removed"
	callsChanged     = "calls-changed"
	toolsChanged     = "tools-changed"
	modelChanged     = "model-changed"
	promptChanged    = "prompt-changed"
	verdictsChanged  = "verdicts-changed"
	runnerChanged    = "runner-changed"
	blueprintAdded   = "blueprint-added"
	stepAdded        = "step-added"
	stepRemoved      = "step-removed"
	flowChanged      = "flow-changed"
	settingChanged   = "setting-changed"
)

// Kinds lists the kinds of change in the order in which they are told: what was done to the flow comes before what follows from it.
var Kinds = []string{
	blueprintRemoved, gateRemoved, inputAdded, inputNarrowed, rootRequired, engineRaised, fileMoved,
	blueprintAdded, stepAdded, stepRemoved, flowChanged, callsChanged, resultRemoved, nameRemoved,
	toolsChanged, modelChanged, promptChanged, verdictsChanged, runnerChanged, settingChanged,
}

// FailOn is the kinds of change that fail. If it is nil, the breaking changes do.
type FailOn map[string]bool

// Add returns f with more kinds, which are separated by commas. The list may also have `any` and `none`.
func (f FailOn) Add(list string) (FailOn, error) {
	if f == nil {
		f = FailOn{}
	}
	words := FailOnWords()
	for word := range strings.SplitSeq(list, ",") {
		word = strings.TrimSpace(word)
		if slices.Contains(words, word) {
			f[word] = true
		} else if meant, ok := near.Suggest(word, words); ok {
			return nil, fmt.Errorf("no kind of change is named %q; did you mean %q?", word, meant)
		} else {
			return nil, fmt.Errorf("no kind of change is named %q; the choices are %s", word, strings.Join(words, ", "))
		}
	}
	return f, nil
}

// FailOnWords lists what FailOn.Add takes.
func FailOnWords() []string { return slices.Concat([]string{"any", "none"}, Kinds) }

func (f FailOn) fails(c report.Change) bool {
	if f == nil {
		return c.Breaking && !c.Meant
	}
	return (f["any"] || f[c.Kind]) && !c.Meant
}
