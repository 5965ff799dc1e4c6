package symexec

import (
	"math"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
)

// A Frame is a round of a loop, a lane of a fanout, or a summary pass that stands for several.
type Frame struct {
	Node  blueprint.Node
	Outer *Frame
	// Index counts from 0. That of a summary is the first that it stands for.
	Index int
	// Count is how many rounds or lanes a summary stands for. It is nil in any other frame.
	Count *symbolic.Value
	// Start is the point at which the round or lane begins, once it is known that it does.
	Start Point
	// Played is when the simulator, which runs lanes one after another, gets to this lane.
	Played Cond
	// First is when this lane of an `any` or a `race` ends first.
	First Cond
	// Item is the item of a summary of lanes, and Position its index, if that is known.
	Item, Position *symbolic.Value

	// start is what a run has survived before the first lane, and entry before this one.
	start, entry *Failure
}

type frameKey struct {
	outer *Frame
	node  blueprint.Node
}

// Frames returns the rounds or lanes of a node within a frame, which is nil at the top. It needs Options.Record.
func (x *Execution) Frames(outer *Frame, n blueprint.Node) []*Frame {
	return x.frames[frameKey{outer, n}]
}

// enter starts a round or a lane of the current node.
func (x *executor) enter(outer *Frame, index int) *Frame {
	x.Frame = &Frame{Node: x.Node, Outer: outer, Index: index, Played: always}
	if x.Record && !x.unreached {
		if x.frames == nil {
			x.frames = map[frameKey][]*Frame{}
		}
		key := frameKey{outer, x.Node}
		x.frames[key] = append(x.frames[key], x.Frame)
	}
	return x.Frame
}

// passesFor returns how many passes it takes to follow the most often repeated part of n exactly, as far as its text tells.
func (x *executor) passesFor(n blueprint.Node) int {
	if known, ok := x.needs[n]; ok {
		return known
	}
	most := 1
	blueprint.Walk(n, func(inner blueprint.Node) bool {
		var body blueprint.Node
		times := 1
		switch inner := inner.(type) {
		case *blueprint.Loop:
			times, body = int(min(inner.Max, math.MaxInt16)), inner.Body
		case *blueprint.Fanout:
			if list, ok := inner.Items.(*blueprint.Lit); ok {
				times = len(list.Value.Children)
			}
			body = inner.Body
		default:
			return true
		}
		most = max(most, min(times*x.passesFor(body), math.MaxInt32))
		return false
	})
	if x.needs == nil {
		x.needs = map[blueprint.Node]int{}
	}
	x.needs[n] = most
	return most
}

// affordable returns how many of the wanted passes over body are made, which is one at least.
// It leaves what is inside its share, and returns a function that takes that back.
func (x *executor) affordable(wanted int, body blueprint.Node) (passes int, done func()) {
	outer := x.passes
	passes = wanted
	if inside := x.passesFor(body); wanted > outer/inside {
		// If not all can be followed, the two levels share what there is.
		passes = min(wanted, max(outer/inside, int(math.Sqrt(float64(outer)))))
	}
	passes = max(passes, 1)
	x.passes = outer / passes
	return passes, func() { x.passes = outer }
}
