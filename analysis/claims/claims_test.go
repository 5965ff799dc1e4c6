package claims_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/decode"
	bpjson "github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/workload"
)

func model(text string) *blueprint.Blueprint {
	b, _ := decode.Blueprint(bpjson.Parse(&diag.File{Text: text}).Root, blueprint.Engine{})
	return b
}

func TestNamingCorpus(t *testing.T) {
	type clash struct {
		Name  string
		Steps []string
	}
	type entry struct {
		Canonical string
		Aliases   []string
	}
	type table struct {
		Error              *clash
		Entries            []entry
		Producers, Resolve map[string]string
		Warnings           []clash
	}
	type namingCase struct {
		ID        string
		Blueprint json.RawMessage
		Expect    table
	}
	for _, c := range corpus.Load[namingCase](t, "naming") {
		names, warnings, err := claims.FromBlueprint(model(string(c.Blueprint)))
		got := table{Entries: []entry{}, Producers: map[string]string{}, Resolve: map[string]string{}, Warnings: []clash{}}
		if first, ok := errors.AsType[*claims.StepNamingError](err); ok {
			got.Error = &clash{first.Name, []string{first.First.Ref, first.Second.Ref}}
			names, warnings = new(claims.StepNaming), nil
		}
		for _, e := range names.Entries() {
			got.Entries = append(got.Entries, entry{e.Canonical, e.Aliases})
			got.Producers[e.Ref], _ = names.CanonicalOfProducer(e.Ref)
			for _, claim := range e.Claims {
				canonical, ok := names.Resolve(claim.Name)
				if ok {
					got.Resolve[claim.Name] = canonical
				}
				if stands := ok && canonical == e.Canonical; stands != (claim.Fate == claims.Stands) {
					t.Errorf("%s: %+v, but the name resolves to %q", c.ID, claim, canonical)
				}
			}
		}
		for _, w := range warnings {
			got.Warnings = append(got.Warnings, clash{w.Name, []string{w.First.Ref, w.Second.Ref}})
		}
		if !reflect.DeepEqual(got, c.Expect) {
			t.Errorf("%s:\n got %+v\nwant %+v", c.ID, got, c.Expect)
		}
	}
}

// steps builds a model from words of the form ref:out or ref:out:projection_name.
func steps(words string) *blueprint.Blueprint {
	var nodes, agents []string
	for word := range strings.FieldsSeq(words) {
		parts := strings.Split(word, ":")
		nodes = append(nodes, fmt.Sprintf(`{"kind": "step", "ref": %q, "out": {"op": "path", "at": %q}}`, parts[0], parts[1]))
		if len(parts) > 2 {
			agents = append(agents, fmt.Sprintf(`{"name": %q, "meta": {"projection_name": %q}}`, parts[0], parts[2]))
		}
	}
	return model(`{"flow": {"kind": "seq", "children": [` + strings.Join(nodes, ",") + `]}, "agents": [` + strings.Join(agents, ",") + `]}`)
}

func TestCasesBeyondTheCorpus(t *testing.T) {
	for _, c := range []struct {
		steps, name, owner string
		warnings, errors   int
	}{
		{`a:$["x.y"]`, "x.y", "a", 0, 0},
		{`a:$.r["x.y"]`, "r", "a", 0, 0},
		{`a:ctx.r b:$.r`, "r", "b", 0, 0},
		// The engine misses a claim through brackets, so it must not refuse.
		{`a:$["x.y"] b:$:x.y`, "x.y", "x.y", 1, 0},
		// Nor may such a claim hide a collision that the engine does see.
		{`a:$["x.y"] b:$:x.y c:$:x.y`, "x.y", "x.y", 1, 1},
		{`a:$.r:p b:$.r c:$.r`, "r", "p", 0, 2},
	} {
		names, warnings, err := claims.FromBlueprint(steps(c.steps))
		all, _ := errors.AsType[claims.StepNamingErrors](err)
		if owner, _ := names.Resolve(c.name); owner != c.owner || len(warnings) != c.warnings || len(all) != c.errors {
			t.Errorf("%s: %q is %q, with warnings %v and errors %v", c.steps, c.name, owner, warnings, err)
		}
	}
}

func BenchmarkFromBlueprint(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		bp := model(string(workload.Blueprint(workload.Options{Steps: n}).Minified()))
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				if _, _, err := claims.FromBlueprint(bp); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
