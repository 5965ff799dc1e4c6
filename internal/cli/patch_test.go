package cli

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// slipped returns a Blueprint with trailing commas on some of its lines, and the same without them.
func slipped(rng *rand.Rand) (before, after string) {
	lines := []string{`{"id": "a", "flow": {"kind": "seq", "children": []}, "default_init_ctx": [[0%]`}
	for range rng.IntN(60) {
		lines = append(lines, fmt.Sprintf(",[%d%s]", rng.IntN(2), []string{"%", "", "", "", ""}[rng.IntN(5)]))
	}
	end := []string{"\n", "\r\n"}[rng.IntN(2)]
	text := strings.Join(lines, end) + "]}" + []string{"", end}[rng.IntN(2)]
	return []string{"", "\uFEFF"}[rng.IntN(2)] + strings.ReplaceAll(text, "%", ","), strings.ReplaceAll(text, "%", "")
}

func TestADiffApplies(t *testing.T) {
	for _, tool := range [][]string{{"git", "apply"}, {"patch", "-p1", "--binary"}} {
		t.Run(tool[0], func(t *testing.T) {
			if _, err := exec.LookPath(tool[0]); err != nil {
				t.Skip(tool[0], "is not on PATH")
			}
			dir := t.TempDir()
			t.Chdir(dir)
			must := func(err error) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
			}
			must(os.Mkdir("sub", 0o755))
			rng, want := rand.New(rand.NewPCG(1, 2)), map[string]string{}
			for i := range 40 {
				name := fmt.Sprintf("%s%d.bp.json", []string{"", "sub/", "sub/a b", "名前", "a\n\"\\\x1b##["}[i%5], i)
				before, after := slipped(rng)
				want[name] = after
				must(os.WriteFile(name, []byte(before), 0o644))
			}
			must(os.Symlink("0.bp.json", "0-link.bp.json"))
			var diff strings.Builder
			if code := Main([]string{"check", "--diff", filepath.Join(dir, "sub"), "."}, Streams{Out: &diff, Err: io.Discard}); code != 1 {
				t.Fatalf("exit %d", code)
			}
			apply := exec.Command(tool[0], tool[1:]...)
			apply.Stdin = strings.NewReader(diff.String())
			if out, err := apply.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			for name, text := range want {
				if got, err := os.ReadFile(name); string(got) != text {
					t.Errorf("%q is %q (%v), want %q", name, got, err, text)
				}
			}
		})
	}
}
