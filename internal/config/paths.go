package config

import (
	"path/filepath"

	"github.com/bpc/bpc/internal/source"
)

// Below returns path relative to dir, with forward slashes, and whether it is dir or inside it.
func Below(dir, path string) (rel string, inside bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// RepositoryOf returns the root of the git repository that holds the absolute folder dir, or "".
func RepositoryOf(files source.FS, dir string) string {
	for {
		if _, err := files.RealPath(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}
