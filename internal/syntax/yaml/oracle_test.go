package yaml

import (
	stdjson "encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	goccy "github.com/goccy/go-yaml"

	"github.com/bpc/bpc/internal/workload"
)

// goccy/go-yaml is a second opinion on our reader. It differs from the engine on odd
// scalars, on tabs and in what it refuses, so it is asked only about ordinary files.

func agreesWithGoccy(t *testing.T, text string) {
	t.Helper()
	theirs, err := goccy.YAMLToJSON([]byte(text))
	if err != nil {
		t.Fatalf("goccy refuses\n%s\n%v", text, err)
	}
	doc := check(t, text)
	var got, want any
	if stdjson.Unmarshal([]byte(jsonOf(doc.Root)), &got) != nil || stdjson.Unmarshal(theirs, &want) != nil ||
		len(doc.Problems) > 0 || !reflect.DeepEqual(got, want) {
		t.Fatalf("%s\nreads as %s with %v, but to goccy as %s", text, jsonOf(doc.Root), doc.Problems, theirs)
	}
}

func TestAgreesWithGoccyOnBlueprints(t *testing.T) {
	agreesWithGoccy(t, sample)
	agreesWithGoccy(t, string(workload.Blueprint(workload.Options{Steps: 30}).YAML()))
	examples, _ := filepath.Glob("../../../examples/*/*.bp.yaml")
	if len(examples) == 0 {
		t.Fatal("there are no examples")
	}
	for _, name := range examples {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		agreesWithGoccy(t, string(text))
	}
}

func TestAgreesWithGoccyInEachStyle(t *testing.T) {
	styles := [][]goccy.EncodeOption{
		nil, {goccy.Flow(true)}, {goccy.JSON()}, {goccy.UseSingleQuote(true)}, {goccy.Indent(4), goccy.IndentSequence(true)},
	}
	words := []string{"a", "plan", "two words", "$.a.b", "é😀", "it's", "a: b", "# no", "", "true", "12", "[x]", `say "hi"`}
	r := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		value := map[string]any{"root": randomValue(r, 4, func() string { return words[r.IntN(len(words))] })}
		agreesWithGoccy(t, marshal(t, value))
		for _, style := range styles {
			text, err := goccy.MarshalWithOptions(value, style...)
			if err != nil {
				t.Fatal(err)
			}
			agreesWithGoccy(t, string(text))
		}
	}
}
