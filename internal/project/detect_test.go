package project

import (
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/source"
)

func TestIsBlueprint(t *testing.T) {
	deep := strings.Repeat("[", 200) + strings.Repeat("]", 200)
	for _, c := range []struct {
		name, text string
		want       bool
	}{
		{"a.Bp.Lua", "", true},
		{"bp.lua", `return {flow = {kind = "seq"}}`, false},
		{"a.bp.txt", "flow: {kind: seq}", false},
		{"a.YML", "flow:\n  kind: seq\n  children: [\n", true},
		{"a.json", `{"flow": {"kind": "step", "ref": "caf` + "\xe9", true},
		{"a.json", string(source.Encode(`{"flow": {"kind": "let"}}`, "\xFF\xFE")), true},
		{"a.json", `{"id": "caf` + "\xe9" + `", "flow": {"kind": "seq"}}`, true},
		{"a.yaml", "# caf\xe9\nflow: {kind: seq}", true},
		{"a.yaml", "flow: {kind: Seq}", true},
		{"a.yaml", "first: &f {kind: seq}\nflow: *f", true},
		{"a.yaml", "flow: {kind: seq}\nx: " + deep, true},
		{"a.yaml", "flow: {kind: seq}\nx: &x [" + strings.Repeat("1,", 1000) + "]\ny: [" + strings.Repeat("*x,", 1000) + "]", true},
		{"a.yaml", "flow:\n  children: " + deep + "\n  kind: seq", true},
		{"a.json", `{"flow": {"children": ` + deep + `, "kind": "seq"}}`, true},
		{"a.json", `{"flow": {"children": []}}`, false},
		{"a.yaml", "# flow: none", false},
		{"a.json", `{"flow": {"kind": "oauth"}}`, false},
		{"a.json", `[{"flow": {"kind": "seq"}}]`, false},
		{"a.yaml", "flow: seq", false},
		{"a.bptest.yaml", "flow: {kind: seq}", false},

		// One slip away.
		{"a.yaml", "id: a\nflow: {kind: stpe, ref: a}", true},
		{"a.yaml", "id: a\nflow: {knid: seq, children: []}", true},
		{"a.yaml", "id: a\nflow: {type: step, ref: a}", true},
		{"a.yaml", "id: a\nflow: {kind: sequence, children: [{kind: step, ref: a}]}", true},
		{"a.yaml", "id: a\nflow: {kind: agent, ref: a, in: {op: path, at: $.a}}", true},
		{"a.yaml", "id: a\nflow: {children: []}", true},
		{"a.yaml", "id: a\nflow: [{kind: step, ref: a}]", true},
		{"a.json", `{"id": "a", "flwo": {"kind": "seq"}, "agents": []}`, true},
		{"a.json", `{"id": "a", "Flow": {"kind": "step"}, "agents": []}`, true},
		{"a.yaml", "id: a\nagents: []\nworkflow: {kind: seq}", true},

		// Other tools' files.
		{"a.yaml", "flow: {kind: stpe, ref: a}", false},
		{"a.yaml", "id: a\nflow: {kind: oauth}", false},
		{"a.yaml", "id: a\nflow: {kind: set}", false},
		{"a.yaml", "id: a\nflow: implicit\nagents: []", false},
		{"a.yaml", "id: a\nflow: {type: sequence, children: [{type: action}]}", false},
		{"a.yaml", "id: a\nflow: {in: 3, out: 4}", false},
		{"a.yaml", "id: a\nagents: [x]\nflows: [{name: login}]", false},
	} {
		if got := IsBlueprint(c.name, []byte(c.text)); got != c.want {
			t.Errorf("%s %.80q: %v", c.name, c.text, got)
		}
	}
}
