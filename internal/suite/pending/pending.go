// Package dataflow has the shape of the prover, until analysis/dataflow has one. It decides nothing.
package dataflow

import (
	"context"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/simulate"
)

type (
	Claim struct {
		Launch          *blueprint.Value
		MaySkip, Before []*blueprint.Step
		Holds           blueprint.Expr
		MostCalls       []CallLimit
	}
	CallLimit struct {
		Steps []*blueprint.Step
		Most  int64
	}
	Status int
	Proof  struct {
		Status  Status
		Witness *simulate.Run
		Reason  string
	}
	Runs   struct{}
	Answer struct{ Outcome int }
)

const (
	Undecided Status = iota
	Proved
	Vacuous
)
const NoRun = 1

func (Status) String() string { return "undecided" }
func Prove(context.Context, *blueprint.Blueprint, Claim) Proof {
	return Proof{Reason: "this build has no prover"}
}
func Explore(context.Context, *blueprint.Blueprint, *blueprint.Value) *Runs { return nil }
func (*Runs) Reaches(blueprint.Node) Answer                                 { return Answer{} }
