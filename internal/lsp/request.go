package lsp

import (
	"context"
	"encoding/json"

	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// A request is a question about one file of a compiled Blueprint.
type request struct {
	*converter
	view *ide.View
	file *diag.File
}

// serve answers a request about b from c. With nothing to go on, the answer is null.
func (w *workspace) serve(ctx context.Context, b *buffer, c *check, msg *glsp.Context) (any, error) {
	if msg.Method == protocol.MethodWorkspaceExecuteCommand {
		return nil, w.execute(ctx, msg.Params)
	}
	var r *request
	if c != nil {
		select {
		case <-c.done:
			r = c.request(b, c.fixing(ctx, c.host(ctx, w.compile)))
		case <-ctx.Done():
			return nil, ctx.Err()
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
		TextDocumentCodeAction:        given(r, (*request).codeActions),
	}, msg)
}

// given makes a glsp handler of a feature, which answers null if r is nil.
func given[P, R any](r *request, feature func(*request, *P) (R, error)) func(*glsp.Context, *P) (R, error) {
	return func(_ *glsp.Context, params *P) (none R, err error) {
		if r == nil {
			return none, nil
		}
		return feature(r, params)
	}
}

// request returns nil unless b is the Blueprint or a file that it read.
func (c *check) request(b *buffer, host ide.Host) *request {
	if c.result == nil {
		return nil
	}
	file := c.result.File
	if b.key != c.buffer.key {
		name := c.files.reads[b.real]
		if name == "" {
			return nil
		}
		file, _, _ = source.Decode(name, []byte(b.text), syntax.Text)
	}
	return &request{c.converter(), ide.New(c.result, host), file}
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
