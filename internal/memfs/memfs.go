// Package memfs holds files in memory, for tests of what reads through source.FS.
package memfs

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bpc/bpc/internal/source"
)

// FS maps clean, slash-separated, relative paths to their content.
type FS map[string]string

// ReadFile implements source.FS. A path that leads above the files is outside the project.
func (m FS) ReadFile(name string, _ int) ([]byte, error) {
	if strings.HasPrefix(path.Clean(filepath.ToSlash(name)), "../") {
		return nil, &fs.PathError{Op: "read", Path: name, Err: source.ErrOutside}
	}
	clean, _ := m.RealPath(name)
	if text, ok := m[clean[1:]]; ok {
		return []byte(text), nil
	}
	return nil, &fs.PathError{Op: "read", Path: name, Err: fs.ErrNotExist}
}

// RealPath implements source.FS. The files lie at the root, and none is a link.
func (FS) RealPath(name string) (string, error) { return path.Join("/", filepath.ToSlash(name)), nil }
