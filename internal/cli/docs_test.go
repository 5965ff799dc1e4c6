package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/spf13/pflag"
)

const repository = "../.."

var fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)(?: (\\S+))?\n(.*?)^```$")

// TestDocsShowRealOutput runs each `console` block of the manual and compares what it prints.
// A block such as "```yaml a.yaml" is saved as that file first; a page with one runs in an empty folder.
// A block that starts with `bpc new` has an empty folder to itself.
func TestDocsShowRealOutput(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no sh on PATH")
	}
	for _, page := range pages(t) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			want, dir := read(t, page), repository
			got := fencedBlock.ReplaceAllStringFunc(want, func(block string) string {
				parts := fencedBlock.FindStringSubmatch(block)
				if name := parts[2]; name != "" {
					if dir == repository {
						dir = t.TempDir()
					}
					write(t, filepath.Join(dir, name), parts[3])
				}
				if parts[1] != "console" {
					return block
				}
				where := dir
				if strings.HasPrefix(parts[3], "$ bpc new ") {
					where = t.TempDir()
				}
				return "```console\n" + replay(where, parts[3]) + "```"
			})
			if diff := udiff.Unified("page", "real", want, got); diff != "" && os.Getenv("UPDATE_GOLDEN") != "" {
				write(t, page, got)
			} else if diff != "" {
				t.Errorf("%s\nUPDATE_GOLDEN=1 accepts this", diff)
			}
		})
	}
}

func replay(dir, transcript string) string {
	var out strings.Builder
	for line := range strings.Lines(transcript) {
		if command, ok := strings.CutPrefix(line, "$ "); ok {
			sh := exec.Command("sh", "-c", command)
			sh.Dir = dir
			printed, _ := sh.CombinedOutput() // what it prints shows a failure
			out.WriteString(line)
			out.Write(printed)
		}
	}
	return out.String()
}

func TestTheREADMEsDiagramIsCurrent(t *testing.T) {
	var drawn strings.Builder
	if code := Main([]string{"graph", repository + "/examples/review/review.bp.yaml"}, Streams{Out: &drawn, Err: &drawn}); code != 0 {
		t.Fatal(drawn.String())
	}
	if !strings.Contains(read(t, repository+"/README.md"), "```mermaid\n"+drawn.String()+"```") {
		t.Errorf("the diagram should be:\n%s", &drawn)
	}
}

func TestTheReferenceHasEveryCommandAndFlag(t *testing.T) {
	page := read(t, repository+"/docs/commands.md")
	for _, cmd := range new(app).rootCommand().Commands() {
		if !strings.Contains(page, "## "+cmd.Name()+"\n") {
			t.Errorf("no section for %s", cmd.Name())
		}
		cmd.Flags().VisitAll(func(f *pflag.Flag) {
			if !regexp.MustCompile("--" + f.Name + "[` ]").MatchString(page) {
				t.Errorf("--%s of %s is missing", f.Name, cmd.Name())
			}
		})
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[)#]`).FindAllStringSubmatch(read(t, page), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(page), link[1])); err != nil {
				t.Errorf("%s: %v", page, err)
			}
		}
	}
}

func pages(t *testing.T) []string {
	docs, err := filepath.Glob(repository + "/docs/*.md")
	if err != nil || len(docs) == 0 {
		t.Fatalf("no pages: %v", err)
	}
	return append(docs, repository+"/README.md", repository+"/ARCHITECTURE.md", repository+"/CHANGELOG.md")
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
