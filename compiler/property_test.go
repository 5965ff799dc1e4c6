package compiler_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/workload"
)

// corpusBlueprints returns every so many of the corpus's Blueprints, sound and not.
func corpusBlueprints(t testing.TB, every int) []string {
	type withBlueprint struct{ Blueprint json.RawMessage }
	var texts []string
	for _, suite := range []string{"accept", "naming", "findings", "runs"} {
		for i, c := range corpus.Load[withBlueprint](t, suite) {
			if i%every == 0 {
				texts = append(texts, string(c.Blueprint))
			}
		}
	}
	return texts
}

// yamlWriter writes a value as YAML in a style chosen at random as it goes.
type yamlWriter struct {
	strings.Builder
	rng *rand.Rand
}

var plainWord = regexp.MustCompile(`^[a-m$][a-z_.]*$`)

func (w *yamlWriter) text(s string) string {
	switch style := w.rng.IntN(3); {
	case style == 0 && plainWord.MatchString(s) && s != "false":
		return s
	case style == 1 && strconv.CanBackquote(s):
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return strconv.Quote(s)
}

func (w *yamlWriter) inline(v *blueprint.Value) string {
	var parts []string
	for _, child := range v.Children {
		part := w.inline(child)
		if v.Kind == blueprint.ObjectValue {
			part = w.text(child.Key) + ": " + part
		}
		parts = append(parts, part)
	}
	switch v.Kind {
	case blueprint.ObjectValue:
		return "{" + strings.Join(parts, ", ") + "}"
	case blueprint.ArrayValue:
		return "[" + strings.Join(parts, ", ") + "]"
	case blueprint.StringValue:
		return w.text(v.Text)
	default:
		text, _ := v.MarshalJSON()
		return string(text)
	}
}

func (w *yamlWriter) block(v *blueprint.Value, indent string) {
	ends := []string{"\n", "\n", "  \n", " # 🚀 note\n", "\n\n"}
	for _, child := range v.Children {
		head := "-"
		if v.Kind == blueprint.ObjectValue {
			head = w.text(child.Key) + ":"
		}
		end := ends[w.rng.IntN(len(ends))]
		if len(child.Children) > 0 && w.rng.IntN(4) > 0 {
			w.WriteString(indent + head + end)
			w.block(child, indent+"  ")
		} else {
			w.WriteString(indent + head + " " + w.inline(child) + end)
		}
	}
}

func findings(r *compiler.Result) []string {
	var lines []string
	for _, d := range r.Diagnostics {
		lines = append(lines, fmt.Sprintf("%s %s %s %s (%d related)", d.Severity, d.Rule, d.Pointer, d.Message, len(d.Related)))
	}
	slices.Sort(lines)
	return lines
}

func TestJSONAndYAMLGiveTheSameFindings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, text := range corpusBlueprints(t, 2) {
		fromJSON := compile(t, "a.bp.json", text, compiler.Options{})
		if len(fromJSON.Value.Children) == 0 || strings.Contains(text, "18446744073709551616") { // YAML refuses it earlier
			continue
		}
		w := yamlWriter{rng: rng}
		w.block(fromJSON.Value, "")
		twin := w.String()
		if rng.IntN(2) == 0 {
			twin = "\uFEFF\r\n" + strings.ReplaceAll(twin, "\n", "\r\n")
		}
		fromYAML := compile(t, "a.bp.yaml", twin, compiler.Options{})
		if got, want := findings(fromYAML), findings(fromJSON); !slices.Equal(got, want) {
			t.Fatalf("%s\nas YAML: %q\nas JSON: %q", twin, got, want)
		}
		checkPlaces(t, fromJSON)
		checkPlaces(t, fromYAML)
	}
}

// checkPlaces holds each diagnostic's span to the key or the value that its pointer names.
func checkPlaces(t *testing.T, r *compiler.Result) {
	t.Helper()
	checkBounds(t, r)
	for _, d := range r.Diagnostics {
		v := r.Value
		for _, part := range strings.Split(d.Pointer, "/")[1:] {
			if i, err := strconv.Atoi(part); err == nil && v.Is(blueprint.ArrayValue) {
				v = v.Children[i]
			} else {
				v = v.Get(strings.NewReplacer("~1", "/", "~0", "~").Replace(part))
			}
		}
		within := func(s diag.Span) bool { return s.Contains(r.File, d.Span.Start) && s.Contains(r.File, d.Span.End) }
		if v == nil || !within(v.Span) && !within(v.KeySpan) {
			t.Fatalf("%s\nthis is not placed at its pointer:\n%s", r.File.Text, dump([]diag.Diagnostic{d}))
		}
	}
}

func checkBounds(t *testing.T, r *compiler.Result) {
	t.Helper()
	for _, d := range r.Diagnostics {
		spans := []diag.Span{d.Span}
		for _, related := range d.Related {
			spans = append(spans, related.Span)
		}
		for _, fix := range d.Fixes {
			for _, e := range fix.Edits {
				spans = append(spans, e.Span)
			}
		}
		for _, s := range spans {
			if s.File == nil || s.Start < 0 || s.Start > s.End || s.End > len(s.File.Text) || !utf8.ValidString(s.Text()) || d.Message == "" {
				t.Fatalf("%s %q has the span %d..%d in\n%s", d.Rule, d.Message, s.Start, s.End, r.File.Text)
			}
		}
	}
}

func TestSoundWorkloadsRaiseNothing(t *testing.T) {
	sound := []workload.Object{workload.Branches(200)}
	for seed := range uint64(20) {
		sound = append(sound, workload.Blueprint(workload.Options{Steps: 50, Seed: seed}))
	}
	for _, w := range sound {
		for name, text := range map[string][]byte{"w.bp.json": w.JSON(), "w.bp.yaml": w.YAML()} {
			if found := compile(t, name, string(text), compiler.Options{}).Diagnostics; len(found) > 0 {
				t.Fatal(dump(found))
			}
		}
	}
}

func TestEachMisspeltRefIsOneDiagnostic(t *testing.T) {
	r := compile(t, "w.bp.json", string(workload.Blueprint(workload.Options{Steps: 300, Faults: 40}).JSON()), compiler.Options{})
	if len(r.Diagnostics) != 40 || slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return len(d.Fixes) == 0 }) {
		t.Errorf("want 40 diagnostics, each with its fix:\n%s", dump(r.Diagnostics))
	}
}
