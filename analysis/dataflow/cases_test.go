package dataflow_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

// TestCases reads files of paragraphs: a comment, a flow, perhaps a line `with LAUNCH`, and a line `=> …` for each warning.
func TestCases(t *testing.T) {
	for _, name := range []string{"testdata/sound.txt", "testdata/faulty.txt"} {
		want, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for paragraph := range strings.SplitSeq(strings.TrimSpace(string(want)), "\n\n") {
			paragraph, _, _ = strings.Cut(paragraph, "\n=> ")
			flow, launch, _ := strings.Cut(paragraph, "\nwith ")
			found := raised(compile(t, flow, launch), slices.Concat(flowRules, []string{"verdict-without-contract"}))
			if len(found) > 0 != strings.Contains(name, "faulty") {
				t.Errorf("%s:\n%s\n%s", name, paragraph, summary(found))
			}
			for _, d := range found {
				paragraph += "\n=> " + d.Rule + ": " + d.Message
			}
			got = append(got, paragraph)
		}
		text := strings.Join(got, "\n\n") + "\n"
		if os.Getenv("UPDATE_GOLDEN") != "" && strings.Contains(name, "faulty") {
			if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		} else if diff := udiff.Unified("want", "got", string(want), text); diff != "" && strings.Contains(name, "faulty") {
			t.Errorf("%s\nUPDATE_GOLDEN=1 accepts this", diff)
		}
	}
}
