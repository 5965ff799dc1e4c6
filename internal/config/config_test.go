package config

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/testtree"
	"github.com/bpc/bpc/internal/vfs"
	"github.com/bpc/bpc/schema"
)

// newLoader returns a Loader that may read the whole disk.
func newLoader(flags Flags) *Loader {
	return NewLoader(vfs.Disk{}, flags, func(string) (*vfs.Confined, error) { return vfs.Confine(vfs.Disk{}, "/"), nil })
}

func optionsOf(t *testing.T, path string) compiler.Options {
	t.Helper()
	opts, err := newLoader(Flags{}).For(path)
	if err != nil {
		t.Fatal(err)
	}
	return opts
}

func TestAFileAsPeopleSaveIt(t *testing.T) {
	const text = "# é\nengine: 0.30 # not 0.3\nexclude:\noverrides:\n  - files: flows/\n    init_ctx: launch.json\n"
	for name, save := range map[string]func(string) string{
		"clean":  func(s string) string { return s },
		"CR":     func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
		"BOM":    func(s string) string { return "\uFEFF" + strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16": func(s string) string { return string(source.Encode(s, "\xFF\xFE")) },
	} {
		testtree.Enter(t, map[string]string{"bpc.yaml": save(text), "launch.json": save("{\"a\": \"é\"}\n")})
		if opts := optionsOf(t, "flows/deep/a.bp.json"); opts.Engine.String() != "0.30" || opts.Launch.Get("a").Text != "é" {
			t.Errorf("%s: %+v", name, opts)
		}
		if optionsOf(t, "a.bp.json").Launch != nil {
			t.Errorf("%s: the override reaches other files", name)
		}
	}
}

func TestAFileNamedInAnyCase(t *testing.T) {
	for _, name := range []string{"BPC.yaml", "bpc.YML"} {
		testtree.Enter(t, map[string]string{name: "engine: 0.26"})
		if engine := optionsOf(t, "sub/a.bp.json").Engine; engine.Has(blueprint.FeatureLet) {
			t.Errorf("%s: engine %s", name, engine)
		}
	}
}

func TestGlobsMatchInAFolderReachedByALink(t *testing.T) {
	testtree.Enter(t, map[string]string{"repo/bpc.yaml": "exclude: [flows/a.bp.json]", "repo/flows/a.bp.json": ""})
	if err := os.Symlink("repo/flows", "link"); err != nil {
		t.Skip(err)
	}
	link, _ := filepath.Abs("link")
	t.Chdir(link)
	if !newLoader(Flags{}).Excludes("a.bp.json") {
		t.Error("not by the nearest file")
	}
	if !newLoader(Flags{Config: "../bpc.yaml"}).Excludes(filepath.Join(link, "a.bp.json")) {
		t.Error("not by a named file")
	}
}

func TestGlobsOfThisFolderAndTheOneAbove(t *testing.T) {
	testtree.Enter(t, map[string]string{"bpc.yaml": "exclude: ./"})
	if !newLoader(Flags{}).Excludes("sub/a.bp.json") {
		t.Error("./ does not cover the folder")
	}
	if _, problems := parse("bpc.yaml", []byte(`exclude: [../x, "", a..b]`)); len(problems) != 2 {
		t.Errorf("got %v", problems)
	}
}

func TestAnEmptyFileHidesTheOneAbove(t *testing.T) {
	testtree.Enter(t, map[string]string{"bpc.yaml": "engine: 0.26", "sub/bpc.yml": "# nothing yet\n"})
	if engine := optionsOf(t, "sub/a.bp.json").Engine; !engine.Has(blueprint.FeatureLet) {
		t.Errorf("engine %s", engine)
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
