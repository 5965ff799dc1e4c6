package config

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/schema"
)

// inTree makes a folder of these files the current one.
func inTree(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("MSE_BLUEPRINT_INCLUDES", "")
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func settingsOf(t *testing.T, path string) Settings {
	t.Helper()
	s, err := NewLoader(source.Disk{}).For(path)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const text = "# é\nengine: 0.30 # not 0.3\nexclude:\noverrides:\n  - files: flows/\n    init_ctx: launch.json\n"
	for name, save := range map[string]func(string) string{
		"clean":  func(s string) string { return s },
		"CR":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"BOM":    func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string { return string(source.Encode(s, "\xFF\xFE")) },
	} {
		inTree(t, map[string]string{"bpc.yaml": save(text), "launch.json": save("{\"a\": \"é\"}\n")})
		if opts := settingsOf(t, "flows/deep/a.bp.json").Options; opts.Engine.String() != "0.30" || opts.Launch.Get("a").Text != "é" {
			t.Errorf("%s: %+v", name, opts)
		}
		if settingsOf(t, "a.bp.json").Options.Launch != nil {
			t.Errorf("%s: the override reaches other files", name)
		}
	}
}

func TestAFileNamedInAnyCase(t *testing.T) {
	for _, name := range []string{"BPC.yaml", "bpc.YML"} {
		inTree(t, map[string]string{name: "engine: 0.26"})
		if engine := settingsOf(t, "sub/a.bp.json").Options.Engine; engine.Has(blueprint.FeatureLet) {
			t.Errorf("%s: engine %s", name, engine)
		}
	}
}

func TestGlobsMatchInAFolderReachedByALink(t *testing.T) {
	inTree(t, map[string]string{"repo/bpc.yaml": "exclude: [flows/a.bp.json]", "repo/flows/a.bp.json": ""})
	if err := os.Symlink("repo/flows", "link"); err != nil {
		t.Skip(err)
	}
	link, _ := filepath.Abs("link")
	t.Chdir(link)
	if !settingsOf(t, "a.bp.json").Excluded {
		t.Error("not by the nearest file")
	}
	l := NewLoader(source.Disk{})
	l.Flags.Config = "../bpc.yaml"
	if s, err := l.For(filepath.Join(link, "a.bp.json")); err != nil || !s.Excluded {
		t.Errorf("not by a named file: %v", err)
	}
}

// denied is a disk on which one operation is forbidden.
type denied struct {
	source.Disk
	op string
}

func (d denied) ReadFile(path string, _ int) ([]byte, error) {
	return nil, &fs.PathError{Op: d.op, Path: path, Err: fs.ErrPermission}
}

func TestAClosedFolderHasNoFileButAClosedFileIsAnError(t *testing.T) {
	inTree(t, nil)
	for op, fails := range map[string]bool{"stat": false, "open": true} {
		if _, err := NewLoader(denied{op: op}).For("a.bp.json"); (err != nil) != fails {
			t.Errorf("%s is denied: %v", op, err)
		}
	}
}

func TestGlobsOfThisFolderAndTheOneAbove(t *testing.T) {
	inTree(t, map[string]string{"bpc.yaml": "exclude: ./"})
	if !settingsOf(t, "sub/a.bp.json").Excluded {
		t.Error("./ does not cover the folder")
	}
	if problems := Check("bpc.yaml", []byte(`exclude: [../x, "", a..b]`)); len(problems) != 2 {
		t.Errorf("got %v", problems)
	}
}

func TestAnEmptyFileHidesTheOneAbove(t *testing.T) {
	inTree(t, map[string]string{"bpc.yaml": "engine: 0.26", "sub/bpc.yml": "# nothing yet\n"})
	if engine := settingsOf(t, "sub/a.bp.json").Options.Engine; !engine.Has(blueprint.FeatureLet) {
		t.Errorf("engine %s", engine)
	}
}

func TestIncludesOutsideTheRepositoryAreClosedToScripts(t *testing.T) {
	inTree(t, map[string]string{"repo/.git/HEAD": "", "repo/lib/x": "", "home/x": "", "repo/flows/bpc.yaml": "include: [../lib, ../../home, link]"})
	if err := os.Symlink("../../home", "repo/flows/link"); err != nil {
		t.Skip(err)
	}
	opts := settingsOf(t, "repo/flows/a.bp.lua").Options
	if !slices.Equal(opts.Includes, []string{"repo/lib"}) || !slices.Equal(opts.ReferenceIncludes, []string{"home", "repo/flows/link"}) {
		t.Errorf("open %q, closed %q", opts.Includes, opts.ReferenceIncludes)
	}
}

func TestTheSchemaHasTheSameKeys(t *testing.T) {
	type object struct {
		Properties map[string]struct{ Items *object }
	}
	var root object
	if err := json.Unmarshal(schema.Config(), &root); err != nil {
		t.Fatal(err)
	}
	for o, keys := range map[*object][]string{&root: fileKeys, root.Properties["overrides"].Items: overrideKeys} {
		if got := slices.Sorted(maps.Keys(o.Properties)); !slices.Equal(got, slices.Sorted(slices.Values(keys))) {
			t.Errorf("the schema has %q, the reader %q", got, keys)
		}
	}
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
			files[dir+name+".json"] = ""
		}
	}
	inTree(t, files)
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
	for _, dir := range []string{".", "sub/in"} {
		got, errs := NewLoader(source.Disk{}).Discover(dir)
		slices.Sort(got)
		if want := strings.Fields(git("ls-files", "--others", "--exclude-standard", filepath.Join(dir, "*.json"))); !slices.Equal(got, want) || errs != nil {
			t.Errorf("in %s: %v\n got %q\nwant %q", dir, errs, got, want)
		}
	}
}

func TestIsBlueprint(t *testing.T) {
	deep := strings.Repeat("[", 200) + strings.Repeat("]", 200)
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"a.Bp.Lua", "", true},
		{"bp.lua", `return {flow = {kind = "seq"}}`, false},
		{"a.bp.txt", "flow: {kind: seq}", false},
		{"a.YML", "flow:\n  kind: seq\n  children: [\n", true},
		{"a.json", `{"flow": {"kind": "step", "ref": "caf` + "\xe9", true},
		{"a.json", string(source.Encode(`{"flow": {"kind": "let"}}`, "\xFF\xFE")), true},
		{"a.json", `{"id": "caf` + "\xe9" + `", "flow": {"kind": "seq"}}`, true},
		{"a.yaml", "# caf\xe9\nflow: {kind: seq}", true},
		{"a.json", string(source.Encode(`{"flow": {"kind": "let"}}`, "\xFF\xFE")[2:]), true},
		{"a.yaml", "flow: {kind: Seq}", true},
		{"a.yaml", "first: &f {kind: seq}\nflow: *f", true},
		{"a.yaml", "flow: {kind: seq}\nx: " + deep, true},
		{"a.yaml", "flow: {kind: seq}\nx: &x [" + strings.Repeat("1,", 1000) + "]\ny: [" + strings.Repeat("*x,", 1000) + "]", true},
		{"a.yaml", "flow:\n  children: " + deep + "\n  kind: seq", true},
		{"a.json", `{"flow": {"children": ` + deep + `, "kind": "seq"}}`, true},
		{"a.json", `{"flow": {"children": []}}`, false},
		{"a.yaml", "# flow: none", false},
		{"a.json", `{"flow": {"kind": "oauth"}}`, false},
		{"a.json", `[{"flow": {"kind": "seq"}}]`, false},
		{"a.yaml", "flow: seq", false},
	} {
		if got := IsBlueprint(c.name, []byte(c.text)); got != c.want {
			t.Errorf("%s %.80q: %v", c.name, c.text, got)
		}
	}
}
