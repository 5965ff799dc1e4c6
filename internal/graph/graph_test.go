package graph_test

import (
	"encoding/json"
	"fmt"
	"html"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/graph"
)

// stepNamed draws one step of an agent that is not declared.
func stepNamed(t *testing.T, name string) *graph.Graph {
	t.Helper()
	ref, _ := json.Marshal(name)
	text := fmt.Sprintf(`{"id": "a", "flow": {"kind": "step", "ref": %s, "in": {"op": "lit", "value": 1}, "out": {"op": "path", "at": "$.a"}}}`, ref)
	r, err := compiler.Compile(t.Context(), "a.bp.json", []byte(text), compiler.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return graph.New(r.Blueprint, r.Names, r.Diagnostics)
}

var markup = []string{`"] --> x["`, "<img src=x>", "`**b**`", "#quot;&amp;", "%%{init}%%", `\N\l`, "$$x$$", "fa:fa-bug", "- a", "###[error]", "日本語"}

func TestAFindingMarksItsNode(t *testing.T) {
	if got := stepNamed(t, "x").Mermaid(); !regexp.MustCompile(`<b>x</b>.*⚠ unresolved-agent-ref"\):::error`).MatchString(got) {
		t.Error(got)
	}
}

func TestNamesStayTextInMermaid(t *testing.T) {
	for _, name := range markup {
		label := regexp.MustCompile(`<b>(.*)</b>`).FindStringSubmatch(stepNamed(t, name).Mermaid())[1]
		entity := regexp.MustCompile(`#(\d+|quot);`)
		shown := html.UnescapeString(strings.ReplaceAll(entity.ReplaceAllString(label, "&#$1;"), "&#quot;", "&quot;"))
		if strings.ReplaceAll(shown, "\u2060", "") != name || strings.Contains(shown, "$$") || strings.Contains(shown, ":fa-") ||
			strings.ContainsAny(entity.ReplaceAllString(label, ""), "\"<>`*#&%\\$:[]") {
			t.Errorf("%q is written %q", name, label)
		}
	}
}

func TestNamesStayTextInGraphviz(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not on PATH")
	}
	for _, name := range markup {
		dot := exec.Command("dot", "-Tsvg")
		text := stepNamed(t, name).DOT()
		dot.Stdin = strings.NewReader(text)
		svg, err := dot.Output()
		if err != nil || strings.Contains(text, "##[") || !strings.Contains(html.UnescapeString(string(svg)), ">"+name+"</text>") {
			t.Errorf("%q: %v\n%s", name, err, svg)
		}
	}
}
