package rules

import (
	"fmt"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A Finding is a diagnostic that has no severity yet.
type Finding struct {
	diag.Diagnostic
	Standing Standing
	// Agent is the agent that the finding is about, whose `lints` then apply.
	Agent *blueprint.Agent
	// At is the value that the finding is placed in; nil for a reader's problem.
	At *syntax.Node
	// Denied is set when a level of another rule makes this finding an error.
	Denied bool
}

// Labelled sets the few words shown at the mark.
func (f *Finding) Labelled(format string, args ...any) *Finding {
	f.Label = fmt.Sprintf(format, args...)
	return f
}

// Helped says what to do.
func (f *Finding) Helped(format string, args ...any) *Finding {
	f.Help = fmt.Sprintf(format, args...)
	return f
}

// Relate adds a place that explains the finding.
func (f *Finding) Relate(at *syntax.Node, format string, args ...any) *Finding {
	f.Related = append(f.Related, diag.Related{Span: syntax.Mark(at), Message: fmt.Sprintf(format, args...)})
	return f
}

// About names the agent that the finding is about.
func (f *Finding) About(agent *blueprint.Agent) *Finding {
	f.Agent = agent
	return f
}

// As gives the finding another standing than its rule's.
func (f *Finding) As(standing Standing) *Finding {
	f.Standing = standing
	return f
}

// Fix offers a fix that cannot change what the author meant.
func (f *Finding) Fix(title string, edits ...diag.Edit) *Finding {
	f.Fixes = append(f.Fixes, diag.Fix{Title: title, Safe: true, Edits: edits})
	return f
}

// Guess offers a fix that guesses what the author meant.
func (f *Finding) Guess(title string, edits ...diag.Edit) *Finding {
	f.Fixes = append(f.Fixes, diag.Fix{Title: title, Edits: edits})
	return f
}
