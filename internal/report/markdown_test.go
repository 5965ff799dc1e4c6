package report

import (
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
)

// outsideCode returns the text of a line that is in no code span. As in CommonMark, a span ends at the next run of as many backticks.
func outsideCode(line string) string {
	var out strings.Builder
	fence := ""
	for _, part := range regexp.MustCompile("`+|[^`]+").FindAllString(line, -1) {
		switch {
		case fence == "" && part[0] == '`':
			fence = part
		case fence == "":
			out.WriteString(part)
		case part == fence:
			fence = ""
			out.WriteByte(' ')
		}
	}
	return out.String() + fence
}

func TestProse(t *testing.T) {
	got := prose(`stage "a b" (once "c") of "d"'s now reads ` + "`$.x`, not 0.32 or @all")
	if want := "stage `a b` (once `c`) of `d`'s now reads `$.x`, not 0.32 or `@all`"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestNothingOfAnAuthorsActsInMarkdown(t *testing.T) {
	pieces := []string{
		"`", "``", `"`, `\`, " ", "\n", "(", ")", "a", "7", ".", ":", "-", "'", "@all", "#12", "<b>", "&lt;", "[x](y)", "![i]", "*", "_", "~", "|", "$x$",
		"www.example.com", "https://example.com", ":tada:", "GH-1", "\x1b", "\u202e",
	}
	acting := regexp.MustCompile("[`\\\\@#<>&\\[\\]*_~|$\n\x1b\u202e/]|www\\.\\w|:[a-z]+:|GH-1")
	rng := rand.New(rand.NewPCG(3, 17))
	for range 3000 {
		var message string
		for range 1 + rng.IntN(8) {
			message += pieces[rng.IntN(len(pieces))]
		}
		for _, written := range []string{prose(message), codeSpan(message)} {
			if acting.MatchString(outsideCode(written)) || strings.ContainsAny(written, "\n\x1b\u202e") {
				t.Fatalf("%q is written as %q", message, written)
			}
		}
	}
}

func changesOf(changes ...Change) *Changes {
	for i := range changes {
		changes[i].Span = (&diag.File{Name: "a.yaml", Text: "id: a"}).Span(0, 2)
	}
	return &Changes{Changes: changes, Compared: 1, Problems: &Report{InRepository: func(name string) string { return name }}}
}

func TestAPromptCannotLeaveItsBlock(t *testing.T) {
	c := changesOf(Change{Blueprint: "::a", Kind: "prompt-changed", Diff: []string{"  ```", "+ ````\r@all", "  ::error::x", "+ ##[group]"}})
	var out strings.Builder
	c.Write(&out, "markdown")
	if want := "  `````diff\n    ```\n  + ````\\r@all\n    \\::error::x\n  + ##\\[group]\n  `````\n"; !strings.HasSuffix(out.String(), want) {
		t.Errorf("got:\n%s", &out)
	}
	out.Reset()
	if c.Write(&out, "text"); regexp.MustCompile(`(?m)^\s*::|\r|##\[`).MatchString(out.String()) {
		t.Errorf("a runner would obey:\n%s", &out)
	}
	out.Reset()
	if c.Write(&out, "github"); strings.Count(out.String(), "\n") != 1 || strings.Contains(out.String(), "\r") {
		t.Errorf("not one annotation:\n%s", &out)
	}
}

func TestMarkdownFitsInAComment(t *testing.T) {
	for count, cut := range map[int]bool{500: false, 700: true} {
		changes := []Change{{Blueprint: "a", Kind: "gate-removed", Breaking: true}}
		for i := range count {
			changes = append(changes, Change{Blueprint: "a", Kind: "flow-changed", Message: strings.Repeat("word ", 13) + strconv.Itoa(i)})
		}
		var out strings.Builder
		changesOf(changes...).Write(&out, "markdown")
		if text := out.String(); len(text) > MaxMarkdown || strings.Contains(text, "no room") != cut || !strings.Contains(text, "gate-removed") {
			t.Errorf("%d changes take %d bytes, and end in %q", count, len(text), text[len(text)-100:])
		}
	}
}
