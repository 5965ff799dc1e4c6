// Package testtree gives a test a folder of files on the disk.
package testtree

import (
	"os"
	"path/filepath"
	"testing"
)

// Enter makes a folder of these files the current one, and hides the user's own settings.
func Enter(t *testing.T, files map[string]string) {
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
