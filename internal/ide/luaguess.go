package ide

import (
	"cmp"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbols"
)

// A script's own strings stand in for the model while the script does not run.

// strings returns the strings at a key, or for no key the loose ones, of the tables that pass a test.
func (s *script) strings(key string, test func(*frame) bool) (texts []string) {
	for _, table := range s.tables {
		for _, f := range table.fields {
			if f.key == key && f.text != "" && f.text != marker && test(table) {
				texts = append(texts, f.text)
			}
		}
	}
	return texts
}

func (s *script) names(space symbols.Kind) []offer {
	texts := s.strings("name", func(f *frame) bool { return cmp.Or(f.parent.under, parentUnder(f.parent)) == space.ListKey() })
	if space == symbols.Agent {
		texts = append(texts, s.strings("agent", func(f *frame) bool { return f.builder != nil })...)
	}
	return offersOf(CompletionName, string(space), texts)
}

// parentUnder looks through the parentheses of a call.
func parentUnder(f *frame) string {
	if f.closer == ")" {
		return f.parent.under
	}
	return ""
}

func (s *script) verdicts() []offer {
	return offersOf(CompletionValue, "verdict", s.strings("", func(f *frame) bool { return f.under == "values" }))
}

func (s *script) stages() []offer {
	var ids []string
	for _, m := range s.stageMentions(nil) {
		if m.declares {
			ids = append(ids, m.id)
		}
	}
	return offersOf(CompletionName, "stage", ids)
}

func (s *script) paths() []offer {
	var texts []string
	for i := range s.tokens {
		if text := s.stringAt(i); strings.HasPrefix(text, "$") && text != marker {
			if _, err := blueprint.ParsePath(text); err == nil {
				texts = append(texts, text)
			}
		}
	}
	for _, stage := range s.stages() {
		texts = append(texts, blueprint.Path{Keys: []string{stage.value.Text}}.String())
	}
	return offersOf(CompletionPath, "used in this script", texts)
}
