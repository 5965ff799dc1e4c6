package changes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/syntax/yaml"
	"github.com/bpc/bpc/internal/workload"
)

type object = map[string]any

// settings has a value for most keys that a workload leaves out.
const settings = `{
  "metadata": {"description": "d", "tags": ["a", "b"], "default_run_ttl_secs": 5, "lints": {"unused-agent": "allow"}},
  "hints": {"global": {"launch_schema": {"type": "object", "properties": {"issue": {"type": "string", "maxLength": 99}}}, "other": [1, 2]}},
  "metas": [{"name": "m", "ctx": {"k": true}}, {"name": "n", "ctx": 1}],
  "subprocesses": [{"name": "t", "argv": ["a", "b"], "env": {"K": "v"}, "timeout_ms": 9}],
  "projection_placement": {"dir_template": "out/{task_id}"}, "default_agent_ctx": {"tone": "dry"},
  "default_context_policy": {"exclude": ["x"]}, "spawner_hints": {"layers": ["l"]}, "strategy": {"strict_binding": true}}`

func generated(t *testing.T, seed uint64) object {
	t.Helper()
	var b object
	for _, text := range [][]byte{workload.Blueprint(workload.Options{Steps: 5, Seed: seed}).JSON(), []byte(settings)} {
		if err := json.Unmarshal(text, &b); err != nil {
			t.Fatal(err)
		}
	}
	return b
}

// visit calls change on each value in v, the innermost first and in a fixed order, and puts the result in its place.
func visit(key string, v any, change func(key string, v any) any) any {
	switch v := v.(type) {
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			v[key] = visit(key, v[key], change)
		}
	case []any:
		for i := range v {
			v[i] = visit(key, v[i], change)
		}
	}
	return change(key, v)
}

// written returns v as JSON or Lua, with the keys of its objects in a random order.
func written(rng *rand.Rand, v any, lua bool) string {
	var parts []string
	switch v := v.(type) {
	case object:
		form := map[bool]string{false: "%q: %s", true: "[%q] = %s"}[lua]
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, fmt.Sprintf(form, key, written(rng, v[key], lua)))
		}
		rng.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		return "{" + strings.Join(parts, ",\n") + "}"
	case []any:
		for _, item := range v {
			parts = append(parts, written(rng, item, lua))
		}
		return fmt.Sprintf(map[bool]string{false: "[%s]", true: "{%s}"}[lua], strings.Join(parts, ", "))
	}
	text, _ := json.Marshal(v)
	return string(text)
}

func golden(u *project.Unit) string { return meaning.Describe(u.Result).Text() }

func TestAChangeOfFormGivesNothing(t *testing.T) {
	for seed := range uint64(45) {
		rng, files := rand.New(rand.NewPCG(seed, 17)), memfs.FS{}
		old := compiled(t, "a.json", written(rng, generated(t, seed), false), nil)
		b := visit("", generated(t, seed), func(key string, v any) any {
			node, _ := v.(object)
			list, _ := v.([]any)
			switch {
			case rng.IntN(2) == 0:
			case key == "system_prompt":
				name := fmt.Sprint(len(files), ".txt")
				files[name] = v.(string)
				return object{"$file": name}
			case list != nil && (key == "agents" || key == "metas"):
				rng.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
			case node["kind"] == "let":
				node["kind"], node["at"] = "assign", object{"op": "path", "at": node["at"]}
			case node["kind"] == "operator":
				node["meta"], node["profile"].(object)["tools"] = object{"tags": []any{}}, []any{}
			case node["op"] == "path":
				node["at"] = `$["` + strings.TrimPrefix(node["at"].(string), "$.") + `"]`
			case node["kind"] != nil:
				return object{"kind": "seq", "children": []any{v, object{"kind": "seq", "children": []any{}}}}
			}
			return v
		})
		asYAML, _ := yaml.Marshal(b)
		form := [][2]string{{"b.json", written(rng, b, false)}, {"b.yaml", "# A comment.\n" + string(asYAML)}, {"b.bp.lua", "return " + written(rng, b, true)}}[seed%3]
		now := compiled(t, form[0], form[1], files)
		if found := told(Compare(t.Context(), old, now)) + told(Compare(t.Context(), now, old)); found != "" {
			t.Fatalf("seed %d:\n%s\n%s", seed, found, form[1])
		}
		if golden(old) != golden(now) {
			t.Fatalf("seed %d: the golden files differ:\n%s", seed, strings.Join(shortDiff(golden(old), golden(now)), "\n"))
		}
	}
}

// mutated returns a value that means something else than v, or nil.
func mutated(rng *rand.Rand, key string, v any) any {
	switch v := v.(type) {
	case bool:
		return !v
	case float64:
		return v + 1
	case string:
		return cmp.Or(map[string]string{"eq": "ne", "all": "all_settled", "allow": "warn", "ws_operator": "ws_claude_code"}[v], v+"x")
	case []any:
		// An empty `seq` stands only in an arm, so every item means something.
		if i := rng.IntN(len(v) + 1); i+1 < len(v) && key != "agents" && key != "metas" {
			v[i], v[i+1] = v[i+1], v[i]
			return v
		}
		if len(v) > 0 {
			i := rng.IntN(len(v))
			return slices.Delete(v, i, i+1)
		}
	case object:
		if v["kind"] == "branch" {
			v["then"], v["else"] = v["else"], v["then"]
			return v
		}
		if v["kind"] == "step" {
			return object{"kind": "try", "body": v, "catch": object{"kind": "seq", "children": []any{}}}
		}
	}
	return nil
}

func TestAChangeOfMeaningGivesSomething(t *testing.T) {
	tried := 0
	for seed := range uint64(12) {
		rng := rand.New(rand.NewPCG(seed, 18))
		old, values := compiled(t, "a.json", written(rng, generated(t, seed), false), nil), 0
		visit("", generated(t, seed), func(_ string, v any) any { values++; return v })
		for range 70 {
			pick, what := rng.IntN(values), ""
			b := visit("", generated(t, seed), func(key string, v any) any {
				if pick--; pick == -1 {
					if other := mutated(rng, key, v); other != nil {
						what = fmt.Sprint(key, ": ", other)
						return other
					}
				}
				return v
			})
			now := compile(t, "b.json", written(rng, b, false), nil)
			if what == "" || now.Result.HasErrors() {
				continue
			}
			tried++
			if found := told(Compare(t.Context(), old, now)); found == "" || strings.Contains(found, unworded) || golden(old) == golden(now) {
				t.Fatalf("seed %d, %s: the golden file changes: %t, and the changes are:\n%s", seed, what, golden(old) != golden(now), found)
			}
		}
	}
	if tried < 200 {
		t.Errorf("only %d of the changes compiled", tried)
	}
}

// A pipeline's changes are told by its stages, and leave the nodes that those imply unsaid.
func TestEveryChangeToAPipelineIsToldByItsStages(t *testing.T) {
	options := []string{
		"", "gate = true", `halt_on = { "PASS" }`, `skip_on = { "BLOCKED" }`, `input = "$.other"`, `out = "$.ID_out"`,
		`retry = { max = 1, fix = B.stage "fix_ID" { agent = "coder", input = "$.issue" } }`,
		`retry = { max = 2, fix = B.stage "fix_ID" { agent = "commit", input = "$.issue" } }`,
	}
	rng := rand.New(rand.NewPCG(1, 19))
	stage := func(id string) string {
		option := strings.ReplaceAll(options[rng.IntN(len(options))], "ID", id)
		return fmt.Sprintf(`B.stage %q { agent = %q, %s },`, id, []string{"reviewer", "tester"}[rng.IntN(2)], option)
	}
	for range 120 {
		stages := []string{stage("a"), stage("b"), stage("c")}
		before := strings.Join(stages, "\n")
		switch i, j := rng.IntN(3), rng.IntN(3); rng.IntN(4) {
		case 0:
			stages[i], stages[j] = stages[j], stages[i]
		case 1:
			stages = slices.Delete(stages, i, i+1)
		case 2:
			stages = slices.Insert(stages, i, stage("d"))
		default:
			stages[i] = stage(string(rune('a' + i)))
		}
		after := strings.Join(stages, "\n")
		old, now := compiled(t, "a.bp.lua", pipeline(before), nil), compiled(t, "b.bp.lua", pipeline(after), nil)
		if found := told(Compare(t.Context(), old, now)); (found == "") != (golden(old) == golden(now)) || strings.Contains(found, unworded) {
			t.Fatalf("from\n%s\nto\n%s\nthe changes are:\n%s", before, after, found)
		}
	}
}
