package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// Page returns a rule's page in Markdown, under a first-level heading.
func Page(r *Rule) string { return page(r, "#") }

func page(r *Rule, heading string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "%s %s\n\n%s\n\n%s\n\n", heading, r.Name, r.Summary, r.Why)
	fmt.Fprintf(&out, "Category: `%s`. Level: %s.\n", r.Category, r.Standing.explained())
	bad, good := r.Examples()
	fmt.Fprintf(&out, "\n%s# Bad\n%s\n%s# Good\n%s", heading, bad.markdown(), heading, good.markdown())
	return out.String()
}

// Level names the level that findings have by default: "error", "warning" or "off".
func (s Standing) Level() string {
	return [...]string{Advice: "warning", Refused: "error", ServerRefused: "error", OptIn: "off", OptInInfo: "off", Pedantic: "off"}[s]
}

func (s Standing) explained() string {
	return s.Level() + [...]string{
		Advice:        "",
		Refused:       ", which cannot be lowered",
		ServerRefused: ", which only a flag or `bpc.yaml` can lower",
		OptIn:         " until it is switched on by name",
		OptInInfo:     " until it is switched on by name, and then info",
		Pedantic:      " until it is switched on by `--pedantic` or by name",
	}[s]
}

func (e Example) markdown() string {
	var out strings.Builder
	block := func(language, text string) {
		fence := "```"
		for strings.Contains(text, fence) {
			fence += "`"
		}
		fmt.Fprintf(&out, "\n%s%s\n%s\n%s\n", fence, language, strings.Trim(text, "\n"), fence)
	}
	if e.Engine != "" {
		fmt.Fprintf(&out, "\nWith `--engine %s`:\n", e.Engine)
	}
	if e.WorkDir != "" {
		fmt.Fprintf(&out, "\nWith `--work-dir %s`:\n", e.WorkDir)
	}
	block(strings.ToLower(cmp.Or(e.Format, syntax.YAML).String()), e.Text)
	for _, name := range slices.Sorted(maps.Keys(e.Files)) {
		fmt.Fprintf(&out, "\nBeside it, `%s`:\n", name)
		block("", e.Files[name])
	}
	if e.OtherID != "" {
		fmt.Fprintf(&out, "\nAnother Blueprint of the project has `id: %s`.\n", e.OtherID)
	}
	if e.Launch != "" {
		out.WriteString("\nWith this file as `--init-ctx`:\n")
		block("json", e.Launch)
	}
	return out.String()
}
