package diag_test

import (
	"encoding/json"
	"testing"

	"github.com/bpc/bpc/diag"
)

func TestJSONHoldsPlacesAndNotTheFile(t *testing.T) {
	span := (&diag.File{Name: "a.yaml", Text: "token: secret\né: b\n"}).Span(18, 19)
	const place = `"file":"a.yaml","range":{"start":{"line":2,"column":4},"end":{"line":2,"column":5}}`
	const nowhere = `"file":"","range":{"start":{"line":0,"column":0},"end":{"line":0,"column":0}}`
	full := diag.Diagnostic{
		Rule: "r", Severity: diag.Error, Message: "m", Label: "l", Help: "h", Span: span, Pointer: "/é",
		Related: []diag.Related{{Span: span, Message: "here"}},
		Fixes:   []diag.Fix{{Title: "t", Safe: true, Edits: []diag.Edit{{Span: span, NewText: "c"}}}},
	}
	for _, c := range []struct {
		value any
		want  string
	}{
		{span, `{` + place + `}`},
		{diag.Fix{PlainUTF8: true}, `{"title":"","safe":false,"edits":[]}`},
		{diag.Diagnostic{}, `{"rule":"","severity":"","message":"","label":"","help":"",` + nowhere + `,"pointer":"","related":[],"fixes":[]}`},
		{&full, `{"rule":"r","severity":"error","message":"m","label":"l","help":"h",` + place + `,"pointer":"/é",` +
			`"related":[{` + place + `,"message":"here"}],"fixes":[{"title":"t","safe":true,"edits":[{` + place + `,"new_text":"c"}]}]}`},
	} {
		if got, err := json.Marshal(c.value); err != nil || string(got) != c.want {
			t.Errorf("got  %s (%v)\nwant %s", got, err, c.want)
		}
	}
}
