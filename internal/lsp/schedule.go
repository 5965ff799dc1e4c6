package lsp

import (
	"context"
	"maps"
	"slices"

	"github.com/bpc/bpc/internal/vfs"
)

// A check is the work on one version of a document, in one state.
type check struct {
	buffer *buffer
	state  *state
	client *client
	// subject is what an included file is checked with.
	subject subject

	ctx    context.Context // ends when the check is replaced
	cancel context.CancelFunc
	// turn lets one check of a document run at a time.
	turn chan struct{}
	// answered is closed when there are findings.
	answered chan struct{}

	// The workspace's lock guards the rest.

	// found is nil at first. An included file with many readers has it set twice.
	found *findings
	ended bool
	// reads are those of found, and until then those of the check before. They may be nil.
	reads *vfs.Reads
	// missed has the files that changed while the check ran, which it may turn out to have read.
	missed map[string]bool
}

func (c *check) hasRead(resolved string) bool { return c.reads != nil && c.reads.Has(resolved) }

// checkDocument replaces a buffer's check, or drops it if there is nothing to check.
// Like the other methods that start checks, it needs the lock.
func (w *workspace) checkDocument(b *buffer, urgent bool) {
	var with subject
	if b.role == otherFile {
		with = w.subjectOf(b)
		if with.isEmpty() {
			w.drop(b.key)
			return
		}
	}
	if w.drained {
		return
	}
	c := &check{buffer: b, state: w.state, client: w.client, subject: with, answered: make(chan struct{}), missed: map[string]bool{}}
	c.ctx, c.cancel = context.WithCancel(withUrgency(w.ctx, urgent))
	if previous := w.checks[b.key]; previous != nil {
		previous.cancel()
		c.turn, c.reads = previous.turn, previous.reads
	} else {
		c.turn = make(chan struct{}, 1)
	}
	w.checks[b.key] = c
	w.publisher.withdraw(b.key)
	w.running.Go(func() {
		// Of the edits that arrive while the last check is ending, only the last is compiled.
		if acquire(c.ctx, c.turn) == nil {
			defer release(c.turn)
			c.run(w.log, func(found *findings) { w.locked(func() { w.post(c, found) }) })
		}
	})
}

// post takes a check's findings, unless they are out of date.
func (w *workspace) post(c *check, found *findings) {
	if w.checks[c.buffer.key] != c {
		return
	}
	if slices.ContainsFunc(slices.Collect(maps.Keys(c.missed)), found.reads.Has) {
		c.reads = found.reads
		w.recheck(c)
		return
	}
	if c.found == nil {
		close(c.answered)
	}
	c.found, c.reads, c.ended = found, found.reads, !found.partial
	w.publisher.post(c.buffer.key, found.report)
	w.trim.Reset(trimAfterWork)
}

func (w *workspace) drop(key string) {
	if c := w.checks[key]; c != nil {
		c.cancel()
		delete(w.checks, key)
		w.publisher.post(key, nil)
	}
}

func (w *workspace) recheck(c *check) { w.checkDocument(w.state.buffers[c.buffer.key], false) }

// recheckReadersOf rechecks the documents, but for one, that rest on some files, which are given by their real paths.
func (w *workspace) recheckReadersOf(files []string, except string) {
	for key, c := range w.checks {
		switch {
		case key == except:
		case slices.ContainsFunc(files, c.hasRead):
			w.recheck(c)
		case !c.ended:
			for _, file := range files {
				c.missed[file] = true
			}
		}
	}
}

// recheckFolderUsers rechecks the documents, but for one, that rest on what a folder holds, of which there is no record.
func (w *workspace) recheckFolderUsers(except string) {
	for key, c := range w.checks {
		if key != except && (c.buffer.role == configFile || c.buffer.role == testFile) {
			w.recheck(c)
		}
	}
}

// drain lets the checks under way end, and starts no more.
func (w *workspace) drain() {
	w.locked(func() { w.drained = true })
	w.running.Wait()
}
