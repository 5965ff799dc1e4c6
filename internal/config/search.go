package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// fileFor returns the configuration that governs a folder, or nil.
func (l *Loader) fileFor(dir string) (*file, error) {
	if l.Flags.NoConfig {
		return nil, nil
	}
	abs := l.abs(dir)
	if l.Flags.Config != "" {
		abs = ""
	}
	got, ok := l.byFolder[abs]
	if !ok {
		got.value, got.err = l.search(dir, abs)
		l.byFolder[abs] = got
	}
	return got.value, got.err
}

func (l *Loader) search(dir, abs string) (*file, error) {
	if l.Flags.Config != "" {
		return l.read(l.Flags.Config)
	}
	for _, name := range fileNames {
		f, err := l.read(filepath.Join(dir, name))
		if !isAbsent(err) {
			return f, err
		}
	}
	if name, ok := nameInOtherCase(abs); ok {
		return l.read(filepath.Join(dir, name))
	}
	if filepath.Dir(abs) == abs {
		return nil, nil
	}
	return l.fileFor(filepath.Join(dir, ".."))
}

// isAbsent is also true in a folder that may not be searched, as above the one that a CI job is given.
func isAbsent(err error) bool {
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Op == "stat" && errors.Is(err, fs.ErrPermission) {
		return true
	}
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// nameInOtherCase finds a BPC.yaml, which macOS and Windows would open as bpc.yaml.
func nameInOtherCase(dir string) (string, bool) {
	entries, _ := os.ReadDir(dir) // a folder that cannot be listed has only the usual names
	for _, entry := range entries {
		if name := entry.Name(); IsConfig(name) && !slices.Contains(fileNames, name) {
			return name, true
		}
	}
	return "", false
}

func (l *Loader) read(path string) (*file, error) {
	src, err := l.files.ReadFile(path, source.Limit(syntax.YAML))
	if err != nil {
		return nil, &ReadError{path, err}
	}
	f, problems := parse(path, src)
	if len(problems) > 0 {
		return nil, &Error{problems}
	}
	f.abs = l.abs(f.dir)
	return f, nil
}
