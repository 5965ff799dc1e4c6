package lsp

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestMain lets the test binary stand in for bp-lsp.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "bp-lsp" {
		os.Exit(Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	os.Exit(m.Run())
}

// TestNeovim runs testdata/neovim.lua in a real Neovim, set up as docs/editors.md says.
func TestNeovim(t *testing.T) {
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		t.Skip("nvim is not on PATH")
	}
	t.Parallel()
	e := &editor{TB: t, dir: t.TempDir()}
	bin, home := t.TempDir(), t.TempDir()
	self, err := os.Executable()
	e.must(err)
	e.must(os.Symlink(self, filepath.Join(bin, "bp-lsp")))
	e.must(os.CopyFS(filepath.Join(home, "nvim"), os.DirFS("../../editors/neovim")))
	project := filepath.Join(e.dir, "my flöws")
	e.must(os.CopyFS(project, os.DirFS("../../examples/lua")))
	script, err := filepath.Abs("testdata/neovim.lua")
	e.must(err)

	cmd := exec.CommandContext(t.Context(), nvim, "--headless", "-u", "NONE", "-i", "NONE", "-n", "-l", script)
	cmd.Dir = project
	cmd.Env = append(os.Environ(), "XDG_CONFIG_HOME="+home, "XDG_STATE_HOME="+home, "PATH="+bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "all done") {
		t.Fatalf("%v\n%s", err, out)
	}
}
