package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/ide"
)

const (
	kindFixAll = "source.fixAll.bpc"
	// commandApply carries an action's edit, for editors that take only commands.
	commandApply = "bpc.apply"
)

func (r *request) codeActions(p *protocol.CodeActionParams) (any, error) {
	only := p.Context.Only
	var actions []protocol.CodeAction
	if len(only) == 0 || covers(only, protocol.CodeActionKindQuickFix) {
		for _, a := range r.quickFixes(p.Range) {
			actions = r.appendAction(actions, a, protocol.CodeActionKindQuickFix)
		}
	}
	// Editors ask at every move of the cursor, and fixing all compiles again.
	if r.view != nil && (len(only) == 0 && len(actions) > 0 || covers(only, kindFixAll)) {
		if a := r.view.FixAll(r.file); a != nil {
			actions = r.appendAction(actions, *a, kindFixAll)
		}
	}
	if r.client.actionLiterals {
		return actions, nil
	}
	var commands []protocol.Command
	for _, a := range actions {
		commands = append(commands, protocol.Command{Title: a.Title, Command: commandApply, Arguments: []any{a.Edit}})
	}
	return commands, nil
}

// covers reports whether kind is one of kinds, or lies below one.
func covers(kinds []string, kind string) bool {
	return slices.ContainsFunc(kinds, func(k string) bool { return k == "" || strings.HasPrefix(kind+".", k+".") })
}

// quickFixes returns the actions for a range, from every Blueprint that knows the document.
func (r *request) quickFixes(at protocol.Range) (actions []ide.Action) {
	if r.found != nil && (r.buffer.role == testFile || len(r.units) == 0) {
		actions = ide.Fixes(r.found.diagnostics, r.span(r.fileIn(nil), at))
	}
	for _, u := range r.units {
		actions = append(actions, r.viewOf(u).Actions(r.span(r.fileIn(u), at))...)
	}
	return actions
}

// appendAction adds an action, unless its edit may not be made or another Blueprint has offered the same.
func (r *request) appendAction(actions []protocol.CodeAction, a ide.Action, kind string) []protocol.CodeAction {
	edit, err := r.workspaceEdit(a.Edits, a.Creates)
	if err != nil ||
		slices.ContainsFunc(actions, func(b protocol.CodeAction) bool { return b.Title == a.Title && reflect.DeepEqual(b.Edit, edit) }) {
		return actions
	}
	out := protocol.CodeAction{Title: a.Title, Kind: &kind, Edit: edit}
	if a.Diagnostic != nil {
		out.Diagnostics = []protocol.Diagnostic{r.diagnostic(*a.Diagnostic)}
	}
	if a.Preferred && r.client.preferredActions {
		out.IsPreferred = new(true)
	}
	return append(actions, out)
}

// execute runs commandApply: it asks the editor to make the edit. It does not
// wait for the outcome, which the editor shows by itself.
func (w *workspace) execute(ctx context.Context, params json.RawMessage) error {
	var p struct {
		Command   string
		Arguments []json.RawMessage
	}
	switch err := json.Unmarshal(params, &p); {
	case err != nil:
		return invalidParams(err)
	case p.Command != commandApply:
		return invalidParams(fmt.Errorf("unknown command %q", p.Command))
	case len(p.Arguments) != 1:
		return invalidParams(errors.New(commandApply + " takes one edit"))
	}
	_, err := w.conn.DispatchCall(ctx, protocol.ServerWorkspaceApplyEdit, map[string]json.RawMessage{"edit": p.Arguments[0]})
	return err
}
