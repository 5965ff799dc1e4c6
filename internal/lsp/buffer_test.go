package lsp

import (
	"strings"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// FuzzEdits holds a buffer to a model that counts by itself. Each three bytes of
// the script are an edit: its start, its end and what it inserts.
func FuzzEdits(f *testing.F) {
	f.Add("a😀b\r\nc\rd\n", []byte{1, 2, 3, 3, 4, 1, 0, 200, 2, 5, 5, 4, 2, 1, 0})
	f.Add("ab\rcd\r\nef😀gh", []byte{9, 10, 1, 6, 7, 2, 3, 4, 1, 2, 2, 3, 0, 1, 0})
	f.Add("", []byte{0, 0, 2, 1, 1, 1, 1, 1, 4, 0, 9, 7})
	f.Add("\uFEFF{\"flow\": {\"kind\": \"seq\"}}", []byte{0, 1, 0, 9, 12, 6, 3, 3, 8})
	inserts := []string{"", "\n", "\r", "\r\n", "😀", "é", `"`, "\uFEFF", "x\ny", "\u2028"}
	f.Fuzz(func(t *testing.T, model string, script []byte) {
		model = strings.ToValidUTF8(model, "?")
		b := newBuffer(protocol.TextDocumentItem{URI: "untitled:a", LanguageID: "json", Text: model}, "/")
		var changes []any
		for ; len(script) >= 3; script = script[3:] {
			var stops []int
			for i := range model + " " {
				if i == 0 || !strings.HasPrefix(model[i-1:], "\r\n") {
					stops = append(stops, i)
				}
			}
			from, to := stops[int(script[0])%len(stops)], stops[int(script[1])%len(stops)]
			r := protocol.Range{Start: positionIn(model, from), End: positionIn(model, to)}
			// Editors may point past the end of a line, or of the file.
			if to == len(model) && script[2] >= 128 {
				r.End.Line += 2
			} else if to == len(model) || model[to] == '\n' || model[to] == '\r' {
				r.End.Character += uint32(script[2])
			}
			insert := inserts[int(script[2])%len(inserts)]
			model = model[:min(from, to)] + insert + model[max(from, to):]
			changes = append(changes, protocol.TextDocumentContentChangeEvent{Range: &r, Text: insert})
		}
		if got := b.edited(2, changes).text; got != model {
			t.Errorf("got %q, want %q", got, model)
		}
	})
}

func TestAWholeTextReplacesTheBuffer(t *testing.T) {
	b := (&buffer{text: "old"}).edited(2, []any{
		protocol.TextDocumentContentChangeEventWhole{Text: "new"},
		protocol.TextDocumentContentChangeEvent{Range: &protocol.Range{}, Text: "re"},
	})
	if b.text != "renew" {
		t.Errorf("got %q", b.text)
	}
}
