package yaml

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/syntax"
)

func parse(text string) *syntax.Document { return Parse(&diag.File{Name: "a.yaml", Text: text}) }

func jsonOf(n *syntax.Node) string {
	data, _ := n.MarshalJSON()
	return string(data)
}

func TestCorpus(t *testing.T) {
	type labelled struct {
		ID, Text string
		Expect   struct {
			OK    bool
			Value any
		}
	}
	for _, c := range corpus.Load[labelled](t, "yaml") {
		doc := parse(c.Text)
		if !c.Expect.OK {
			if len(doc.Problems) != 1 {
				t.Errorf("%s: %q has %d problems, want 1", c.ID, c.Text, len(doc.Problems))
			}
			continue
		}
		var got any
		decoder := json.NewDecoder(bytes.NewReader([]byte(jsonOf(doc.Root))))
		decoder.UseNumber()
		if err := decoder.Decode(&got); err != nil || len(doc.Problems) > 0 || !reflect.DeepEqual(got, c.Expect.Value) {
			t.Errorf("%s: %q reads as %s with %d problems, want %v", c.ID, c.Text, jsonOf(doc.Root), len(doc.Problems), c.Expect.Value)
		}
	}
}
