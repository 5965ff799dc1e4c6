package config

import (
	"fmt"
	"path/filepath"

	"github.com/bpc/bpc/internal/source"
)

// A ReadError is a file or folder that could not be read.
type ReadError struct {
	Path string
	Err  error
}

func (e *ReadError) Error() string {
	return fmt.Sprintf("cannot read %s: %s", e.Path, source.Reason(e.Err))
}

func (e *ReadError) Unwrap() error { return e.Err }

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
