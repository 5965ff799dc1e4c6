package simulate

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// How many events a short trace keeps, of each sort.
const (
	// wholeTrace is the length up to which nothing is left out.
	wholeTrace = 16
	lastEvents = 6
	// keptChoices is of the answers that the run chose and the failures that were caught: half early, half late.
	keptChoices = 6
	// keptAround is of the arms, rounds, lanes and tries that hold the last event.
	keptAround = 4
)

// ShortTrace tells in a screenful of indented lines how the run came to its end. Of a long
// run it keeps the last events, what holds them, and the answers that the run chose. The
// lines hold the author's text as it is, and do not tell the Failure itself.
func (r *Result) ShortTrace() []string { return r.TraceWithin(wholeTrace) }

// TraceWithin is ShortTrace, but leaves nothing out of a run of up to whole events.
func (r *Result) TraceWithin(whole int) []string {
	trace := r.Trace
	var lines []string
	leftOut := func(count, depth int) {
		if count > 0 {
			lines = append(lines, indent(depth)+"… "+syntax.Count(count, "more line"))
		}
	}
	next := 0
	for _, i := range worthShowing(trace, whole) {
		if i == next+1 { // a note would be no shorter than the line
			lines = append(lines, indent(trace[next].Depth)+trace[next].describe(false))
		} else {
			leftOut(i-next, trace[next].Depth)
		}
		lines, next = append(lines, indent(trace[i].Depth)+trace[i].describe(false)), i+1
	}
	leftOut(r.Omitted, 0)
	return lines
}

// indent stops growing, so that a deep flow leaves room for the text.
func indent(depth int) string { return strings.Repeat("  ", min(depth, 10)) }

// worthShowing returns the indices of the events to keep, in order.
func worthShowing(trace []Event, whole int) []int {
	tail := max(0, len(trace)-lastEvents)
	if len(trace) <= whole {
		tail = 0
	}
	var kept []int
	// An answer that stays is shown when it is first given.
	last := map[blueprint.Node]*Value{}
	for i, e := range trace[:tail] {
		if e.chosen && last[e.Node] != e.Value || e.Failure != nil {
			kept, last[e.Node] = append(kept, i), e.Value
		}
	}
	if len(kept) > keptChoices {
		kept = slices.Delete(kept, keptChoices/2, len(kept)-keptChoices/2)
	}
	for i := tail; i < len(trace); i++ {
		kept = append(kept, i)
	}
	if tail > 0 {
		depth, around := trace[tail].Depth, 0
		for i := tail - 1; i >= 0 && around < keptAround; i-- {
			if trace[i].Depth < depth {
				kept, depth = append(kept, i), trace[i].Depth
				around++
			}
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}
