package config

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

// Governing returns the path of the configuration file for the Blueprints in a folder, or "". It reads no file.
func (l *Loader) Governing(dir string) string {
	switch {
	case l.flags.NoConfig:
		return ""
	case l.flags.Config != "":
		return l.flags.Config
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.search(dir)
}

// above returns the next configuration file above one that a search found, or "".
func (l *Loader) above(path string) string {
	dir := filepath.Dir(path)
	if abs := l.abs(dir); l.flags.Config != "" || filepath.Dir(abs) == abs {
		return ""
	}
	return l.Governing(filepath.Join(dir, ".."))
}

func (l *Loader) search(dir string) string {
	abs := l.abs(dir)
	path, known := l.nearest[abs]
	if known {
		return path
	}
	if name := l.nameIn(abs); name != "" {
		path = filepath.Join(dir, name)
	} else if filepath.Dir(abs) != abs {
		path = l.search(filepath.Join(dir, ".."))
	}
	l.nearest[abs] = path
	return path
}

// nameIn returns the name of the configuration file in a folder, or "".
func (l *Loader) nameIn(dir string) string {
	entries, listErr := l.files.ReadDir(dir)
	resolved := vfs.Resolve(l.files, dir)
	for _, name := range fileNames {
		path := filepath.Join(dir, name)
		listed := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == name })
		if errors.Is(listErr, fs.ErrPermission) { // a folder may let its files be opened and not be listed
			_, err := l.files.Stat(path)
			listed = err == nil
		}
		if listed {
			return name
		}
		l.Reads.Note(l.files, path, filepath.Join(resolved, name))
	}
	// macOS and Windows would open a BPC.yaml as bpc.yaml.
	if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return IsConfig(e.Name()) }); i >= 0 {
		return entries[i].Name()
	}
	return ""
}

// load returns the configuration in the file at path. With no path or an error, it is nil.
func (l *Loader) load(path string) (*file, error) {
	if path == "" {
		return nil, nil
	}
	return once(l, l.parsed, l.abs(path), func() (*file, error) {
		src, err := l.read(path, path, source.Limit(syntax.YAML))
		if source.IsOutside(err) {
			return nil, &Error{[]diag.Diagnostic{source.OutsideFile(path, err)}}
		}
		if err != nil {
			return nil, &ReadError{path, err}
		}
		f, problems := parse(path, src)
		if len(problems) > 0 {
			return nil, &Error{problems}
		}
		f.abs = l.abs(f.dir)
		return f, nil
	})
}

// read reads a file on behalf of the configuration file at owner.
func (l *Loader) read(owner, path string, limit int) ([]byte, error) {
	files, err := l.reach(owner)
	if err != nil {
		return nil, err
	}
	return files.Recording(l.Reads).ReadFile(path, limit)
}

// Validate returns the error of the configuration file at path, or nil.
func (l *Loader) Validate(path string) error {
	_, err := l.load(path)
	return err
}

// Advice returns the warnings about the configuration file at path: the `include` folders that are not there.
func (l *Loader) Advice(path string) (warnings []diag.Diagnostic) {
	f, _ := l.load(path)
	if f == nil {
		return nil
	}
	files, err := l.reach(path)
	if err != nil {
		return nil
	}
	for _, section := range f.sections {
		for _, dir := range section.include {
			info, err := files.Stat(f.path(dir.Text))
			if source.IsOutside(err) || err == nil && info.IsDir() {
				continue // a read from outside is an error where it happens
			}
			d := syntax.Problem(dir, "ignored-setting", "there is no folder %s", syntax.Quote(dir.Text))
			d.Help = "name a folder relative to this file, or remove the entry"
			levels := rules.NewLevels(new(blueprint.Blueprint), []compiler.Levels{l.flags.Levels, section.lints, f.sections[0].lints})
			if severity, shown := levels.Severity(&rules.Finding{Diagnostic: d}); shown {
				d.Severity, d.Pointer = severity, ""
				warnings = append(warnings, d)
			}
		}
	}
	return warnings
}
