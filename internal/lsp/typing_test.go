package lsp

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
)

var features = []string{
	"hover", "definition", "references", "documentHighlight", "documentLink", "documentSymbol",
	"prepareRename", "rename", "codeAction", "inlayHint",
}

// TestTyping types the examples in a character at a time, and asks as it goes.
func TestTyping(t *testing.T) {
	for _, name := range []string{"minimal/summarise.bp.json", "review/review.bp.yaml", "lua/review.bp.lua"} {
		t.Run(filepath.Ext(name), func(t *testing.T) {
			t.Parallel()
			e := newEditor(t, compiler.Compile)
			e.must(os.CopyFS(e.dir, os.DirFS("../../examples")))
			text := e.text(e.uri(name))
			if filepath.Ext(name) == ".yaml" {
				text = "# é😀\r\n" + strings.ReplaceAll(text, "\n", "\r\n")
			}
			e.history = map[string][]int32{}
			e.initialize("full")
			uri := e.uri(name)
			e.open(uri, "", "")
			var pending []func()
			for i := range text + " " {
				typed := len(e.texts[uri])
				if i == 0 || strings.HasPrefix(text[i-1:], "\r\n") {
					continue
				}
				e.edit(uri, typed, typed, text[typed:i])
				if i%3 > 0 && i < len(text) {
					continue
				}
				pending = append(pending, e.askLater("completion", uri, i), e.askLater(features[i%len(features)], uri, i*7%(i+1)))
				// Now and then the next keystroke comes before the answers.
				if i%5 > 0 || i == len(text) {
					for _, wait := range pending {
						wait()
					}
					pending = nil
				}
			}
			if last := e.settle()[uri]; len(last.Diagnostics) > 0 || *last.Version != e.versions[uri] {
				t.Errorf("at the end, version %d: %+v", *last.Version, last.Diagnostics)
			}
			for i, version := range e.history[uri][1:] {
				if version <= e.history[uri][i] {
					t.Errorf("version %d was published after %d", version, e.history[uri][i])
				}
			}
			if logged := e.takeLog(); logged != "" {
				t.Errorf("the server logged:\n%.3000s", logged)
			}
		})
	}
}

// askLater sends a request, and returns a function that checks its answer.
func (e *editor) askLater(feature, uri string, offset int) func() {
	text := e.texts[uri]
	params := e.at(uri, len(strings.ToValidUTF8(text[:offset], "")))
	waiter, err := e.conn.DispatchCall(e.Context(), "textDocument/"+feature, params)
	e.must(err)
	return func() {
		var raw json.RawMessage
		err := waiter.Wait(e.Context(), &raw)
		if codeOf(err) == codeContentModified && e.texts[uri] != text {
			return
		}
		if err != nil && codeOf(err) != codeRequestFailed {
			e.Fatalf("%s after %q: %v\n%.3000s", feature, text, err, e.takeLog())
		}
		if feature != "completion" {
			return
		}
		var list reply
		e.must(json.Unmarshal(raw, &list))
		cursor := positionIn(text, offset)
		for _, item := range list.Items {
			if r := item.TextEdit.Range; r.Start.Line != cursor.Line || r.End != cursor || r.Start.Character > cursor.Character {
				e.Fatalf("completion %q after %q replaces %v, with the cursor at %v", item.Label, text, r, cursor)
			}
		}
	}
}
