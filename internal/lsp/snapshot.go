package lsp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/internal/source"
)

// A snapshot is the open buffers at one moment, by key, laid over the disk.
// It never changes.
type snapshot map[string]*buffer

// find returns the buffer that holds a file, or nil.
func (s snapshot) find(path string) *buffer {
	found, _ := s.resolve(path, folders{})
	return found
}

// resolve is find, and gives the file's real path too.
func (s snapshot) resolve(path string, known folders) (found *buffer, resolved string) {
	if b := s[filepath.Clean(path)]; b != nil {
		return b, b.real
	}
	resolved = known.realPath(path)
	for _, b := range s {
		if b.real == resolved && (found == nil || b.key < found.key) {
			found = b
		}
	}
	return found, resolved
}

// ReadFile implements source.FS.
func (s snapshot) ReadFile(path string, limit int) ([]byte, error) {
	if b := s.find(path); b != nil {
		return []byte(b.text), nil
	}
	return source.Disk{}.ReadFile(path, limit)
}

// RealPath implements source.FS. A buffer exists before it is first saved.
func (s snapshot) RealPath(path string) (string, error) {
	resolved, err := source.Disk{}.RealPath(path)
	if errors.Is(err, fs.ErrNotExist) {
		if b := s.find(path); b != nil {
			return b.real, nil
		}
	}
	return resolved, err
}

// realPath follows the links in as much of a path as exists.
func realPath(path string) string { return folders{}.realPath(path) }

// folders remembers real paths, as every check seeks bpc.yaml in each folder above it.
type folders map[string]string

func (known folders) realPath(path string) string {
	if _, err := os.Lstat(path); err == nil {
		if resolved, err := (source.Disk{}).RealPath(path); err == nil {
			return resolved
		}
	}
	path = filepath.Clean(path)
	parent := filepath.Dir(path)
	if parent == path {
		return path
	}
	if known[parent] == "" {
		known[parent] = known.realPath(parent)
	}
	return filepath.Join(known[parent], filepath.Base(path))
}

// list returns the names in a folder, those of folders ending in a slash. Unsaved files are among them.
func (s snapshot) list(dir string) []string {
	entries, _ := os.ReadDir(dir) // a half-typed folder has none
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
		if entry.IsDir() || entry.Type() == fs.ModeSymlink && stampOf(filepath.Join(dir, names[i])).mode.IsDir() {
			names[i] += "/"
		}
	}
	for key := range s {
		if filepath.Dir(key) == filepath.Clean(dir) {
			names = append(names, filepath.Base(key))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
