package simulate_test

import (
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/simulate"
)

func TestAShortTraceKeepsTheChoicesAndTheEnd(t *testing.T) {
	const flow = `{"kind": "loop", "counter": {"op": "path", "at": "$.n"}, "cond": {"op": "lit", "value": true}, "max": 500, "body":
		{"kind": "step", "ref": "a", "in": {"op": "lit", "value": 1}, "out": {"op": "path", "at": "$.a"}}}`
	b := model(t, flow, `, "agents": [{"name": "a", "kind": "lua"}]`)
	result := play(b, simulate.Run{Answers: map[string][]simulate.Answer{"a": {simulate.Text("first"), simulate.Text("later")}}})
	const want = `loop round 1 of at most 500: true
  step a: $.a = "first"
loop round 2 of at most 500: true
  step a: $.a = "later"
… 990 more lines
loop round 498 of at most 500: true
  step a: $.a = "later"
loop round 499 of at most 500: true
  step a: $.a = "later"
loop round 500 of at most 500: true
  step a: $.a = "later"
loop ends at its max of 500 rounds`
	if got := strings.Join(result.ShortTrace(), "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
