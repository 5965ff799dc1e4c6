package blueprint_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/corpus"
)

func TestPathCorpus(t *testing.T) {
	type pathCase struct {
		Path   string
		Expect struct {
			OK       bool
			Segments []string
			Display  string
		}
	}
	for _, c := range corpus.Load[pathCase](t, "paths") {
		p, err := blueprint.ParsePath(c.Path)
		// The labels are from an engine with no `ctx` root.
		if ok := err == nil && !p.Ctx; ok != c.Expect.OK {
			t.Errorf("%q: accepted = %v (%v)", c.Path, ok, err)
		} else if ok && (!slices.Equal(p.Keys, c.Expect.Segments) || p.String() != c.Expect.Display) {
			t.Errorf("%q = %q, %s; want %+v", c.Path, p.Keys, p, c.Expect)
		}
	}
}

func TestPathErrorMarksTheOffendingText(t *testing.T) {
	for path, want := range map[string]string{
		"$.a[0].b": "[0]", "$.a..b": "..", "$.a.": ".", "$plan.x": "plan", `$['a']`: "['a']",
		`$.a["b`: `["b`, `$[""]`: `[""]`, "plan": "plan", `$["a"]é.b`: "é", "ctxa": "ctxa",
	} {
		_, err := blueprint.ParsePath(path)
		if e, ok := errors.AsType[*blueprint.PathError](err); !ok || path[e.Start:e.End] != want {
			t.Errorf("%q: error %#v, want one at %q", path, err, want)
		}
	}
}

func FuzzParsePath(f *testing.F) {
	for _, seed := range []string{"$", `ctx.a["b.c"].d`, `$.["a"]`, `$.a"]`, "$.a[0"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		p, err := blueprint.ParsePath(text)
		if e, ok := errors.AsType[*blueprint.PathError](err); ok {
			if e.Start < 0 || e.Start > e.End || e.End > len(text) {
				t.Fatalf("error out of bounds: %#v", e)
			}
			return
		}
		// The normal form has no way to write a quote in brackets.
		if slices.ContainsFunc(p.Keys, func(key string) bool { return strings.Contains(key, `"`) && strings.Contains(key, "]") }) {
			return
		}
		if again, err := blueprint.ParsePath(p.String()); err != nil || !again.Equal(p) || again.Ctx != p.Ctx {
			t.Fatalf("%s reads back as %s, %v", p, again, err)
		}
	})
}

func ExampleParsePath() {
	p, _ := blueprint.ParsePath(`$["plan"].parts["notes.md"]`)
	fmt.Printf("%q\n%s\n", p.Keys, p)
	// Output:
	// ["plan" "parts" "notes.md"]
	// $.plan.parts["notes.md"]
}
