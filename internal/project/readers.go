package project

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/vfs"
)

// A readerIndex has the Blueprints under one root that read each file, by its real path.
type readerIndex struct {
	mu     sync.Mutex
	byFile map[string][]string
	// unsure has the texts of the Blueprints whose configuration is wrong, so that their include folders are not known.
	unsure map[string]string
}

// Readers returns, in order of name, the Blueprints under the root of path that read that file or look for it.
// One whose configuration is wrong counts if it mentions the file's name. A Blueprint is no reader of itself, and
// those that Search passes over are left out. The first call for a root reads all its Blueprints, but checks none.
// The only error is ctx's.
func (p *Project) Readers(ctx context.Context, path string) ([]string, error) {
	return p.readersIn(ctx, &p.readers, path, false)
}

// HiddenReaders is Readers for the Blueprints that are excluded or ignored, which an edit can break like any other.
// It does not look into a folder that git ignores, such as node_modules.
func (p *Project) HiddenReaders(ctx context.Context, path string) ([]string, error) {
	return p.readersIn(ctx, &p.hiddenReaders, path, true)
}

func (p *Project) readersIn(ctx context.Context, indexes *memo[*readerIndex], path string, hidden bool) ([]string, error) {
	root := p.Root(path)
	if within := outermost(p.opts.Within, p.Resolve(path)); within != "" && vfs.Holds(root, within) {
		root = within // what lies above it cannot be searched
	}
	index := indexes.get(root, func() *readerIndex { return new(readerIndex) })
	index.mu.Lock()
	defer index.mu.Unlock()
	if index.byFile == nil {
		found, err := (&search{Project: p, ctx: ctx, hidden: hidden}).run(nameLike(root, path))
		if err == nil {
			err = p.indexReaders(ctx, index, found)
		}
		if err != nil {
			return nil, err
		}
	}
	resolved := p.Resolve(path)
	readers := slices.Clone(index.byFile[resolved])
	for reader, text := range index.unsure {
		if strings.Contains(text, trimExt(filepath.Base(path))) && p.Resolve(reader) != resolved {
			readers = append(readers, reader)
		}
	}
	slices.Sort(readers)
	return slices.Compact(readers), nil
}

func absolute(path string) string { return filepath.Clean(vfs.Absolute(path)) }

// nameLike names a real path from the working folder if model is named so.
func nameLike(resolved, model string) string {
	if filepath.IsAbs(model) {
		return resolved
	}
	return vfs.Relative(resolved)
}

func (p *Project) indexReaders(ctx context.Context, index *readerIndex, found *Found) error {
	var mu sync.Mutex
	byFile, unsure := map[string][]string{}, map[string]string{}
	err := Each(ctx, len(found.Blueprints), func(i int) {
		path := found.Blueprints[i]
		reads, text := p.readsOf(ctx, path)
		self := p.Resolve(path)
		mu.Lock()
		defer mu.Unlock()
		if text != "" {
			unsure[path] = text
		}
		for file := range reads.All() {
			if file != self {
				byFile[file] = append(byFile[file], path)
			}
		}
	})
	if err == nil {
		index.byFile, index.unsure = byFile, unsure
	}
	return err
}

// readsOf returns what a Blueprint reads. If its configuration is wrong it may read more, and its text is returned too.
func (p *Project) readsOf(ctx context.Context, path string) (reads *vfs.Reads, unsure string) {
	if known, ok := p.compiled.Load(absolute(path)); ok {
		return known.(*vfs.Reads), ""
	}
	src, err := p.Files(path).ReadFile(path, source.MaxSize)
	text := source.Lenient(src)
	if err != nil || isData(path) && !mayRefer(text) {
		return new(vfs.Reads), ""
	}
	_, reads = p.expand(ctx, path, src)
	if _, err := p.loader.For(path); err != nil {
		return reads, text
	}
	return reads, ""
}

// mayRefer reports whether JSON or YAML could hold a file reference, in plain letters or in escapes.
func mayRefer(text string) bool {
	return slices.ContainsFunc([]string{"$file", "$agent_md", `\u00`, `\x`, `\U`}, func(word string) bool {
		return strings.Contains(text, word)
	})
}

// Expand reads the Blueprint at path and the files that it names, at less cost than Compile, since it checks
// nothing. The value is nil if the Blueprint could not be read. The reads include the Blueprint itself.
func (p *Project) Expand(ctx context.Context, path string) (value *blueprint.Value, reads *vfs.Reads) {
	reads = new(vfs.Reads)
	if src, err := p.recording(path, reads).ReadFile(path, source.MaxSize); err == nil {
		var named *vfs.Reads
		value, named = p.expand(ctx, path, src)
		reads.Add(named)
	}
	return value, reads
}

// expand reads a Blueprint and the files that it names, and checks nothing. The value is nil if that was cut short.
func (p *Project) expand(ctx context.Context, path string, src []byte) (value *blueprint.Value, reads *vfs.Reads) {
	opts, _ := p.Settings(path) // a mistake there is told when the Blueprint is compiled, and so is a panic
	reads = new(vfs.Reads)
	opts.Files, opts.Print = p.recording(path, reads), nil
	_ = Guard(path, func() error {
		value = compiler.Expand(ctx, path, src, opts)
		return nil
	})
	return value, reads
}
