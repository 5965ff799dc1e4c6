package project

import (
	"context"
	"errors"
	"os"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/testtree"
	"github.com/bpc/bpc/internal/vfs"
)

func TestTheRootWithoutGit(t *testing.T) {
	testtree.Enter(t, map[string]string{"a/bpc.yaml": "", "a/b/c/x": "", "d/e/x": "", "a/repo/.git/HEAD": ""})
	for _, c := range []struct{ folder, path, root string }{
		{"a/b", "a/b/c/x", "a"},
		{".", "a/b/c/x", "."},
		{"a", "d/e/x", "d/e"},
		{"d", "d/e/x", "d"},
		{".", "a/repo/sub/x", "a/repo"},
	} {
		if got := New(vfs.Disk{}, Options{Folders: []string{c.folder}}).Root(c.path); got != absolute(c.root) {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestAHardLinkIsNotSplit(t *testing.T) {
	testtree.Enter(t, map[string]string{"a.md": "old"})
	if err := os.Link("a.md", "b.md"); err != nil || runtime.GOOS == "windows" {
		t.Skip("hard links are not counted here")
	}
	err := here().WriteFile("a.bp.json", "a.md", []byte("new"))
	if text, _ := os.ReadFile("a.md"); !errors.Is(err, vfs.ErrHardLinked) || string(text) != "old" {
		t.Errorf("%v, and it holds %q", err, text)
	}
}

func TestReaders(t *testing.T) {
	const including = "id: a\nflow: {kind: seq, children: []}\nagents: [{$agent_md: x.md}]"
	testtree.Enter(t, map[string]string{
		"bpc.yaml": "include: [agents]", "agents/x.md": "",
		"a.bp.yaml": including, "b.bp.lua": `io.open("x" .. ".md")`, "c.bp.json": blueprintJSON, "d.bp.json": `{"a": {"\u0024file": "x.md"}}`,
		"own/e.bp.yaml": including, "own/x.md": "",
		"wrong/f.bp.yaml": including, "wrong/bpc.yaml": "inculde: [../agents]",
	})
	got, _ := here().Readers(t.Context(), "agents/x.md")
	if want := []string{"a.bp.yaml", "b.bp.lua", "d.bp.json", "wrong/f.bp.yaml"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestATextOverABpcYAMLChangesTheSettings(t *testing.T) {
	testtree.Enter(t, map[string]string{"bpc.yaml": "pedantic: true"})
	p := here()
	before, _ := p.Settings("sub/a.bp.json")
	same, _ := p.With(map[string][]byte{"sub/a.bp.json": {}}).Settings("sub/a.bp.json")
	hidden, _ := p.With(map[string][]byte{"sub/bpc.yaml": {}}).Settings("sub/a.bp.json")
	if !before.Pedantic || !same.Pedantic || hidden.Pedantic {
		t.Errorf("pedantic: %v, %v, %v", before.Pedantic, same.Pedantic, hidden.Pedantic)
	}
}

func TestBlueprintsShareTheTextOfAnIncludedFile(t *testing.T) {
	testtree.Enter(t, map[string]string{"x.txt": "one"})
	p := here()
	included := func() *diag.File {
		return p.CompileText(t.Context(), "a.bp.yaml", []byte("id: {$file: x.txt}")).Result.References[0].File
	}
	first, second := included(), included()
	if err := os.WriteFile("x.txt", []byte("two"), 0o644); err != nil {
		t.Fatal(err)
	}
	if third := included(); first != second || third.Text != "two" {
		t.Errorf("%p, %p, and after a change %q", first, second, third.Text)
	}
}

func TestEachStopsOnceCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	var calls atomic.Int64
	err := Each(ctx, 10_000, func(int) {
		calls.Add(1)
		cancel()
	})
	if !errors.Is(err, context.Canceled) || int(calls.Load()) > runtime.GOMAXPROCS(0) {
		t.Errorf("%v after %d calls", err, calls.Load())
	}
}

// interrupted is the disk, which calls a function before it resolves a path.
type interrupted struct {
	vfs.Disk
	before func()
}

func (d interrupted) RealPath(path string) (string, error) {
	d.before()
	return d.Disk.RealPath(path)
}

// An editor changes a launch file while a check is reading it for the first time.
func TestWithKeepsNoSettingThatIsReadMeanwhile(t *testing.T) {
	testtree.Enter(t, map[string]string{"bpc.yaml": "init_ctx: launch.json", "launch.json": `{"old": 1}`, "x.txt": ""})
	for round := range 100 {
		var p *Project
		left := -1
		p = New(interrupted{before: func() {
			if left--; left == 0 {
				_, _ = p.Settings("a.bp.json")
			}
		}}, Options{})
		left = 1 + round%10
		next := p.With(map[string][]byte{"launch.json": []byte(`{"new": 1}`), "x.txt": {}})
		left = -1
		if opts, err := next.Settings("a.bp.json"); err != nil || opts.Launch.Get("new") == nil {
			t.Fatalf("round %d: the old launch is kept (%v)", round, err)
		}
	}
}
