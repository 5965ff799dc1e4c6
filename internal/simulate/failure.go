package simulate

import (
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// FailureKind is the engine's name for a kind of error at run time.
type FailureKind string

// The kinds. LimitExceeded is ours: the simulation gave up, and the engine might not.
const (
	PathNotFound    FailureKind = "PathNotFound"
	InvalidPath     FailureKind = "InvalidPath"
	TypeError       FailureKind = "TypeError"
	ArithError      FailureKind = "ArithError"
	NonBoolCond     FailureKind = "NonBoolCond"
	DispatcherError FailureKind = "DispatcherError"
	ExternError     FailureKind = "ExternError"
	LimitExceeded   FailureKind = "LimitExceeded"
)

// A Failure is an error of a run.
type Failure struct {
	Kind FailureKind
	// Src is the part of the flow that failed.
	Src *syntax.Node
	// Path is the path that was not found, in normal form.
	Path                 string
	Message, Label, Help string
	Related              []diag.Related
}

func fail(kind FailureKind, src *syntax.Node, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Src: src, Message: fmt.Sprintf(format, args...)}
}

func (f *Failure) help(format string, args ...any) *Failure {
	f.Help = fmt.Sprintf(format, args...)
	return f
}

// blame says so if the culprit is only our stand-in for an agent's answer.
func (f *Failure) blame(culprit *Value) *Failure {
	if agent := culprit.standsInFor; agent != nil {
		return f.help("that value is a placeholder: say what agent %s answers with `--answer %s=VALUE`", syntax.Quote(*agent), *agent)
	}
	return f
}

// Error returns the text that `err_at` and a rejected lane's `reason` receive.
func (f *Failure) Error() string { return string(f.Kind) + ": " + f.Message }

// Diagnostic places the failure, with its kind where a rule's name would be.
func (f *Failure) Diagnostic() diag.Diagnostic {
	d := syntax.Problem(f.Src, string(f.Kind), "%s", f.Message)
	d.Severity, d.Label, d.Help = diag.Error, f.Label, f.Help
	d.Related = append(d.Related, f.Related...)
	return d
}

// describe shows a value with its type, for a message.
func describe(v *Value) string {
	switch v.Kind {
	case syntax.String:
		return "the string " + v.Brief()
	case syntax.Number:
		return "the number " + v.Brief()
	case syntax.Bool:
		return v.Text
	default:
		return v.Kind.String()
	}
}
