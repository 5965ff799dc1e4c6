package lua_test

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax/lua"
)

// The golden files of these tests are what lua5.4 prints, and only it rewrites them.

func TestWrittenProgramsAgreeWithLua(t *testing.T) {
	paths, err := filepath.Glob("testdata/programs/*.lua")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			checkGolden(t, strings.TrimSuffix(path, ".lua")+".out", readText(t, path))
		})
	}
}

func TestGeneratedProgramsAgreeWithLua(t *testing.T) {
	for name, generate := range generators {
		t.Run(name, func(t *testing.T) {
			checkGolden(t, "testdata/generated/"+name+".out", generated(generate, 0, 200))
		})
	}
}

// TestMoreProgramsAgreeWithInstalledLua runs $LUA_SEEDS batches, by default one.
func TestMoreProgramsAgreeWithInstalledLua(t *testing.T) {
	if _, err := exec.LookPath("lua5.4"); err != nil {
		t.Skip("lua5.4 is not installed")
	}
	seeds, err := strconv.Atoi(cmp.Or(os.Getenv("LUA_SEEDS"), "1"))
	if err != nil {
		t.Fatal(err)
	}
	for name, generate := range generators {
		for seed := range uint64(seeds) {
			program := generated(generate, 1+seed, 1000)
			if diff := udiff.Unified("lua5.4", "bpc", realOutput(t, program), ourOutput(t, program)); diff != "" {
				t.Errorf("%s, seed %d:\n%s", name, 1+seed, diff)
			}
		}
	}
}

func checkGolden(t *testing.T, path, program string) {
	t.Helper()
	if _, err := exec.LookPath("lua5.4"); err == nil && os.Getenv("UPDATE_GOLDEN") != "" {
		if err := os.WriteFile(path, []byte(realOutput(t, program)), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := udiff.Unified("lua5.4", "bpc", readText(t, path), ourOutput(t, program)); diff != "" {
		t.Error(diff)
	}
}

func withPrelude(t *testing.T, program string) string {
	return readText(t, "testdata/prelude.lua") + program + "\nreturn {}"
}

func realOutput(t *testing.T, program string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "lua5.4", "-")
	cmd.Dir, cmd.Env, cmd.Stdin = "testdata/files", []string{"TZ=UTC"}, strings.NewReader(withPrelude(t, program))
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("lua5.4: %v\n%s", err, out)
	}
	return string(out)
}

func ourOutput(t *testing.T, program string) string {
	t.Helper()
	var out strings.Builder
	f := &diag.File{Name: "testdata/files/program.lua", Text: withPrelude(t, program)}
	for _, d := range lua.Eval(t.Context(), f, lua.Options{Files: source.Disk{}, Print: &out}).Problems {
		t.Errorf("%s at %q", d.Message, d.Span.Text())
	}
	return out.String()
}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
