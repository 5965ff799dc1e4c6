package lsp

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/project"
)

// A request is a question about one open document.
type request struct {
	*converter
	ctx       context.Context
	workspace *workspace
	// found are the findings of the document's own check, or nil.
	found *findings
	// units are the Blueprints that know the document, and view and file are it as the first of them does.
	units []*project.Unit
	view  *ide.View
	file  *diag.File
	// compiled has the Blueprints that need no compile, by path.
	compiled map[string]*project.Unit
	reach    reach
	// wholeProject returns the catalog that is true of the request's state.
	wholeProject func() (*catalog, error)
}

// A reach is how far a request looks beyond its document.
type reach int

const (
	// nearby is only what is compiled already, so that the answer never waits for the index.
	nearby reach = iota
	everywhere
	// surelyEverywhere also refuses where a Blueprint that cannot be read might be concerned.
	surelyEverywhere
)

// serve answers a request, which is about b if that is not nil. With nothing to go on, the answer is null.
func (w *workspace) serve(ctx context.Context, b *buffer, msg *glsp.Context) (any, error) {
	if msg.Method == protocol.MethodWorkspaceExecuteCommand {
		return nil, w.execute(ctx, msg.Params)
	}
	var r *request
	if b != nil {
		var err error
		if r, err = w.newRequest(withUrgency(ctx, true), b, msg.Method); err != nil {
			return nil, err
		}
	}
	if msg.Method == methodInlayHint {
		var params inlayHintParams
		if err := json.Unmarshal(msg.Params, &params); err != nil {
			return nil, invalidParams(err)
		}
		return given(r, (*request).inlayHints)(msg, &params)
	}
	return dispatch(&protocol.Handler{
		TextDocumentCompletion:        given(r, (*request).completion),
		TextDocumentHover:             given(r, (*request).hover),
		TextDocumentDefinition:        given(r, (*request).definition),
		TextDocumentReferences:        given(r, (*request).references),
		TextDocumentDocumentHighlight: given(r, (*request).highlights),
		TextDocumentDocumentLink:      given(r, (*request).links),
		TextDocumentDocumentSymbol:    given(r, (*request).symbols),
		TextDocumentPrepareRename:     given(r, (*request).prepareRename),
		TextDocumentRename:            given(r, (*request).rename),
		TextDocumentCodeAction: func(_ *glsp.Context, p *protocol.CodeActionParams) (any, error) {
			if r == nil { // a file may have fixes and no Blueprint
				return nil, nil
			}
			return r.codeActions(p)
		},
		WorkspaceSymbol: func(_ *glsp.Context, p *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
			return w.workspaceSymbols(ctx, p.Query)
		},
	}, msg)
}

// given makes a glsp handler of a feature, which answers null unless a Blueprint knows the document.
func given[P, R any](r *request, feature func(*request, *P) (R, error)) func(*glsp.Context, *P) (R, error) {
	return func(_ *glsp.Context, params *P) (none R, err error) {
		if r == nil || r.view == nil {
			return none, nil
		}
		return feature(r, params)
	}
}

// newRequest waits for the checks that know a document. It returns nil if there are none.
func (w *workspace) newRequest(ctx context.Context, b *buffer, method string) (*request, error) {
	r := &request{ctx: ctx, workspace: w}
	r.wholeProject = sync.OnceValues(func() (*catalog, error) { return w.updateIndex(ctx, r.state) })
	switch method {
	case protocol.MethodTextDocumentReferences:
		r.reach = everywhere
	case protocol.MethodTextDocumentRename:
		r.reach = surelyEverywhere
		w.recheckChanged()
	}
	if err := w.awaitChecks(r, b); err != nil {
		return nil, err
	}
	// Only the index can tell whether a file that no open Blueprint reads is ours.
	if b.role == otherFile && b.mayBeOurs() && len(r.units) == 0 {
		if err := w.awaitIndex(ctx); err != nil {
			return nil, err
		}
		if err := w.awaitChecks(r, b); err != nil {
			return nil, err
		}
	}
	if r.found == nil && len(r.units) == 0 {
		return nil, nil
	}
	if r.reach != nearby {
		r.state = r.state.fresh()
	}
	r.file = r.fileIn(nil)
	if len(r.units) > 0 {
		r.view, r.file = r.viewOf(r.units[0]), r.fileIn(r.units[0])
	}
	return r, nil
}

// awaitChecks gives r the state in which the checks that know a document have all answered.
func (w *workspace) awaitChecks(r *request, b *buffer) error {
	for {
		var pending *check
		w.locked(func() {
			pending = w.pendingFor(b)
			if pending == nil && b.current.Err() == nil {
				w.fill(r, w.state.buffers[b.key])
			}
		})
		if b.current.Err() != nil {
			return errContentModified
		}
		if pending == nil {
			return nil
		}
		select {
		case <-pending.answered:
		case <-pending.ctx.Done():
		case <-r.ctx.Done():
		}
		if err := r.ctx.Err(); err != nil {
			return err
		}
	}
}

// pendingFor returns a check that may know a document and has not answered yet, or nil. It needs the lock.
func (w *workspace) pendingFor(b *buffer) *check {
	for key, c := range w.checks {
		mayRead := c.hasRead(b.real) || c.reads == nil && b.mayBeOurs()
		if c.found == nil && (key == b.key || b.role == otherFile && c.buffer.role == blueprintFile && mayRead) {
			return c
		}
	}
	return nil
}

// fill gives a request what the checks have found. It needs the lock.
func (w *workspace) fill(r *request, b *buffer) {
	r.converter = newConverter(w.client, w.state, b)
	r.found, r.units, r.compiled = nil, nil, map[string]*project.Unit{}
	for _, key := range slices.Sorted(maps.Keys(w.checks)) {
		c := w.checks[key]
		// A document such as an old revision in a diff is no part of the project.
		if c.found == nil || c.buffer.role != blueprintFile || !c.buffer.isFile && !c.buffer.isUntitled() {
			continue
		}
		for _, u := range c.found.units {
			r.compiled[u.Path] = u
			if b.role == otherFile && u.Reads.Has(b.real) {
				r.units = append(r.units, u)
			}
		}
	}
	if own := w.checks[b.key]; own != nil {
		r.found = own.found
		for _, u := range own.found.units {
			r.compiled[u.Path] = u
			if b.role != otherFile || u.Reads.Has(b.real) {
				r.units = append(r.units, u)
			}
		}
	}
}

// fileIn returns the document as a Blueprint, which may be nil, knows it.
func (r *request) fileIn(u *project.Unit) *diag.File {
	name := r.buffer.name
	switch {
	case u == nil || r.buffer.role == testFile:
	case r.buffer.role == blueprintFile:
		return u.Result.File
	default:
		name = nameIn(u, r.buffer)
	}
	return &diag.File{Name: name, Text: r.buffer.visibleText()}
}

func (r *request) offset(p protocol.Position) int {
	return r.span(r.file, protocol.Range{Start: p, End: p}).Start
}

// optional returns nil for an empty text, which leaves its key out of the message.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
