package lsp

import (
	"bytes"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/suite"
	"github.com/bpc/bpc/internal/vfs"
)

// An index knows the Blueprints and test files under some roots, and what each reads and declares.
//
// It rests on no event being delivered. An update searches the roots as the terminal does,
// and reads again the Blueprints whose files have changed. Typing does not start one.
type index struct {
	pools pools
	// wake has the channel to close after the next update in the background, if one is wanted.
	wake    chan chan struct{}
	catalog atomic.Pointer[catalog]

	// turn lets one update run at a time, and guards the rest.
	turn    chan struct{}
	entries map[string]*entry // by path
	// unsaved and settings are what the entries were made from, besides their own reads.
	unsaved  map[string][]byte
	settings *vfs.Reads
}

// An entry is what is kept of one Blueprint. It never changes.
type entry struct {
	path, real, root string
	reads            *vfs.Reads
	declarations     []declaration
}

// A catalog is the index after one update. It never changes, and its keys are real paths.
type catalog struct {
	blueprints []*entry
	// readers has the Blueprints that read each file or look for it, and tests the test files of each Blueprint.
	readers map[string][]*entry
	tests   map[string][]string
	// agentFolders hold Markdown that some Blueprint reads.
	agentFolders map[string]bool
	// unread is what may hold Blueprints, but could not be read.
	unread []*config.ReadError

	// made is when the update began, and searchTime is how long it took to find the files.
	made       time.Time
	searchTime time.Duration
}

func newIndex(pools pools) *index {
	x := &index{
		pools: pools, wake: make(chan chan struct{}, 1), turn: make(chan struct{}, 1),
		entries: map[string]*entry{}, settings: new(vfs.Reads),
	}
	x.catalog.Store(new(catalog))
	return x
}

// latest returns what is known so far, without waiting.
func (x *index) latest() *catalog { return x.catalog.Load() }

// A progressFunc is told how many Blueprints there are to read. It returns what to call after each, and at the end.
type progressFunc func(total int) (step, end func())

// update makes the index true of the disk and of a state's buffers. The only error is ctx's.
func (x *index) update(ctx context.Context, s *state, roots []string, progress progressFunc) (*catalog, error) {
	if err := acquire(ctx, x.turn); err != nil {
		return nil, err
	}
	defer release(x.turn)
	next := &catalog{made: time.Now()}
	unsaved := unsavedTexts(s)
	p := project.New(vfs.Disk{}, s.options)
	if len(unsaved) > 0 {
		p = p.With(unsaved)
	}
	found, err := search(ctx, p, roots)
	if err != nil {
		return nil, err
	}
	x.forgetChanged(p, found.Blueprints, unsaved)
	next.searchTime = time.Since(next.made)
	if err := x.readMissing(withUrgency(ctx, false), p, found.Blueprints, progress); err != nil {
		return nil, err
	}
	next.unread, next.tests = found.Unread, suite.ByBlueprint(p, found.Tests)
	next.addBlueprints(x.entries, found.Blueprints)
	x.catalog.Store(next)
	return next, nil
}

// unsavedTexts returns the buffers that differ from their files, so that opening a file leaves its readers' entries good.
func unsavedTexts(s *state) map[string][]byte {
	texts := map[string][]byte{}
	for _, b := range s.buffers {
		if s.standsForFile(b) {
			content := b.content()
			if saved, err := (vfs.Disk{}).ReadFile(b.real, len(content)); err != nil || !bytes.Equal(saved, content) {
				texts[b.real] = content
			}
		}
	}
	return texts
}

// search lists the files under some roots, of which one may hold another.
func search(ctx context.Context, p *project.Project, roots []string) (all project.Found, err error) {
	for _, root := range roots {
		found, err := p.Search(ctx, root)
		if err != nil {
			return all, err
		}
		all.Blueprints = append(all.Blueprints, found.Blueprints...)
		all.Tests = append(all.Tests, found.Tests...)
		all.Unread = append(all.Unread, found.Unread...)
	}
	slices.Sort(all.Blueprints)
	slices.Sort(all.Tests)
	all.Blueprints, all.Tests = slices.Compact(all.Blueprints), slices.Compact(all.Tests)
	return all, nil
}

// forgetChanged drops the entries that are no longer wanted or no longer true.
func (x *index) forgetChanged(p *project.Project, wanted []string, unsaved map[string][]byte) {
	var edited []string
	for _, texts := range []map[string][]byte{x.unsaved, unsaved} {
		for file := range texts {
			if (x.unsaved[file] == nil) != (unsaved[file] == nil) || !bytes.Equal(x.unsaved[file], unsaved[file]) {
				edited = append(edited, file)
			}
		}
	}
	changed := func(reads *vfs.Reads) bool { return slices.ContainsFunc(edited, reads.Has) || reads.Changed(p.FS()) }
	if changed(x.settings) {
		clear(x.entries)
	}
	maps.DeleteFunc(x.entries, func(path string, e *entry) bool {
		_, isWanted := slices.BinarySearch(wanted, path)
		return !isWanted || e.root != p.Root(path) || changed(e.reads)
	})
	x.unsaved, x.settings = unsaved, p.SettingsReads()
}

// readMissing makes the entries that are missing. It keeps those that it has made when ctx ends.
func (x *index) readMissing(ctx context.Context, p *project.Project, paths []string, progress progressFunc) error {
	missing := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return x.entries[path] != nil })
	step, end := progress(len(missing))
	defer end()
	var mu sync.Mutex
	return project.Each(ctx, len(missing), func(i int) {
		e := &entry{path: missing[i], real: p.Resolve(missing[i]), root: p.Root(missing[i])}
		err := x.pools.run(ctx, e.path, func() {
			value, reads := p.Expand(ctx, e.path)
			e.reads, e.declarations = reads, declarationsIn(value)
		})
		step()
		if err == nil && ctx.Err() == nil {
			mu.Lock()
			defer mu.Unlock()
			x.entries[e.path] = e
		}
	})
}

func (c *catalog) addBlueprints(entries map[string]*entry, paths []string) {
	c.readers, c.agentFolders = map[string][]*entry{}, map[string]bool{}
	listed := map[string]bool{}
	for _, path := range paths {
		e := entries[path]
		// A link beside its target is the same Blueprint. In another folder it has other settings and includes.
		place := filepath.Dir(e.path) + "\x00" + e.real
		if listed[place] {
			continue
		}
		listed[place], c.blueprints = true, append(c.blueprints, e)
		for file, read := range e.reads.All() {
			c.readers[file] = append(c.readers[file], e)
			if read.Found() && project.IsMarkdown(file) {
				c.agentFolders[filepath.Dir(file)] = true
			}
		}
	}
}
