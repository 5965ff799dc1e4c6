package source

import (
	"errors"
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Why a path that a project names is not even looked at.
var (
	ErrOutside = errors.New("it lies outside the project")
	ErrInGit   = errors.New("it lies in a .git folder")
)

// OutsideRule is the name of the rule under which such a path is reported.
const OutsideRule = "outside-project"

// IsOutside reports whether err refuses a path as none of the project's.
func IsOutside(err error) bool { return errors.Is(err, ErrOutside) || errors.Is(err, ErrInGit) }

// Outside is the problem of a path that err refuses, which was named at a span.
// Its words are the same whether or not there is such a file.
func Outside(at diag.Span, path string, err error) diag.Diagnostic {
	d := diag.Diagnostic{
		Rule:    OutsideRule,
		Span:    at,
		Message: fmt.Sprintf("%s leads outside the project, so bpc does not read it", syntax.Quote(path)),
		Help:    "move the file into the project, or allow the folder that really holds it with `--include` or in MSE_BLUEPRINT_INCLUDES",
	}
	if errors.Is(err, ErrInGit) {
		d.Message = fmt.Sprintf("%s leads into a .git folder, which bpc never reads", syntax.Quote(path))
		d.Help = "git's own files can hold credentials: copy what you need into a file of the project"
	}
	return d
}

// OutsideFile is the error of a Blueprint or a configuration file that is itself refused, as a link is.
func OutsideFile(path string, err error) diag.Diagnostic {
	d := Outside((&diag.File{Name: path}).Span(0, 0), path, err)
	d.Severity = diag.Error
	return d
}
