// Package dataflow has the shape of the questions about runs, until analysis/dataflow answers them. It decides nothing.
package dataflow

import (
	"context"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
)

type (
	Runs struct{}
	// A Gate is the latest verdict of an agent or, if Verdict is empty, that it has given none.
	Gate    struct{ Agent, Verdict string }
	Outcome int
	Answer  struct {
		Outcome Outcome
		Run     *simulate.Run
		Reason  string
	}
	// Presence says which of the runs that end well leave a path set.
	Presence int
)

const (
	Undetermined Outcome = iota
	NoRun
	SomeRun
)

const (
	Unknown Presence = iota
	Never
	Sometimes
	Always
)

func Explore(context.Context, *blueprint.Blueprint, *blueprint.Value) *Runs { return nil }
func (*Runs) Gates() []Gate                                                 { return nil }
func (*Runs) CanCall(string, Gate) Answer                                   { return Answer{} }
func (*Runs) Results() []blueprint.Path                                     { return nil }
func (*Runs) Leaves(blueprint.Path) Presence                                { return Unknown }
