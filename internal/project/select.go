package project

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/vfs"
)

// A Kind is what a file is checked as.
type Kind uint8

// The kinds.
const (
	Blueprint Kind = iota
	// AgentFile is Markdown that no Blueprint reads.
	AgentFile
	TestFile
	ConfigFile
	// Skipped is a named file or folder that is passed over, because it is excluded or was built.
	Skipped
)

// A Target is one file that the caller's paths stand for.
type Target struct {
	Path string
	Kind Kind
	// Under is the folder of the caller's in which it was found, or "".
	Under string
	// Err is why it cannot be checked.
	Err error
}

// Select returns the files that some paths stand for, each once, in the order given. A folder stands
// for what Search finds there, and an agent file or a Lua module for the Blueprints that read it. Any
// other file is taken as it is, unless forceExclude is set and it is excluded. The only error is ctx's.
func (p *Project) Select(ctx context.Context, paths []string, forceExclude bool) ([]Target, error) {
	var targets []Target
	for _, path := range paths {
		var more []Target
		var err error
		switch {
		case forceExclude && (p.Excluded(path) || p.isBuilt(path)):
			more = []Target{{Path: path, Kind: Skipped}}
		case vfs.IsDir(p.files, path):
			more, err = p.selectFolder(ctx, path)
		default:
			more, err = p.selectFile(ctx, path)
		}
		if err != nil {
			return nil, err
		}
		targets = append(targets, more...)
	}
	listed := map[string]bool{}
	return slices.DeleteFunc(targets, func(t Target) bool {
		key := absolute(t.Path)
		again := listed[key]
		listed[key] = true
		return again
	}), nil
}

func (p *Project) selectFolder(ctx context.Context, dir string) (targets []Target, err error) {
	found, err := p.Search(ctx, dir)
	if err != nil {
		return nil, err
	}
	for _, path := range found.Blueprints {
		targets = append(targets, Target{Path: path, Under: dir})
	}
	for _, path := range found.Tests {
		targets = append(targets, Target{Path: path, Kind: TestFile, Under: dir})
	}
	for _, unread := range found.Unread {
		targets = append(targets, Target{Path: unread.Path, Under: dir, Err: unread})
	}
	return targets, nil
}

func (p *Project) selectFile(ctx context.Context, path string) ([]Target, error) {
	self := Target{Path: path}
	switch {
	case config.IsConfig(path):
		self.Kind = ConfigFile
	case testfile.IsName(path):
		self.Kind = TestFile
	case NamedAsBlueprint(path):
	default:
		src, err := p.Read(path)
		if err != nil || IsBlueprint(path, src) {
			return []Target{self}, nil //nolint:nilerr // the compile reports the error
		}
		return p.selectPart(ctx, path, src)
	}
	return []Target{self}, nil
}

// selectPart selects for a file that may be a part of Blueprints, and not one itself.
func (p *Project) selectPart(ctx context.Context, path string, src []byte) ([]Target, error) {
	self := Target{Path: path}
	if IsMarkdown(path) {
		self.Kind = AgentFile
	} else {
		value, _ := p.expand(ctx, path, src)
		if value.Get("id").Is(syntax.String) && value.Get("flow").Is(syntax.Object) {
			return []Target{self}, nil
		}
		if isModule(path, value) {
			self.Err = fmt.Errorf("%s is a Lua module, and no Blueprint requires it", path)
		}
	}
	if _, err := p.files.Stat(path); err != nil || filepath.Base(path) == Unnamed {
		return []Target{self}, nil //nolint:nilerr // the compile reports the error
	}
	readers, err := p.Readers(ctx, path)
	if len(readers) == 0 {
		return []Target{self}, err
	}
	targets := make([]Target, len(readers))
	for i, reader := range readers {
		targets[i].Path = reader
	}
	return targets, nil
}

// Unnamed is the path of a text that stands for no file, in the working folder.
const Unnamed = "<stdin>"

// isModule reports whether a script gives a table of functions, which JSON cannot hold, and nothing of a Blueprint or a node.
func isModule(path string, value *syntax.Node) bool {
	return hasExt(path, ".lua") && value.Is(syntax.Object) && !hasAny(value, []string{"id", "flow", "kind"}) &&
		slices.ContainsFunc(value.Children, func(member *syntax.Node) bool { return member.Kind == syntax.Invalid })
}
