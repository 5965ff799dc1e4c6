package simulate

import (
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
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

// The keys that make an object in a run more than a value.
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
func Text(text string) Answer { return Answer{Value: types.StringValue(text)} }
