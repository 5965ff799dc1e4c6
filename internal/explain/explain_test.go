package explain

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/suite"
	"github.com/bpc/bpc/internal/vfs"
)

func TestFind(t *testing.T) {
	for _, c := range []struct{ name, kind, holds string }{
		{"unused-agent", "rule", "## Bad"},
		{"fanout", "node", shape.Newest("Node").Variant("fanout").Field("bind").Description},
		{"fanout", "node", "`F.fanout{items, bind, body, join, out}`"},
		{"in", "op", "## `step.in`: an expression, required"},
		{"lhs", "key", "`eq.lhs`, `ne.lhs`"},
		{"loop.max", "key", "a whole number, required"},
		{"verdict.channel", "key", "- `part`: "},
		{"all_settled", "value", "a value of `join`"},
		{"ws_operator", "value", "- `variant` (a string, required)"},
		{"operator_ref", "key", "an entry of `operators`"},
		{"$file", "key", shape.FileField.Description},
		{"$agent_md", "key", "`agents.$agent_md`"},
		{"most_calls", "key", "`bptest.proofs.most_calls`"},
		{"B.pipeline", "builder", "- `halt_on`: "},
		{"flow_dsl.loop_", "builder", "- `max` (required)"},
		{"contains", "builder", "`e:contains(x)`"},
		{"retry", "key", "- `fix` (required)"},
		{"topics", "guide", "call_extern"},
	} {
		topic, err := Find(c.name)
		if err != nil || topic.Kind != c.kind || !strings.Contains(topic.Page, c.holds) {
			t.Errorf("%s should be a %s whose page holds %q: %+v, %v", c.name, c.kind, c.holds, topic, err)
		}
	}
	for name, want := range map[string]string{"B.pipline": `did you mean "B.pipeline"?`, "zzzzzz": `"topics" lists them`, "": "no topic"} {
		if _, err := Find(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", name, err, want)
		}
	}
}

func TestEveryNameHasWords(t *testing.T) {
	for _, m := range meanings() {
		if topic, err := Find(m.name); err != nil || m.summary == "" || !strings.Contains(topic.Page, m.summary) {
			t.Errorf("%s is not explained: %v", m.name, err)
		}
	}
}

// guideProject saves the guide's snippets, leaving out one Blueprint so that the test file tests the other.
func guideProject(t *testing.T, blueprint string, edit func(string) string) (p *project.Project, path string) {
	dir := t.TempDir()
	blocks := regexp.MustCompile("(?ms)^```\\w+ (\\S+)\n(.*?)^```$").FindAllStringSubmatch(guide, -1)
	if len(blocks)*2 != strings.Count(guide, "```") {
		t.Fatal("a snippet has no file name, so it is not checked")
	}
	for _, block := range blocks {
		name, text := block[1], block[2]
		if name == blueprint {
			text = edit(text)
		} else if project.NamedAsBlueprint(name) {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return project.New(vfs.Disk{}, project.Options{Flags: config.Flags{Pedantic: true}, Folders: []string{dir}}), filepath.Join(dir, blueprint)
}

var guideBlueprints = []string{"fix.bp.yaml", "fix.bp.lua"}

func TestTheGuidesBlueprintsAreCleanAndPassItsTest(t *testing.T) {
	for _, name := range guideBlueprints {
		p, path := guideProject(t, name, strings.Clone)
		for _, d := range p.Compile(t.Context(), path).Result.Diagnostics {
			t.Errorf("%s: %s: %s", name, d.Rule, d.Message)
		}
		out, err := suite.Run(t.Context(), p, []string{path}, suite.Options{})
		if err != nil || out.Summary().Passed == 0 || out.Summary().Failed > 0 {
			t.Errorf("%s: %+v, %v", name, out, err)
		}
	}
}

func TestTheGuidesTrapsDrawTheirRules(t *testing.T) {
	_, traps, _ := strings.Cut(guide, "## Traps")
	rows := regexp.MustCompile("(?m)^\\| `(.+?)` \\| `(.+?)` \\| `(.+?)` \\|").FindAllStringSubmatch(traps, -1)
	if len(rows) != strings.Count(traps, "\n| ")-1 {
		t.Fatalf("only %d rows are understood", len(rows))
	}
	for _, row := range rows {
		var found []diag.Diagnostic
		for _, name := range guideBlueprints {
			p, path := guideProject(t, name, func(text string) string { return strings.Replace(text, row[1], row[2], 1) })
			found = append(found, p.Compile(t.Context(), path).Result.Diagnostics...)
		}
		if !slices.ContainsFunc(found, func(d diag.Diagnostic) bool { return d.Rule == row[3] }) {
			t.Errorf("%s does not draw %s", row[2], row[3])
			for _, d := range found {
				t.Log(d.Rule, d.Message)
			}
		}
	}
}

func TestTheGuideListsTheKeysOfEachNode(t *testing.T) {
	node := shape.Newest("Blueprint").Child("flow")
	for _, tag := range node.Tags() {
		var keys []string
		for _, f := range ownFields(node.Variant(tag.Text)) {
			keys = append(keys, "`"+f.Key+"`")
		}
		if row := "| `" + tag.Text + "` | " + strings.Join(keys, ", ") + " |"; tag.Text != "assign" && !strings.Contains(guide, row) {
			t.Errorf("no row %s", row)
		}
	}
}
