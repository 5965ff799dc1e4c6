package project

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/testtree"
)

func runGit(t *testing.T, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH")
	}
	if out, err := exec.Command("git", append([]string{"-c", "user.name=a", "-c", "user.email=a@example.com"}, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

func commitAll(t *testing.T, dir string) {
	t.Helper()
	runGit(t, "-C", dir, "init", "--quiet")
	runGit(t, "-C", dir, "add", "--all", "--force")
	runGit(t, "-C", dir, "commit", "--quiet", "--allow-empty", "--message", "a")
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip(err)
	}
}

func TestARevisionGivesEveryFileOfItsOwn(t *testing.T) {
	testtree.Enter(t, map[string]string{
		"repo/bpc.yaml":            "include: [lib, shared]\nexclude: [vendor]",
		"repo/.gitignore":          "flows",
		"repo/lib/team.lua":        `return "old module"`,
		"repo/shared/note.txt":     "old note",
		"repo/flows/é a.bp.lua":    `return {id = require("team"), flow = {kind = "seq", children = {}}, default_init_ctx = {["$file"] = "link.txt"}}`,
		"repo/flows/leak.bp.yaml":  "id: a\nflow: {kind: seq, children: []}\ndefault_init_ctx: {$file: out.txt}",
		"repo/vendor/other.bp.lua": "",
		"marker.txt":               "MARKER",
	})
	link(t, "../shared/note.txt", "repo/flows/link.txt")
	link(t, "../../marker.txt", "repo/flows/out.txt")
	commitAll(t, "repo/shared") // a submodule
	commitAll(t, "repo")
	t.Chdir("repo")
	for _, path := range []string{"bpc.yaml", "lib", "flows", "shared/note.txt"} {
		if err := os.RemoveAll(path); err != nil {
			t.Fatal(err)
		}
	}
	past, err := here().At(t.Context(), "HEAD", "flows")
	if err != nil {
		t.Fatal(err)
	}
	defer past.Close()
	found, _ := past.Search(t.Context(), ".")
	if want := []string{"flows/leak.bp.yaml", "flows/é a.bp.lua"}; !slices.Equal(found.Blueprints, want) {
		t.Fatalf("found %q", found.Blueprints)
	}
	u := past.Compile(t.Context(), found.Blueprints[1])
	if u.Err != nil || u.Result.Value.Get("id").Text != "old module" || u.Result.Value.Get("default_init_ctx").Text != "old note" {
		t.Errorf("%v: %v", u.Err, u.Result.Diagnostics)
	}
	if d := past.Compile(t.Context(), found.Blueprints[0]).Result.Diagnostics; len(d) != 1 || d[0].Rule != "outside-project" {
		t.Errorf("through a link: %v", d)
	}
	if u := past.Compile(t.Context(), "new.bp.yaml"); !errors.Is(u.Err, fs.ErrNotExist) {
		t.Errorf("a file that it lacks: %v", u.Err)
	}
}

func TestARevisionThatCannotBeReadSaysWhatToDo(t *testing.T) {
	testtree.Enter(t, map[string]string{"repo/a.txt": "", "plain/a.txt": ""})
	commitAll(t, "repo")
	commitAll(t, "repo")
	runGit(t, "-C", "repo", "branch", "topic")
	runGit(t, "clone", "--quiet", "--depth=1", "--no-single-branch", "file://"+absolute("repo"), "shallow")
	refused := func(dir, revision, want string) {
		t.Helper()
		if _, err := here().At(t.Context(), revision, dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s in %s: %v", revision, dir, err)
		}
	}
	for _, revision := range []string{"mian", "", "--output=written", "-h", "HEAD\nHEAD", "HEAD:a.txt", "a 1"} {
		refused("repo", revision, "name a branch, a tag or a commit")
	}
	refused("repo", "topic...HEAD", "not a range")
	refused("shallow", "HEAD~1", "fetch-depth: 0")
	refused("shallow", "topic", `did you mean "origin/topic"?`)
	refused("plain", "HEAD", "not in a git repository")
	t.Setenv("PATH", "")
	refused("repo", "HEAD", "git is not installed")
}

func TestARepositorysSettingsRunNothing(t *testing.T) {
	testtree.Enter(t, map[string]string{"a.bp.json": blueprintJSON, ".gitattributes": "* filter=a diff=a"})
	commitAll(t, ".")
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.a.clean", "filter.a.smudge", "diff.a.textconv"} {
		runGit(t, "config", key, "touch "+absolute("ran")+"; false")
	}
	past, err := here().At(t.Context(), "HEAD", ".")
	if err != nil {
		t.Fatal(err)
	}
	defer past.Close()
	if u := past.Compile(t.Context(), "a.bp.json"); u.Err != nil || len(searched(t, ".").Blueprints) != 1 {
		t.Error(u.Err)
	}
	if _, err := os.Stat("ran"); err == nil {
		t.Error("git ran a program that the repository names")
	}
}
