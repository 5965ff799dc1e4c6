package yaml

import (
	stdjson "encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

func marshal(t *testing.T, v any) string {
	t.Helper()
	text, err := Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestMarshalLayout(t *testing.T) {
	tree := json.Parse(&diag.File{Text: `{"z": "$.a", "steps": [{"prompt": "one\n\n  two\n", "n": 1.0}, [true, null], "a\nb"],
		"a": {"empty": {}, "none": [], "1": "0o17", "yes": "<task>"}}`}).Root
	const want = `z: $.a
steps:
  - prompt: |
      one

        two
    "n": 1.0
  - - true
    - null
  - |-
    a
    b
a:
  empty: {}
  none: []
  "1": "0o17"
  "yes": <task>
`
	if got := marshal(t, tree); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestMarshalKeepsNumbers(t *testing.T) {
	for number, want := range map[string]string{
		"1": "1", "1.0": "1.0", "1E3": "1000.0", "-0": "-0.0", "1e-7": "1e-7",
		"18446744073709551615": "18446744073709551615", "100000000000000000000": "1e20",
	} {
		if got := jsonOf(parse(marshal(t, stdjson.RawMessage(number))).Root); got != want {
			t.Errorf("%s reads back as %s, want %s", number, got, want)
		}
	}
}

func TestMarshalRefusesWhatCannotBeRead(t *testing.T) {
	if _, err := Marshal(stdjson.RawMessage(brackets(syntax.MaxDepth))); err != nil {
		t.Error(err)
	}
	if _, err := Marshal(stdjson.RawMessage(brackets(syntax.MaxDepth + 1))); err == nil {
		t.Error("a value that nests too deep was written")
	}
}

// oddPieces make strings that YAML could take for something else.
var oddPieces = append(strings.Fields(`a b é 😀 - ? : , [ ] { } # & * ! | > ' " % @ \ --- ... << = ~ null true No 0 1 0x1F 0o7 0b1 1e3 1_0 . .inf + 2001-01-01`),
	" ", " ", "\n", "\n", "\n", "\r", "\t", "\x00", "\x7f", "\u0085", "\u00a0", "\u2028", "\uFEFF", strings.Repeat("k", 1020))

// randomValue returns JSON data whose keys and strings come from text.
func randomValue(r *rand.Rand, depth int, text func() string) any {
	switch kind := r.IntN(8); {
	case kind < 2 && depth > 0:
		list := []any{}
		for range r.IntN(4) {
			list = append(list, randomValue(r, depth-1, text))
		}
		return list
	case kind < 5 && depth > 0:
		object := map[string]any{}
		for range r.IntN(4) {
			object[text()] = randomValue(r, depth-1, text)
		}
		return object
	case kind == 7:
		return []any{nil, true, false, 0, -12, 2.5}[r.IntN(6)]
	}
	return text()
}

func readsBack(t *testing.T, v any) {
	t.Helper()
	data, _ := stdjson.Marshal(v)
	text := marshal(t, v)
	doc := check(t, text)
	if want := jsonOf(json.Parse(&diag.File{Text: string(data)}).Root); jsonOf(doc.Root) != want || len(doc.Problems) > 0 {
		t.Fatalf("%s is written as\n%swhich reads as %s with %v", want, text, jsonOf(doc.Root), doc.Problems)
	}
}

func TestMarshalReadsBack(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range r.IntN(5) {
			s += oddPieces[r.IntN(len(oddPieces))]
		}
		return s
	}
	for range 3000 {
		readsBack(t, randomValue(r, 3, text))
	}
}

func FuzzMarshal(f *testing.F) {
	f.Add("one\n\n  two\n")
	f.Add("? a: b")
	f.Fuzz(func(t *testing.T, s string) {
		if utf8.ValidString(s) {
			readsBack(t, s)
			readsBack(t, map[string]any{s: []any{s, map[string]any{s: s}, []any{s}}})
		}
	})
}
