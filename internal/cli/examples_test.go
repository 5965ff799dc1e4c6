package cli

import (
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"
)

// checkPedantically also finds what the stock host could not launch, such as a `fn_id` that it does not know.
func checkPedantically(t *testing.T, stdin io.Reader, args ...string) {
	t.Helper()
	var out strings.Builder
	if code := Main(append([]string{"check", "--strict", "--pedantic"}, args...), Streams{In: stdin, Out: &out, Err: &out}); code != 0 {
		t.Error(out.String())
	}
}

func TestExamplesAreClean(t *testing.T) {
	folders, err := filepath.Glob(repository + "/examples/*")
	if err != nil || len(folders) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, folder := range folders {
		if name := filepath.Base(folder); name != "mistakes" {
			t.Run(name, func(t *testing.T) { checkPedantically(t, nil, folder) })
		}
	}
}

func TestTheManualsBlueprintsAreClean(t *testing.T) {
	for _, page := range []string{"format.md", "lua.md"} {
		t.Run(page, func(t *testing.T) {
			block := fencedBlock.FindStringSubmatch(read(t, repository+"/docs/"+page))
			language, text := block[1], block[3]
			checkPedantically(t, strings.NewReader(text), "--stdin-filename", "manual.bp."+language, "-")
		})
	}
}

func TestEveryExampleHasTestsThatPass(t *testing.T) {
	var out strings.Builder
	if code := Main([]string{"test", repository + "/examples"}, Streams{Out: &out, Err: &out}); code != 0 {
		t.Error(out.String())
	}
	err := filepath.WalkDir(repository+"/examples", func(path string, _ fs.DirEntry, err error) error {
		if stem, _, ok := strings.Cut(path, ".bp."); ok {
			if golden, _ := filepath.Glob(stem + ".bptest.golden"); golden == nil {
				t.Errorf("%s is not pinned", path)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
