package ide

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/types"
)

// addWitness offers to add the run that shows a warning to the Blueprint's tests.
// The case expects nothing but a good end, so it fails until the mistake is mended.
func (v *View) addWitness(d *diag.Diagnostic) *Action {
	var run syntax.Node
	if d.Witness == nil || json.Unmarshal(d.Witness.Run, &run) != nil {
		return nil
	}
	f, isNew := v.fileForCases()
	if f == nil {
		return nil
	}
	before := v.readTest(f)
	if slices.ContainsFunc(before.Cases, func(c *testfile.Case) bool { return plays(c, &run) }) {
		return nil
	}
	added := edit.Object("", edit.Str("name", caseName(d)))
	if before.Root.Get("defaults") != nil {
		added.Items = append(added.Items, edit.Draft{Key: "defaults", Kind: syntax.Bool, Text: "false"})
	}
	for _, member := range run.Children {
		added.Items = append(added.Items, simulate.Draft(member.Key, member))
	}
	edits, ok := edit.Append(before.Root, []string{"cases"}, added)
	if strings.TrimSpace(f.Text) == "" {
		edits, ok = v.firstCase(f, added)
	}
	if !ok || len(v.readTest(&diag.File{Name: f.Name, Text: applied(edits)[f.Name]}).Cases) != len(before.Cases)+1 {
		return nil
	}
	a := &Action{Title: "add a test case for " + d.Rule + " to " + syntax.Quote(filepath.Base(f.Name)), Edits: edits}
	if isNew {
		a.Creates = f
	}
	return a
}

func caseName(d *diag.Diagnostic) string {
	const longest = 60
	if marked := unquoted(d.Span).Text(); marked != "" && len(marked) <= longest && printable(marked) {
		return "no " + d.Rule + " at " + marked
	}
	return "no " + d.Rule
}

// plays reports whether a case holds just this run.
func plays(c *testfile.Case, run *syntax.Node) bool {
	written := slices.DeleteFunc(slices.Clone(c.Src.Children), func(member *syntax.Node) bool {
		return member.Key == "name" || member.Key == "defaults" || member.Key == "expect"
	})
	return (c.Alone || rootOf(c.Src).Get("defaults") == nil) && types.Equal(&syntax.Node{Kind: syntax.Object, Children: written}, run)
}

// fileForCases returns the Blueprint's first test file, or else an empty one to create. It may return nil.
func (v *View) fileForCases() (f *diag.File, isNew bool) {
	own := v.result.File.Name
	if v.host.Tests == nil || v.host.List == nil {
		return nil, false
	}
	tests, err := v.host.Tests()
	if err != nil {
		return nil, false
	}
	if len(tests) > 0 {
		return tests[0], false
	}
	// An untitled Blueprint is not among these, and a file of the usual name tests another.
	path, _ := testfile.PathFor(own)
	beside := v.host.List(filepath.Dir(own))
	if !slices.Contains(beside, filepath.Base(own)) || slices.Contains(beside, filepath.Base(path)) {
		return nil, false
	}
	return &diag.File{Name: path}, true
}

// firstCase fills a blank test file. That names its Blueprint, unless its own name leaves no doubt.
func (v *View) firstCase(f *diag.File, added edit.Draft) ([]diag.Edit, bool) {
	tests := edit.Object("", edit.List("cases", added))
	path, leadsBack := testfile.PathFor(v.name())
	hasTwin := slices.ContainsFunc(v.host.List(filepath.Dir(f.Name)), func(name string) bool {
		other, marked := testfile.PathFor(name)
		return marked && other == path && name != v.name()
	})
	if !leadsBack || hasTwin {
		tests.Items = slices.Insert(tests.Items, 0, edit.Str("blueprint", v.name()))
	}
	text, ok := edit.Document(v.formatOf(f), tests)
	return []diag.Edit{{Span: f.Span(0, len(f.Text)), NewText: text}}, ok
}
