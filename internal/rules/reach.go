package rules

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
)

// Hiding is how much of a Blueprint a mistake keeps from being checked. Each grade includes those before it.
type Hiding uint8

// The grades.
const (
	// HidesNothing leaves the rest as well known as it would be without the mistake.
	HidesNothing Hiding = iota
	// HidesFindings leaves the model whole, but keeps other rules silent until it is mended.
	HidesFindings
	// HidesValue leaves a hole in the model, where a value could not be decoded.
	HidesValue
	// HidesText means that some of the text could not be read or run.
	HidesText
	// HidesAll means that reading stopped at a limit.
	HidesAll
)

// Hides returns what the rule of d hides.
func Hides(d diag.Diagnostic) Hiding {
	if r := Named(d.Rule); r != nil {
		return r.Hides
	}
	return HidesNothing
}

// Hidden returns the most that any of the diagnostics hides.
func Hidden(diagnostics []diag.Diagnostic) Hiding {
	most := HidesNothing
	for _, d := range diagnostics {
		most = max(most, Hides(d))
	}
	return most
}

// Sought reports whether a run on these facts would have found r's mistake.
func (f *Facts) Sought(r *Rule) bool {
	return f.runs(r) && r.Standing != OptIn && r.Standing != OptInInfo && f.Levels.switchedOn(r, r.Standing, nil)
}

func (f *Facts) runs(r *Rule) bool {
	return (r.Needs == nil || r.Needs(f)) && f.Levels.runs(r)
}

func engineHas(feature blueprint.Feature) func(*Facts) bool {
	return func(f *Facts) bool { return f.Engine.Has(feature) }
}
