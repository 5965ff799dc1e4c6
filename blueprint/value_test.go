package blueprint_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
)

func TestAValueSurvivesEncodingJSON(t *testing.T) {
	type request struct {
		Direct  blueprint.Value
		Pointer *blueprint.Value
	}
	const text = `{"Direct":{"z":[1.0,"a\n",null],"a/b":{"":true}},"Pointer":18446744073709551615}`
	var r request
	if err := json.Unmarshal([]byte(text), &r); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(r); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
	member := r.Direct.Get("a/b")
	if member.Parent() != &r.Direct || member.Get("").Pointer() != "/a~1b/" || member.Span.Text() != `{"":true}` {
		t.Errorf("%s is at %s", member.Span.Text(), member.Pointer())
	}
}

func TestUnmarshalKeepsAValuesLimits(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }
	values := func(n int) string { return "[" + strings.Repeat("0,", n-3) + `{"a":0}]` }
	for text, ok := range map[string]bool{
		nested(127): true, nested(128): false, "1e308": true, "[1e999]": false, values(1_000_000): true, values(1_000_001): false,
	} {
		var v blueprint.Value
		if err := json.Unmarshal([]byte(text), &v); (err == nil) != ok {
			t.Errorf("%.20s… (%d bytes): got %v", text, len(text), err)
		}
	}
}
