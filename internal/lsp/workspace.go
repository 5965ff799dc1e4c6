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

	"github.com/bpc/bpc/internal/project"
)

// A workspace keeps the editor's documents, a current check of each that concerns bpc, and the index.
type workspace struct {
	ctx    context.Context // ends with the connection
	client *client
	conn   *jsonrpc2.Conn
	log    *log.Logger
	index  *index
	// trim gives memory back to the system when it fires.
	trim *time.Timer

	mu sync.Mutex
	// folders are the editor's workspace folders.
	folders   []string
	state     *state
	checks    map[string]*check // by the buffer's key
	publisher *publisher
	// indexDue is closed when the index has caught up with the last call of wakeIndex, and is then set to nil.
	indexDue chan struct{}
	lastEdit time.Time
	drained  bool
	running  sync.WaitGroup
}

func newWorkspace(ctx context.Context, client *client, conn *jsonrpc2.Conn, compile compileFunc, logger *log.Logger) *workspace {
	pools := newPools()
	w := &workspace{
		ctx: ctx, client: client, conn: conn, log: logger, index: newIndex(pools), trim: newTrimmer(),
		folders: client.folders, checks: map[string]*check{}, publisher: newPublisher(),
	}
	w.state = newState(map[string]*buffer{}, project.Options{Folders: workingFolders(w.folders), Compile: pools.bound(compile)})
	go w.poll()
	go w.keepIndexed()
	return w
}

// handler takes the notifications that keep the workspace in step with the editor.
func (w *workspace) handler() *protocol.Handler {
	return &protocol.Handler{
		Initialized: func(*glsp.Context, *protocol.InitializedParams) error {
			w.locked(w.wakeIndex)
			return w.watchFiles()
		},
		TextDocumentDidOpen: func(_ *glsp.Context, p *protocol.DidOpenTextDocumentParams) error {
			w.locked(func() { w.open(newBuffer(p.TextDocument, w.client.firstFolder)) })
			return nil
		},
		TextDocumentDidChange: func(_ *glsp.Context, p *protocol.DidChangeTextDocumentParams) error {
			b := w.buffer(p.TextDocument.URI) // no other goroutine replaces buffers
			if b == nil {
				return fmt.Errorf("%s is not open", p.TextDocument.URI)
			}
			next := b.edited(p.TextDocument.Version, p.ContentChanges)
			w.locked(func() { w.edit(b, next) })
			return nil
		},
		TextDocumentDidClose: func(_ *glsp.Context, p *protocol.DidCloseTextDocumentParams) error {
			if b := w.buffer(p.TextDocument.URI); b != nil {
				w.locked(func() { w.close(b) })
			}
			return nil
		},
		TextDocumentDidSave: func(_ *glsp.Context, p *protocol.DidSaveTextDocumentParams) error {
			w.filesChanged([]string{p.TextDocument.URI})
			w.recheckChanged()
			return nil
		},
		WorkspaceDidChangeWatchedFiles: func(_ *glsp.Context, p *protocol.DidChangeWatchedFilesParams) error {
			uris := make([]string, len(p.Changes))
			for i, change := range p.Changes {
				uris[i] = change.URI
			}
			w.filesChanged(uris)
			return nil
		},
		WorkspaceDidChangeWorkspaceFolders: func(_ *glsp.Context, p *protocol.DidChangeWorkspaceFoldersParams) error {
			w.locked(func() { w.changeFolders(folderPaths(p.Event.Added), folderPaths(p.Event.Removed)) })
			return nil
		},
	}
}

// locked makes a change under the lock, and then tells the editor what came of it.
func (w *workspace) locked(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
	for _, params := range w.publisher.updates(w.state.buffers) {
		w.notify(protocol.ServerTextDocumentPublishDiagnostics, params)
	}
}

func (w *workspace) notify(method string, params any) {
	_ = w.conn.Notify(w.ctx, method, params) // fails only after exit
}

func (w *workspace) now() *state {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.state
}

// buffer returns an open document, or nil.
func (w *workspace) buffer(uri string) *buffer { return w.now().buffers[keyOf(uri)] }

// The methods below need the lock.

func (w *workspace) open(b *buffer) {
	if old := w.state.buffers[b.key]; old != nil {
		old.outdate()
	}
	buffers := maps.Clone(w.state.buffers)
	buffers[b.key] = b
	w.state = newState(buffers, w.state.options)
	w.checkDocument(b, true)
	w.cameOrWent(b)
}

func (w *workspace) edit(old, b *buffer) {
	old.outdate()
	w.state, w.lastEdit = w.state.edited(b), time.Now()
	w.checkDocument(b, true)
	w.recheckReadersOf([]string{b.real}, b.key)
	if old.role != b.role || old.mayBeOurs() != b.mayBeOurs() {
		w.checkIncludedFiles()
		w.wakeIndex()
	}
}

func (w *workspace) close(b *buffer) {
	b.outdate()
	buffers := maps.Clone(w.state.buffers)
	delete(buffers, b.key)
	w.state = newState(buffers, w.state.options)
	w.drop(b.key)
	w.cameOrWent(b)
	w.trim.Reset(trimAfterClose)
}

// cameOrWent follows the opening or closing of a buffer.
func (w *workspace) cameOrWent(b *buffer) {
	w.recheckReadersOf([]string{b.real}, b.key)
	if b.mayBeOurs() {
		w.recheckFolderUsers(b.key)
		w.checkIncludedFiles()
		w.wakeIndex()
	}
}

func (w *workspace) changeFolders(added, removed []string) {
	w.folders = slices.DeleteFunc(slices.Concat(w.folders, added), func(folder string) bool { return slices.Contains(removed, folder) })
	options := w.state.options
	options.Folders = workingFolders(w.folders)
	w.state = newState(w.state.buffers, options)
	for _, b := range w.state.buffers {
		w.checkDocument(b, false)
	}
	w.wakeIndex()
}
