// Package corpus gives tests the labelled cases in testdata/corpus.
package corpus

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// Path returns the path of a file below the module's root.
func Path(t testing.TB, elem ...string) string {
	t.Helper()
	dir, err := os.Getwd()
	for err == nil && dir != filepath.Dir(dir) {
		if _, statErr := os.Stat(filepath.Join(dir, "go.mod")); statErr == nil {
			return filepath.Join(append([]string{dir}, elem...)...)
		}
		dir = filepath.Dir(dir)
	}
	t.Fatalf("no go.mod above the working folder: %v", err)
	return ""
}

// Load returns the cases of a suite. Numbers in free-form fields keep their text.
func Load[Case any](t testing.TB, suite string) []Case {
	t.Helper()
	data, err := os.ReadFile(Path(t, "testdata", "corpus", suite+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []Case
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for decoder.More() {
		var c Case
		if err := decoder.Decode(&c); err != nil {
			t.Fatalf("%s: case %d: %v", suite, len(cases)+1, err)
		}
		cases = append(cases, c)
	}
	return cases
}
