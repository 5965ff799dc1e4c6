package decode

import (
	"bytes"
	stdjson "encoding/json"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/workload"
)

type acceptCase struct {
	ID        string
	Blueprint stdjson.RawMessage
	Expect    struct{ Stage string }
}

func engines(t testing.TB) []blueprint.Engine {
	older, err := blueprint.ParseEngine("0.26")
	if err != nil {
		t.Fatal(err)
	}
	return []blueprint.Engine{older, {}}
}

func parse(text []byte) *syntax.Document {
	return json.Parse(&diag.File{Name: "a.json", Text: string(text)})
}

func unmarshal(t testing.TB, text []byte) any {
	var value any
	decoder := stdjson.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

// beyondSchema matches what JSON Schema cannot judge as the engine does: 3.0, -0, and a version of twenty digits.
var beyondSchema = regexp.MustCompile(`"(max|default_run_ttl_secs)":(-0|\d+\.0|\d+[eE])|"schema_version":"[^"]*\d{20}`)

var jargon = regexp.MustCompile(`additionalProperties|anyOf|allOf|#/|%!|does not fit the Blueprint format|jsonschema`)

// agree holds the decoder, its explanation and the whole schema to one verdict, which it returns.
func agree(t *testing.T, text []byte, engine blueprint.Engine) (fits bool) {
	t.Helper()
	root := parse(text).Root
	d := &decoder{engine: engine}
	d.root(root)
	fits = len(d.misfits) == 0
	problems := d.explain(root, "Blueprint")
	if fits != (len(problems) == 0) {
		t.Fatalf("engine %s: the decoder says %v, but there are %d problems in %s", engine, fits, len(problems), text)
	}
	for _, p := range problems {
		if jargon.MatchString(p.Message+p.Help) || p.Span.File == nil {
			t.Fatalf("engine %s: badly explained as %q (%s): %s", engine, p.Message, p.Help, text)
		}
	}
	if err := definition("Blueprint", engine).Validate(unmarshal(t, text)); fits != (err == nil) && !beyondSchema.Match(text) {
		t.Fatalf("engine %s: the decoder says %v and the schema %v for %s", engine, fits, err, text)
	}
	return fits
}

func TestDecoderAndSchemaAgreeWithTheEngine(t *testing.T) {
	both := engines(t)
	for _, c := range corpus.Load[acceptCase](t, "accept") {
		if !syntax.Whole(parse(c.Blueprint).Root) {
			continue // refused as text
		}
		agree(t, c.Blueprint, both[1])
		if fits := agree(t, c.Blueprint, both[0]); fits != (c.Expect.Stage != "parse") {
			t.Errorf("%s: fits is %v, but the engine stops at %q", c.ID, fits, c.Expect.Stage)
		}
	}
}

// A mutator spoils Blueprints with keys and values drawn from sound ones.
type mutator struct {
	*rand.Rand
	keys   []string
	values [][]byte
}

// containers calls visit on every list and object in value, in a fixed order.
func containers(value any, visit func(any)) {
	switch v := value.(type) {
	case map[string]any:
		visit(v)
		for _, key := range slices.Sorted(maps.Keys(v)) {
			containers(v[key], visit)
		}
	case []any:
		visit(v)
		for _, item := range v {
			containers(item, visit)
		}
	}
}

func pick[T any](r *rand.Rand, list []T) T { return list[r.IntN(len(list))] }

const oddValues = `null true 0 1 -1 1.5 4294967295 4294967296 18446744073709551616 "" "x" [] {} [[]] [{}] [null] ["x"] {"x":1} {"x":"deny"}
	"$" "ctx" "ctx.a" "ctxa" "$." "$.a[0]" "$.[\"a\"]" "$[\"\"]" "$[\"a\"]b" "$.a\n" "let" "assign" "path" "lit" "1.2.3-rc.1"
	{"op":"path","at":"ctx.a"} {"op":"path","at":"a"} {"op":"lit","value":"$.a"} {"kind":"let","at":"$.a","value":{"op":"lit","value":1}}`

func (m *mutator) mutate(t *testing.T, root any) {
	var all []any
	containers(root, func(c any) { all = append(all, c) })
	value := unmarshal(t, pick(m.Rand, m.values))
	if m.IntN(2) == 0 {
		value = unmarshal(t, []byte(pick(m.Rand, strings.Fields(oddValues))))
	}
	switch c := pick(m.Rand, all).(type) {
	case []any:
		if len(c) > 0 {
			c[m.IntN(len(c))] = value
		}
	case map[string]any:
		key := pick(m.Rand, append(slices.Sorted(maps.Keys(c)), pick(m.Rand, m.keys)))
		switch m.IntN(6) {
		case 0:
			delete(c, key)
		case 1:
			c[pick(m.Rand, []string{key + "s", "<<", "", "a/b %~", pick(m.Rand, m.keys)})] = c[key]
			delete(c, key)
		default:
			c[key] = value
		}
	}
}

func TestDecoderAndSchemaAgreeOnMutants(t *testing.T) {
	m := &mutator{Rand: rand.New(rand.NewPCG(1, 2)), keys: []string{"max_concurrency", "timeout_ms"}}
	seeds := [][]byte{
		[]byte(`{"id":"a","flow":{"kind":"let","at":"ctx.a","value":{"op":"lit","value":1}},"agents":[{"name":"a","kind":"lua","max_concurrency":1}]}`),
		[]byte(`{"id":"a","flow":{"kind":"assign","at":"$.a","value":{"op":"lit","value":1}},"subprocesses":[{"name":"a","argv":[],"timeout_ms":1}]}`),
		workload.Blueprint(workload.Options{Steps: 6}).Minified(),
	}
	seeds = slices.Repeat(seeds, 15)
	for _, c := range corpus.Load[acceptCase](t, "accept") {
		if c.Expect.Stage != "parse" && (strings.HasPrefix(c.ID, "shape/") || strings.HasPrefix(c.ID, "template/")) {
			seeds = append(seeds, c.Blueprint)
		}
	}
	for _, seed := range seeds {
		syntax.Walk(parse(seed).Root, func(n *syntax.Node) bool {
			m.keys, m.values = append(m.keys, n.Key), append(m.values, []byte(n.Span.Text()))
			return true
		})
	}
	verdicts := map[bool]int{}
	for range 3000 {
		root := unmarshal(t, pick(m.Rand, seeds))
		for range 1 + m.IntN(2) {
			m.mutate(t, root)
		}
		text, err := stdjson.Marshal(root)
		if err != nil {
			t.Fatal(err)
		}
		for _, engine := range engines(t) {
			verdicts[agree(t, text, engine)]++
		}
	}
	if verdicts[true] < 300 || verdicts[false] < 300 {
		t.Errorf("the mutants are too one-sided to show much: %v", verdicts)
	}
}
