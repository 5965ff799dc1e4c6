package ide

import (
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

func isTest(f *diag.File) bool { return testfile.IsName(f.Name) }

// readTest reads a test file of the Blueprint, with the files that it includes.
func (v *View) readTest(f *diag.File) *testfile.File {
	return testfile.Read(f.Name, []byte(f.Text), hostFiles{v.host})
}

// hostFiles is a Host as a source.FS.
type hostFiles struct{ Host }

func (h hostFiles) ReadFile(path string, _ int) ([]byte, error) {
	if h.Read != nil {
		if f := h.Read(path); f != nil {
			return []byte(f.Text), nil
		}
	}
	return nil, fs.ErrNotExist
}

func (hostFiles) RealPath(path string) (string, error) { return filepath.Abs(path) }

// testValues calls visit on each value in a test file that stands for a part of a run: a launch,
// an answer, or an expected value or input. It goes by the tree, which may be half typed.
func (v *View) testValues(root *syntax.Node, visit func(*syntax.Node, symbols.Place)) {
	give := func(value *syntax.Node, at symbols.Place) {
		if value != nil {
			visit(unwrapped(value), at)
		}
	}
	perCall := func(section *syntax.Node, placeOf func(*blueprint.Step, *syntax.Node) (symbols.Place, bool)) {
		for _, entry := range syntax.ChildrenOf(section) {
			for _, step := range v.stepNames().Steps(entry.Key) {
				for _, value := range syntax.OneOrMany(entry) {
					if at, ok := placeOf(step, unwrapped(value)); ok {
						give(value, at)
					}
				}
			}
		}
	}
	for _, run := range slices.Concat([]*syntax.Node{root.Get("defaults")},
		syntax.ChildrenOf(root.Get("cases")), syntax.ChildrenOf(root.Get("proofs"))) {
		give(run.Get("launch"), symbols.Place{})
		perCall(run.Get("answers"), v.answerPlace)
		perCall(run.Get("expect").Get("inputs"), func(step *blueprint.Step, _ *syntax.Node) (symbols.Place, bool) {
			return symbols.Place{Root: step.Src}, true
		})
		for _, entry := range syntax.ChildrenOf(run.Get("expect").Get("ctx")) {
			if path, err := blueprint.ParsePath(entry.Key); err == nil {
				give(entry, symbols.Place{Keys: path.Keys})
			}
		}
	}
}

// unwrapped returns the value that a `$skip` or a `$value` holds, or else n.
func unwrapped(n *syntax.Node) *syntax.Node {
	for _, key := range []string{simulate.SkipKey, simulate.ValueKey} {
		if inner := n.Get(key); inner != nil {
			n = inner
		}
	}
	return n
}

// answerPlace returns what an answer to a step stands for: a verdict, the whole output, or its body.
func (v *View) answerPlace(step *blueprint.Step, answer *syntax.Node) (symbols.Place, bool) {
	a := v.symbols().Agents.Get(step.Ref.String())
	out, writes := step.Out.(*blueprint.PathExpr)
	switch {
	case a == nil:
		return symbols.Place{}, false
	case writes && answer.Get(blueprint.PartsKey) != nil:
		return symbols.Place{Keys: out.Path.Keys}, true
	case a.Verdict != nil && answer.Kind != syntax.Object:
		return symbols.Place{Root: a.Verdict.Src}, true
	}
	return symbols.Place{Root: a.Src}, true
}
