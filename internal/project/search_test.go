package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/testtree"
	"github.com/bpc/bpc/internal/vfs"
)

const blueprintJSON = `{"id": "a", "flow": {"kind": "seq", "children": []}}`

func here() *Project { return New(vfs.Disk{}, Options{Folders: []string{"."}}) }

func searched(t *testing.T, dir string) *Found {
	t.Helper()
	found, err := here().Search(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestDiscoverySkipsWhatGitIgnores(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	files := map[string]string{
		".gitignore":     "\uFEFF/top.json\r\n# caf\xe9\n./x.json\nout/\n*.gen.*\n!keep.gen.json\na/**/z.json\nall/**\n!all/kept.json\n{x,y}.json\n\\#h.json\n[0-9].json  \nq?.json\nfile.json/\n",
		"sub/.gitignore": "!*.gen.json\n/local.json\nin/ner.json\n",
		"a/.gitignore":   string(source.Encode("kept.json\n", "\xFF\xFE")),
	}
	for _, dir := range []string{"", "sub/", "sub/in/", "sub/out/", "a/", "a/b/c/", "all/", "all/more/"} {
		for name := range strings.FieldsSeq("top keep.gen a.gen z kept {x,y} x #h 7 q1 q12 file local ner personal") {
			files[dir+name+".json"] = blueprintJSON
		}
	}
	testtree.Enter(t, files)
	git := func(args ...string) string {
		out, err := exec.Command("git", args...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git("init", "--quiet")
	if err := os.WriteFile(".git/info/exclude", []byte("personal.json"), 0o644); err != nil {
		t.Fatal(err)
	}
	program := os.Getenv("PATH")
	for i, dir := range []string{".", "sub/in", ".", "sub/in"} {
		if i >= 2 {
			t.Setenv("PATH", "") // our own reading of the ignore files must agree
		}
		got := slices.Sorted(slices.Values(searched(t, dir).Blueprints))
		t.Setenv("PATH", program)
		if want := strings.Fields(git("ls-files", "--others", "--exclude-standard", filepath.Join(dir, "*.json"))); !slices.Equal(got, want) {
			t.Errorf("in %s: \n got %q\nwant %q", dir, got, want)
		}
	}
}

func TestLargeFiles(t *testing.T) {
	pad := func(size int) string { return `"` + strings.Repeat("x", size) + `"` }
	const flow = `"flow": {"kind": "seq", "children": []}`
	testtree.Enter(t, map[string]string{
		"late-flow.json": `{"metadata": {"description": ` + pad(smallFile) + `}, ` + flow + `}`,
		"too-large.json": `{"id": "a", "metadata": ` + pad(source.MaxSize) + `, ` + flow + `}`,
		"anchors.yaml":   "shared:\n" + strings.Repeat("  - {kind: rust_fn, spec: {fn_id: a}}\n", smallFile/10) + "flow: {kind: seq}",
		"rows.json":      `{"rows": ` + pad(source.MaxSize) + `}`,
		"list.yaml":      strings.Repeat("- flow: {kind: seq}\n", smallFile/10),
	})
	found := searched(t, ".")
	if !slices.Equal(found.Blueprints, []string{"anchors.yaml", "late-flow.json"}) || len(found.Unread) != 1 || found.Unread[0].Path != "too-large.json" {
		t.Errorf("found %q, and could not read %v", found.Blueprints, found.Unread)
	}
}

func TestLargeDataIsNotReadIntoATree(t *testing.T) {
	rows := `[` + strings.Repeat(`{"id": 1, "flow": "in"}, `, 10_000) + `{}]`
	data := []byte(`{"id": "a", "rows": ` + rows + `}`)
	if allocations := testing.AllocsPerRun(1, func() { IsBlueprint("a.json", data) }); allocations > 30 || IsBlueprint("a.json", data) {
		t.Errorf("it is taken for a Blueprint, or takes %v allocations", allocations)
	}
	for _, rest := range []string{`"flow": {"kind": "seq"}}`, `"agents": [], "flwo": {"kind": "seq"}}`, `"flow": {"kind": "seq",`} {
		if !IsBlueprint("a.json", []byte(`{"id": "a", "rows": `+rows+`, `+rest)) {
			t.Errorf("the Blueprint that ends in %s is missed", rest)
		}
	}
}

func TestHiddenReaders(t *testing.T) {
	const reader = `{"id": {"$file": "x.txt"}, "flow": {"kind": "seq", "children": []}}`
	testtree.Enter(t, map[string]string{
		"bpc.yaml": "{include: [.], exclude: [vendor]}", ".gitignore": "local.json\nout/\n", "x.txt": "x",
		"a.json": reader, "local.json": reader, "vendor/deep/v.json": reader, "out/o.json": reader,
	})
	p := here()
	shown, _ := p.Readers(t.Context(), "x.txt")
	hidden, _ := p.HiddenReaders(t.Context(), "x.txt")
	if !slices.Equal(shown, []string{"a.json"}) || !slices.Equal(hidden, []string{"local.json", filepath.FromSlash("vendor/deep/v.json")}) {
		t.Errorf("the readers are %q, and the hidden ones %q", shown, hidden)
	}
}
