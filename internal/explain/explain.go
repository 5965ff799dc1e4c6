// Package explain answers `bpc explain`. But for the guide it has no words of its own: pages are
// made of the descriptions in the rules, the schemas and the table of builders, which hover shows too.
package explain

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// A Topic is the JSON of `bpc explain`.
type Topic struct {
	Name string `json:"name"`
	// Kind is "rule", "node", "op", "key", "value", "builder" or "guide". Of a word with several meanings, it is the first's.
	Kind string `json:"kind"`
	// Category and Level are a rule's.
	Category rules.Category `json:"category,omitempty"`
	Level    string         `json:"level,omitempty"`
	Summary  string         `json:"summary"`
	// Page is Markdown.
	Page string `json:"page"`
}

// The topics that are not looked up.
const (
	Guide = "guide"
	Index = "topics"
)

//go:embed guide.md
var guide string

// A meaning is one thing that some words stand for.
type meaning struct {
	kind string
	// name is in full, as in `loop.max`. What follows any dot in it names the meaning too.
	name    string
	summary string
	// lead follows the name on its line, and details are Markdown below the summary.
	lead, details string
}

// meanings has nodes and ops first, since they are what a bare word most often means.
var meanings = sync.OnceValue(func() []meaning { return slices.Concat(formatMeanings(), builderMeanings()) })

// words lists the full name, and then each shorter one.
func (m meaning) words() []string {
	words := []string{m.name}
	for i, r := range m.name {
		if r == '.' || r == ':' {
			words = append(words, m.name[i+1:])
		}
	}
	return words
}

// Rule returns the topic of a rule.
func Rule(r *rules.Rule) *Topic {
	return &Topic{r.Name, "rule", r.Category, r.Standing.Level(), r.Summary, rules.Page(r)}
}

// Find returns the topic of a name. A word with several meanings gets one page with them all.
func Find(name string) (*Topic, error) {
	if r := rules.Named(name); r != nil {
		return Rule(r), nil
	}
	switch name {
	case Guide:
		return &Topic{Name: name, Kind: "guide", Summary: "How to write a Blueprint, and the traps.", Page: guide}, nil
	case Index:
		return &Topic{Name: name, Kind: "guide", Summary: "What can be explained.", Page: index()}, nil
	}
	word := moduleNames.Replace(name)
	found := slices.DeleteFunc(slices.Clone(meanings()), func(m meaning) bool { return !slices.Contains(m.words(), word) })
	if len(found) > 0 {
		return &Topic{Name: name, Kind: found[0].kind, Summary: found[0].summary, Page: page(name, found)}, nil
	}
	if meant, ok := near.Suggest(word, Names()); ok {
		return nil, fmt.Errorf("no topic is named %s; did you mean %q?", syntax.Quote(name), meant)
	}
	return nil, fmt.Errorf("no topic is named %s; the topic %q lists them", syntax.Quote(name), Index)
}

// page has a section for each meaning. Those that differ only in their names, as the `lhs` of each op does, share one.
func page(name string, found []meaning) string {
	var sections []meaning
	names := map[meaning][]string{}
	for _, m := range found {
		text := m
		text.name = ""
		if names[text] == nil {
			sections = append(sections, text)
		}
		names[text] = append(names[text], "`"+m.name+"`")
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n", name)
	for _, m := range sections {
		fmt.Fprintf(&out, "\n## %s: %s\n\n%s\n", strings.Join(names[m], ", "), m.lead, m.summary)
		if m.details != "" {
			out.WriteString("\n" + m.details)
		}
	}
	return out.String()
}

// Names lists every name that Find takes, but for a builder's with its module spelt out.
func Names() []string {
	names := []string{Guide, Index}
	for _, r := range rules.All() {
		names = append(names, r.Name)
	}
	for _, m := range meanings() {
		names = append(names, m.words()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func index() string {
	byKind := map[string][]string{}
	for _, m := range meanings() {
		if m.kind != "key" || !strings.Contains(m.name, ".") {
			byKind[m.kind] = append(byKind[m.kind], m.name)
		}
	}
	for _, r := range rules.All() {
		byKind["rule"] = append(byKind["rule"], r.Name)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "# %s\n\nStart with `%s`. A key inside another is a topic too, as `max` or as `loop.max`.\n", Index, Guide)
	for _, section := range [][2]string{{"node", "Nodes"}, {"op", "Ops"}, {"key", "Keys"}, {"builder", "Lua builders"}, {"rule", "Rules"}} {
		fmt.Fprintf(&out, "\n## %s\n\n%s\n", section[1], strings.Join(byKind[section[0]], ", "))
	}
	return out.String()
}
