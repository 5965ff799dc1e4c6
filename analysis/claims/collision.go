package claims

import (
	"fmt"
	"strings"
)

// A StepNamingError is a collision in which a step declares a projection_name,
// whether or not that is the contested name. The engine refuses the Blueprint.
type StepNamingError struct {
	Name string
	// First is the claim of the step that had the name, and Second the one that met it.
	First, Second *Claim
	// FirstDeclares and SecondDeclares say which steps declare a projection_name.
	FirstDeclares, SecondDeclares bool
}

func (e *StepNamingError) Error() string {
	return fmt.Sprintf("steps %q and %q both claim the name %q", e.First.Ref, e.Second.Ref, e.Name)
}

// StepNamingErrors is the error of FromBlueprint: every collision, in the
// engine's order. errors.As finds the first, at which the engine stops.
type StepNamingErrors []*StepNamingError

func (list StepNamingErrors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the collisions.
func (list StepNamingErrors) Unwrap() []error {
	errs := make([]error, len(list))
	for i, e := range list {
		errs[i] = e
	}
	return errs
}

// A StepNamingWarning is a collision that the engine settles by itself: the step
// whose ref is the name takes it, and otherwise First keeps it.
type StepNamingWarning struct {
	Name string
	// First is the claim of the name's owner so far, and Second the one that met it.
	First, Second *Claim
}

func (w StepNamingWarning) String() string {
	return fmt.Sprintf("the name %q could mean step %q or step %q", w.Name, w.First.Ref, w.Second.Ref)
}
