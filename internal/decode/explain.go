package decode

import (
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// explain says what is wrong with each misfit.
func (d *decoder) explain() []diag.Diagnostic {
	var problems []diag.Diagnostic
	for _, n := range d.misfits {
		problems = append(problems, syntax.Problem(n, "invalid-value", "this does not fit the format"))
	}
	return problems
}
