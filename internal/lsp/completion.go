package lsp

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/ide"
)

var completionKinds = map[ide.CompletionKind]protocol.CompletionItemKind{
	ide.CompletionKey:      protocol.CompletionItemKindProperty,
	ide.CompletionValue:    protocol.CompletionItemKindValue,
	ide.CompletionSnippet:  protocol.CompletionItemKindSnippet,
	ide.CompletionName:     protocol.CompletionItemKindReference,
	ide.CompletionPath:     protocol.CompletionItemKindVariable,
	ide.CompletionFile:     protocol.CompletionItemKindFile,
	ide.CompletionFolder:   protocol.CompletionItemKindFolder,
	ide.CompletionFunction: protocol.CompletionItemKindFunction,
}

func (r *request) completion(p *protocol.CompletionParams) (any, error) {
	offset := r.offset(p.Position)
	var found []ide.Completion
	unprompted := p.Context != nil && p.Context.TriggerKind == protocol.CompletionTriggerKindTriggerCharacter
	if !unprompted || r.view.Triggers(r.file, offset) {
		found = r.view.Complete(r.file, offset)
	}
	items := make([]protocol.CompletionItem, len(found))
	digits := len(strconv.Itoa(len(found)))
	for i, c := range found {
		items[i] = r.completionItem(c)
		items[i].SortText = new(fmt.Sprintf("%0*d", digits, i))
	}
	askAgain := slices.ContainsFunc(found, func(c ide.Completion) bool { return c.AskAgain })
	return protocol.CompletionList{IsIncomplete: askAgain, Items: items}, nil
}

func (r *request) completionItem(c ide.Completion) protocol.CompletionItem {
	item := protocol.CompletionItem{
		Label:  c.Label,
		Kind:   new(completionKinds[c.Kind]),
		Detail: optional(c.Detail),
		// Of the best matches, the editor then picks the first of ours, and not a word that it or another server found in the file.
		Preselect: new(true),
	}
	if c.Kind == ide.CompletionFolder && !r.client.folderKind {
		item.Kind = new(protocol.CompletionItemKindFile)
	}
	if c.Filter != c.Label {
		item.FilterText = optional(c.Filter)
	}
	switch {
	case c.Doc == "":
	case r.client.markdownInCompletion:
		item.Documentation = protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: c.Doc}
	default:
		item.Documentation = c.Doc
	}
	edit := protocol.TextEdit{Range: r.rangeOf(c.Edit.Span), NewText: c.Edit.NewText}
	switch {
	case c.Snippet != "" && r.client.snippets:
		edit.NewText, item.InsertTextFormat = c.Snippet, new(protocol.InsertTextFormatSnippet)
	case strings.Contains(edit.NewText, "\n"):
		item.InsertTextMode = new(protocol.InsertTextModeAsIs)
	}
	item.TextEdit = edit
	if r.client.suggestCommand != "" && (c.Continues || item.InsertTextFormat != nil) {
		item.Command = &protocol.Command{Title: "Suggest", Command: r.client.suggestCommand}
	}
	for _, e := range c.Also {
		item.AdditionalTextEdits = append(item.AdditionalTextEdits, protocol.TextEdit{Range: r.rangeOf(e.Span), NewText: e.NewText})
	}
	return item
}
