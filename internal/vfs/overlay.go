package vfs

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"time"
)

type overlay struct {
	base FS
	// texts are by real path.
	texts map[string][]byte
}

// Overlay returns base with other contents for some files, which need not exist
// there. A nil content takes back an earlier overlay's. A file has its content
// under every name that leads to it.
func Overlay(base FS, texts map[string][]byte) FS {
	o := overlay{base, map[string][]byte{}}
	if earlier, ok := base.(overlay); ok {
		o = overlay{earlier.base, maps.Clone(earlier.texts)}
	}
	for _, path := range slices.Sorted(maps.Keys(texts)) {
		if resolved := Resolve(o.base, path); texts[path] == nil {
			delete(o.texts, resolved)
		} else {
			o.texts[resolved] = texts[path]
		}
	}
	return o
}

func (o overlay) under(root string) FS { return overlay{o.base.under(root), o.texts} }

func (o overlay) readlink(path string) (string, bool) { return o.base.readlink(path) }

func (o overlay) text(path string) ([]byte, bool) {
	if text, ok := o.texts[path]; ok {
		return text, true
	}
	text, ok := o.texts[Resolve(o.base, path)]
	return text, ok
}

// ReadFile implements FS.
func (o overlay) ReadFile(path string, limit int) ([]byte, error) {
	if text, ok := o.text(path); ok {
		return text, nil
	}
	return o.base.ReadFile(path, limit)
}

// RealPath implements FS.
func (o overlay) RealPath(path string) (string, error) {
	resolved, err := o.base.RealPath(path)
	if err != nil {
		resolved = Resolve(o.base, path)
		if o.texts[resolved] == nil {
			return "", err
		}
	}
	return resolved, nil
}

// Stat implements FS.
func (o overlay) Stat(path string) (fs.FileInfo, error) {
	if text, ok := o.text(path); ok {
		return fileInfo{name: filepath.Base(path), size: int64(len(text))}, nil
	}
	return o.base.Stat(path)
}

// ReadDir implements FS.
func (o overlay) ReadDir(path string) ([]fs.DirEntry, error) {
	entries, err := o.base.ReadDir(path)
	dir := Resolve(o.base, path)
	for file, text := range o.texts {
		if filepath.Dir(file) != dir {
			continue
		}
		entry := fs.FileInfoToDirEntry(fileInfo{name: filepath.Base(file), size: int64(len(text))})
		if at, listed := slices.BinarySearchFunc(entries, entry, byName); !listed {
			entries, err = slices.Insert(entries, at, entry), nil
		}
	}
	return entries, err
}

// A fileInfo describes a file that is not on the disk.
type fileInfo struct {
	name string
	size int64
	mode fs.FileMode
}

func (f fileInfo) Name() string      { return f.name }
func (f fileInfo) Size() int64       { return f.size }
func (f fileInfo) Mode() fs.FileMode { return f.mode }
func (fileInfo) ModTime() time.Time  { return time.Time{} }
func (f fileInfo) IsDir() bool       { return f.mode.IsDir() }
func (fileInfo) Sys() any            { return nil }
