package vfs

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/source"
)

// Disk is the operating system's files.
type Disk struct {
	// root, if set, is the folder that every file is opened through.
	root string
}

func (Disk) under(root string) FS { return Disk{root} }

func (d Disk) open(path string) (*os.File, error) {
	if d.root == "" {
		return os.Open(path)
	}
	rel, err := filepath.Rel(d.root, path)
	if err != nil {
		return nil, err
	}
	return os.OpenInRoot(d.root, rel)
}

// ReadFile implements FS.
func (d Disk) ReadFile(path string, limit int) ([]byte, error) {
	return source.ReadRegular(path, limit, d.open)
}

// RealPath implements FS.
func (Disk) RealPath(path string) (string, error) {
	if runtime.GOOS == "windows" {
		path = Absolute(path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", err
	}
	return filepath.Clean(Absolute(resolved)), nil
}

// Stat implements FS.
func (Disk) Stat(path string) (fs.FileInfo, error) { return os.Stat(path) }

// ReadDir implements FS.
func (d Disk) ReadDir(path string) ([]fs.DirEntry, error) {
	if d.root == "" || !IsDir(d, path) { // os.ReadDir fails on a pipe, where opening it would block
		return os.ReadDir(path)
	}
	f, err := d.open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	entries, err := f.ReadDir(-1)
	slices.SortFunc(entries, byName)
	return entries, err
}

func byName(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) }

func (Disk) readlink(path string) (string, bool) {
	target, err := os.Readlink(path)
	return target, err == nil
}
