package lsp

import (
	"context"
	"fmt"
	"log"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// pollEvery is how often the files that checks have read are looked at. Not
// every editor can watch files, and few watch outside the project.
const pollEvery = time.Second

// A workspace keeps a current check of each open Blueprint and bpc.yaml.
type workspace struct {
	ctx     context.Context // ends with the connection
	client  *client
	conn    *jsonrpc2.Conn
	compile compileFunc
	log     *log.Logger

	mu      sync.Mutex
	buffers snapshot
	checks  map[string]*check // by the buffer's key
	board   *board
	drained bool
	running sync.WaitGroup
}

func newWorkspace(ctx context.Context, client *client, conn *jsonrpc2.Conn, compile compileFunc, logger *log.Logger) *workspace {
	w := &workspace{
		ctx: ctx, client: client, conn: conn, compile: compile, log: logger,
		buffers: snapshot{}, checks: map[string]*check{}, board: newBoard(),
	}
	go w.poll()
	return w
}

// handler takes the notifications that keep the workspace in step with the editor.
func (w *workspace) handler() *protocol.Handler {
	return &protocol.Handler{
		TextDocumentDidOpen: func(_ *glsp.Context, p *protocol.DidOpenTextDocumentParams) error {
			b := newBuffer(p.TextDocument, w.client.root)
			w.set(b.key, b)
			return nil
		},
		TextDocumentDidChange: func(_ *glsp.Context, p *protocol.DidChangeTextDocumentParams) error {
			b := w.buffers[keyOf(p.TextDocument.URI)] // no other goroutine replaces buffers
			if b == nil {
				return fmt.Errorf("%s is not open", p.TextDocument.URI)
			}
			w.set(b.key, b.edited(p.TextDocument.Version, p.ContentChanges))
			return nil
		},
		TextDocumentDidClose: func(_ *glsp.Context, p *protocol.DidCloseTextDocumentParams) error {
			w.set(keyOf(p.TextDocument.URI), nil)
			return nil
		},
		TextDocumentDidSave: func(*glsp.Context, *protocol.DidSaveTextDocumentParams) error {
			w.recheckNow(func(c *check) bool { return !c.finished || c.files.diskChanged() })
			return nil
		},
		WorkspaceDidChangeWatchedFiles: func(_ *glsp.Context, p *protocol.DidChangeWatchedFilesParams) error {
			var paths []string
			for _, change := range p.Changes {
				if path, ok := pathOf(change.URI); ok {
					paths = append(paths, realPath(path))
				}
			}
			w.recheckNow(func(c *check) bool { return slices.ContainsFunc(paths, c.mayRead) })
			return nil
		},
	}
}

// set opens, replaces or (with nil) closes a buffer.
func (w *workspace) set(key string, b *buffer) {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed := w.buffers[key]
	w.buffers = maps.Clone(w.buffers)
	if b != nil {
		w.buffers[key], changed = b, b
	} else {
		delete(w.buffers, key)
	}
	if changed == nil {
		return
	}
	w.recheck(func(c *check) bool { return c.buffer.key != key && c.mayRead(changed.real) })
	if b != nil && b.role != bystander {
		w.start(b)
	} else if c := w.checks[key]; c != nil {
		delete(w.checks, key)
		w.stopIfUnwanted(c)
		w.board.post(key, nil)
	}
	w.publish()
}

// recheckNow is recheck for a caller that does not hold the lock.
func (w *workspace) recheckNow(stale func(*check) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.recheck(stale)
}

func (w *workspace) recheck(stale func(*check) bool) {
	for _, c := range w.checks {
		if stale(c) {
			w.start(c.buffer)
		}
	}
}

// start replaces a buffer's check. The new one waits for the old one to end, so
// of the edits that arrive meanwhile only the last is compiled.
func (w *workspace) start(b *buffer) {
	if w.drained {
		return
	}
	ctx, cancel := context.WithCancel(w.ctx)
	c := &check{buffer: b, snapshot: w.buffers, client: w.client, cancel: cancel, done: make(chan struct{})}
	c.settings = new(settings)
	previous := w.checks[b.key]
	w.checks[b.key] = c
	if previous != nil {
		w.stopIfUnwanted(previous)
		c.turn, c.reads = previous.turn, previous.reads
		// Any cause but the document's own edit may be a change to its settings.
		if previous.buffer != b {
			c.settings = previous.settings
		}
	} else {
		c.turn = make(chan struct{}, 1)
	}
	w.board.withdraw(b.key)
	w.running.Go(func() {
		defer close(c.done)
		defer cancel()
		select {
		case c.turn <- struct{}{}:
			defer func() { <-c.turn }()
		case <-ctx.Done():
		}
		if ctx.Err() == nil {
			w.finish(c, c.run(ctx, w.compile, w.log))
		}
	})
}

func (w *workspace) finish(c *check, found report) {
	w.mu.Lock()
	defer w.mu.Unlock()
	c.finished, c.reads = true, c.files.reads
	if w.checks[c.buffer.key] == c {
		w.board.post(c.buffer.key, found)
		w.publish()
	}
}

func (w *workspace) publish() {
	for _, params := range w.board.updates(w.buffers) {
		_ = w.conn.Notify(w.ctx, protocol.ServerTextDocumentPublishDiagnostics, params) // fails only after exit
	}
}

// hold returns a document and the check that answers requests about it: its
// own, or that of a Blueprint which reads it. Either may be nil. Later edits do
// not cancel the check until it is released.
func (w *workspace) hold(uri string) (*buffer, *check) {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.buffers[keyOf(uri)]
	if b == nil {
		return nil, nil
	}
	c := w.checks[b.key]
	if c == nil {
		for _, key := range slices.Sorted(maps.Keys(w.checks)) {
			if other := w.checks[key]; other.buffer.role == blueprintFile && other.reads[b.real] != "" {
				c = other
				break
			}
		}
	}
	if c != nil {
		c.holders++
	}
	return b, c
}

func (w *workspace) release(c *check) {
	if c == nil {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	c.holders--
	w.stopIfUnwanted(c)
}

func (w *workspace) stopIfUnwanted(c *check) {
	if c.holders == 0 && w.checks[c.buffer.key] != c {
		c.cancel()
	}
}

func (w *workspace) poll() {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			w.recheckNow(func(c *check) bool { return c.finished && c.files.diskChanged() })
		case <-w.ctx.Done():
			return
		}
	}
}

// drain lets the checks under way end, and starts no more.
func (w *workspace) drain() {
	w.mu.Lock()
	w.drained = true
	w.mu.Unlock()
	w.running.Wait()
}
