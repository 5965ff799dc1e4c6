package lsp

import (
	"errors"
	"fmt"
	"io/fs"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
)

// writable returns why no edit made for the Blueprint at owner may touch a file, or nil.
func (r *request) writable(owner, name string) error {
	err := r.state.project.Editable(owner, name)
	if source.IsOutside(err) {
		return errors.New(source.Reason(err))
	}
	return err
}

// workspaceEdit is the one way by which edits, other than a completion's, reach the editor. It refuses a
// file that the project may not change, and one whose text is no longer the text that was compiled.
// Each file has the version that its edits were made for, if the editor can check that. Creates may be nil.
func (r *request) workspaceEdit(edits []diag.Edit, creates *diag.File) (*protocol.WorkspaceEdit, error) {
	var out protocol.WorkspaceEdit
	if creates != nil {
		if !r.client.createsFiles {
			return nil, errors.New("the editor cannot create files")
		}
		out.DocumentChanges = append(out.DocumentChanges, protocol.CreateFile{Kind: "create", URI: r.document(creates).uri})
	}
	var order []document
	changes := map[string][]protocol.TextEdit{}
	for _, e := range edits {
		f := e.Span.File
		doc := r.document(f)
		if changes[doc.uri] == nil {
			if err := r.mayEdit(f, creates != nil && creates.Name == f.Name); err != nil {
				return nil, err
			}
			order = append(order, doc)
		}
		changes[doc.uri] = append(changes[doc.uri], protocol.TextEdit{Range: r.rangeOf(e.Span), NewText: e.NewText})
	}
	if !r.client.documentChanges {
		return &protocol.WorkspaceEdit{Changes: changes}, nil
	}
	for _, doc := range order {
		var change protocol.TextDocumentEdit
		change.TextDocument.URI = doc.uri
		if doc.buffer != nil {
			change.TextDocument.Version = &doc.buffer.version
		}
		for _, e := range changes[doc.uri] {
			change.Edits = append(change.Edits, e)
		}
		out.DocumentChanges = append(out.DocumentChanges, change)
	}
	return &out, nil
}

func (r *request) mayEdit(f *diag.File, isNew bool) error {
	owner := r.buffer.name
	if len(r.units) > 0 {
		owner = r.units[0].Path
	}
	if err := r.writable(owner, f.Name); err != nil {
		return fmt.Errorf("%s cannot be changed: %w", r.shortName(f.Name), err)
	}
	now := r.workspace.now()
	var unchanged bool
	if b := r.document(f).buffer; b != nil {
		unchanged = b.current.Err() == nil && b.visibleText() == f.Text && !isNew
	} else if saved, err := readText(now.project.Files(owner), f.Name); isNew {
		unchanged = errors.Is(err, fs.ErrNotExist)
	} else {
		unchanged = err == nil && saved.Text == f.Text
	}
	if !unchanged {
		return fmt.Errorf("%s has changed meanwhile: try again", r.shortName(f.Name))
	}
	return nil
}
