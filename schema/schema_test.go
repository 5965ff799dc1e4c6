package schema_test

import (
	"encoding/json"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/schema"
)

func passes(t *testing.T, s *jsonschema.Schema, text string) bool {
	t.Helper()
	var value any
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatal(err)
	}
	return s.Validate(value) == nil
}

// The compiler validates only after it has expanded file references, so they are tested here.
func TestBlueprintAsAuthorsWriteIt(t *testing.T) {
	for version, newer := range map[string]bool{"0.32": true, "0.31.9": false, "0.26": false} {
		engine, _ := blueprint.ParseEngine(version)
		s := jsonschema.MustCompileString("blueprint.json", string(schema.Blueprint(engine)))
		for agent, want := range map[string]bool{
			`{"$agent_md": "agents/a.md"}`: true,
			`{"$agent_md": "a..b.md", "kind": "lua", "spec": {"source": {"$file": "a"}}}`:   true,
			`{"name": "a", "kind": "lua", "profile": {"system_prompt": {"$file": "a.md"}}}`: true,
			`{"name": "a", "kind": "lua", "max_concurrency": 1}`:                            newer,
			`{"name": "a"}`:                                   false,
			`{"$agent_md": "../a.md"}`:                        false,
			`{"$agent_md": "/a.md"}`:                          false,
			`{"$agent_md": "a.md", "model": "opus"}`:          false,
			`{"name": {"$file": "a", "b": 1}, "kind": "lua"}`: false,
		} {
			if got := passes(t, s, `{"id": "a", "flow": {"kind": "seq", "children": []}, "agents": [`+agent+`]}`); got != want {
				t.Errorf("engine %s: %s passes: %v", engine, agent, got)
			}
		}
	}
}

func TestProjectionKeyAgreesWithItsGoType(t *testing.T) {
	s := jsonschema.MustCompileString("key.json", string(schema.ProjectionKey()))
	for text, want := range map[string]bool{
		`{"task_id": "t"}`: true,
		`{"task_id": "t", "run_id": null, "step": "", "path": "$.a"}`: true,
		`{"step": "a"}`:               false,
		`{"task_id": null}`:           false,
		`{"task_id": "t", "step": 1}`: false,
	} {
		err := json.Unmarshal([]byte(text), new(placement.ProjectionKey))
		if got := passes(t, s, text); got != want || (err == nil) != want {
			t.Errorf("%s: the schema says %v, and the type %v", text, got, err)
		}
	}
}
