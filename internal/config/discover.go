package config

import (
	"os"
	"path/filepath"
)

// Discover lists, in order of name, the files in a folder and below that may be
// Blueprints; IsBlueprint tells which are. It skips what git ignores and what
// the configuration excludes, and follows no link to a folder.
func (l *Loader) Discover(dir string) (paths []string, errs []*ReadError) {
	var walk func(dir string, ignored ignoreRules)
	walk = func(dir string, ignored ignoreRules) {
		entries, err := os.ReadDir(dir)
		if err != nil {
			errs = append(errs, &ReadError{dir, err})
		}
		abs := l.abs(dir)
		ignored = ignored.entering(l.files, abs)
		for _, entry := range entries {
			name, isDir := entry.Name(), entry.IsDir()
			wanted := NamedAsBlueprint(name) || mayHoldBlueprint(name) && !IsConfig(name)
			if isDir {
				wanted = name != ".git"
			}
			path := filepath.Join(dir, name)
			switch {
			case !wanted || ignored.cover(filepath.Join(abs, name), isDir) || l.excludes(path):
			case isDir:
				walk(path, ignored)
			default:
				paths = append(paths, path)
			}
		}
	}
	walk(dir, ignoredAbove(l.files, l.abs(dir)))
	return paths, errs
}

// excludes leaves a broken configuration to be reported for the Blueprints that it governs.
func (l *Loader) excludes(path string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, _ := l.fileFor(filepath.Dir(path))
	if f == nil {
		return false
	}
	rel, inside := l.within(f, path)
	return inside && f.exclude.cover(rel)
}
