package lsp

import (
	"errors"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/ide"
)

func (r *request) prepareRename(p *protocol.PrepareRenameParams) (any, error) {
	span, name, err := r.view.PrepareRename(r.file, r.offset(p.Position))
	if err != nil {
		return nil, refusal(err)
	}
	return protocol.RangeWithPlaceholder{Range: r.rangeOf(span), Placeholder: name}, nil
}

func (r *request) rename(p *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	done, err := r.view.Rename(r.file, r.offset(p.Position), p.NewName)
	if err != nil {
		return nil, refusal(err)
	}
	edit, err := r.workspaceEdit(done.Edits, nil)
	if err == nil && len(done.Notes) > 0 {
		r.workspace.notify(protocol.ServerWindowShowMessage,
			protocol.ShowMessageParams{Type: protocol.MessageTypeWarning, Message: strings.Join(done.Notes, "\n")})
	}
	return edit, err
}

// refusal keeps quiet where there is no name of ours: it may be the Lua server's to rename.
func refusal(err error) error {
	if errors.Is(err, ide.ErrNoName) {
		return nil
	}
	return err
}
