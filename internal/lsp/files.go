package lsp

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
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

// A recorder notes each file that a check reads, or looks for in vain.
type recorder struct {
	snapshot
	folders folders
	// reads has the path that was asked for, by the real one.
	reads map[string]string
	// stamps has the state of those on the disk, by the path asked for.
	stamps map[string]stamp
}

func newRecorder(s snapshot) *recorder {
	return &recorder{s, folders{}, map[string]string{}, map[string]stamp{}}
}

// ReadFile implements source.FS.
func (r *recorder) ReadFile(path string, limit int) ([]byte, error) {
	b, resolved := r.resolve(path, r.folders)
	r.reads[resolved] = path
	if b != nil {
		return r.asSaved(b), nil
	}
	return r.readDisk(path, limit)
}

func (r *recorder) readDisk(path string, limit int) ([]byte, error) {
	if _, seen := r.stamps[path]; !seen {
		r.stamps[path] = stampOf(path) // first, so that a write during the read is noticed
	}
	return source.Disk{}.ReadFile(path, limit)
}

// asSaved returns a buffer in its file's encoding. Editors hide a byte-order
// mark but write it back, and the engine refuses it.
func (r *recorder) asSaved(b *buffer) []byte {
	if path, ok := pathOf(b.uri); ok && !b.showsBOM() {
		head, _ := r.readDisk(path, len(bom)) // a new file has none
		if saved, _, _ := source.Decode(path, head, syntax.Text); saved.BOM != "" {
			return source.Encode(b.text, saved.BOM)
		}
	}
	return []byte(b.text)
}

// diskChanged reports whether a file that came from the disk is different now.
func (r *recorder) diskChanged() bool {
	for path, then := range r.stamps {
		if stampOf(path) != then {
			return true
		}
	}
	return false
}

// A stamp tells the states of a file apart. That of a missing file is zero.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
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
