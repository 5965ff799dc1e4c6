package simulate

import (
	"encoding/json"

	"github.com/bpc/bpc/internal/syntax"
)

// A Run says how one run goes: what the launch passes, and what agents and externs
// answer. A witness is one, a test case holds one, and `bpc simulate --run` plays one.
// The zero Run passes nothing, and leaves every answer to its default.
type Run struct {
	// Launch is merged over `default_init_ctx`; nil passes nothing.
	Launch *syntax.Node
	// Answers are keyed by a name of steps (see Names). Each list is used call
	// by call, and its last answer stays.
	Answers map[string][]Answer
	// Externs are keyed by the `ref` of a `call_extern`. An extern with no entry fails.
	Externs map[string][]Answer
	// First is keyed by a name of `any` and `race` fanouts. It has the lane that ends
	// first, counted from 1, for each time that one runs; the last number stays.
	First map[string][]int
}

// Outcome is how a call ends.
type Outcome uint8

// The outcomes.
const (
	Gives Outcome = iota
	Fails
	Skips
)

// The keys that make an object in a run's `answers` more than a value.
const (
	FailKey = "$fail"
	SkipKey = "$skip"
	FileKey = "$file"
	// ValueKey holds a value that is taken as it stands, even if it has one of these keys.
	ValueKey = "$value"
)

// An Answer is how one call of an agent or an extern ends.
// The zero Answer is the default: a first verdict, or a made-up value.
type Answer struct {
	Outcome Outcome
	// Value is what is given, the reason for a failure, or the value of a skip. It may be nil.
	Value *syntax.Node
}

// Text returns the answer that is this string.
func Text(text string) Answer { return Answer{Value: &syntax.Node{Kind: syntax.String, Text: text}} }

// MarshalJSON writes the answer as it stands in a run.
func (a Answer) MarshalJSON() ([]byte, error) {
	var key string
	switch {
	case a.Outcome == Fails && a.Value == nil:
		return json.Marshal(map[string]string{FailKey: "failed"})
	case a.Outcome == Fails:
		key = FailKey
	case a.Outcome == Skips:
		key = SkipKey
	case a.Value.Get(FailKey) != nil, a.Value.Get(SkipKey) != nil, a.Value.Get(FileKey) != nil, a.Value.Get(ValueKey) != nil:
		key = ValueKey
	default:
		return a.Value.MarshalJSON()
	}
	return []byte(`{"` + key + `":` + syntax.Compact(a.Value) + `}`), nil
}

// MarshalJSON writes the run in its shortest form: no empty key, and no list around a single answer.
func (r Run) MarshalJSON() ([]byte, error) {
	isList := func(a Answer) bool { return a.Outcome == Gives && a.Value.Is(syntax.Array) }
	return json.Marshal(struct {
		Launch  *syntax.Node               `json:"launch,omitempty"`
		Answers map[string]json.RawMessage `json:"answers,omitempty"`
		Externs map[string]json.RawMessage `json:"externs,omitempty"`
		First   map[string]json.RawMessage `json:"first,omitempty"`
	}{r.Launch, shortest(r.Answers, isList), shortest(r.Externs, isList), shortest(r.First, func(int) bool { return false })})
}

func shortest[T any](entries map[string][]T, isList func(T) bool) map[string]json.RawMessage {
	out := make(map[string]json.RawMessage, len(entries))
	for name, list := range entries {
		// Answers and numbers cannot fail to marshal.
		if len(list) == 1 && !isList(list[0]) {
			out[name], _ = json.Marshal(list[0])
		} else if len(list) > 0 {
			out[name], _ = json.Marshal(list)
		}
	}
	return out
}
