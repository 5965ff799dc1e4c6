package simulate

import (
	"cmp"
	"fmt"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// FailureKind is the engine's name for a kind of error at run time.
type FailureKind string

// The engine's kinds.
const (
	PathNotFound    FailureKind = "PathNotFound"
	InvalidPath     FailureKind = "InvalidPath"
	TypeError       FailureKind = "TypeError"
	ArithError      FailureKind = "ArithError"
	NonBoolCond     FailureKind = "NonBoolCond"
	DispatcherError FailureKind = "DispatcherError"
	ExternError     FailureKind = "ExternError"
)

// Our own kinds, which say that the simulation did not finish. No `try` takes them.
const (
	LimitExceeded FailureKind = "LimitExceeded"
	Cancelled     FailureKind = "Cancelled"
	// Unreadable is a run that got to a part of a broken Blueprint.
	Unreadable FailureKind = "Unreadable"
	// Stopped is a run that Options.BeforeStep ended.
	Stopped FailureKind = "Stopped"
)

// A Failure is an error of a run.
type Failure struct {
	Kind FailureKind
	// Node is the innermost node that failed.
	Node blueprint.Node
	// Ctx is the ctx as that node started, or as the outermost fanout that failed with it did.
	Ctx *Value
	// Expr is the innermost expression that failed: the read, the operation, the target of a write,
	// or a `cond` or `items` of the wrong type. It is nil if an agent failed.
	Expr blueprint.Expr
	// Src is the text to mark, which may be an operand of Expr.
	Src *syntax.Node
	// Path is the path that was not found, in normal form.
	Path                 string
	Message, Label, Help string
	Related              []diag.Related
	// subject is what the engine's text names: an op, a `ref`, or a value.
	subject string
}

// Aborted reports whether the simulation gave up, so that nothing is known of how the run would end.
func (f *Failure) Aborted() bool {
	return f.Kind == LimitExceeded || f.Kind == Cancelled || f.Kind == Unreadable || f.Kind == Stopped
}

func unreadable(src *syntax.Node) *Failure {
	return fail(Unreadable, src, "this part of the Blueprint has an error, so it cannot be run")
}

// in records the expression that failed, unless one inside it did. It accepts nil.
func (f *Failure) in(e blueprint.Expr) *Failure {
	if f != nil && f.Expr == nil {
		f.Expr = e
	}
	return f
}

// of records what the engine's text names. It accepts nil.
func (f *Failure) of(subject string) *Failure {
	if f != nil {
		f.subject = subject
	}
	return f
}

func fail(kind FailureKind, src *syntax.Node, format string, args ...any) *Failure {
	return &Failure{Kind: kind, Src: src, Message: fmt.Sprintf(format, args...)}
}

func (f *Failure) help(format string, args ...any) *Failure {
	f.Help = fmt.Sprintf(format, args...)
	return f
}

// blame says so if the culprit is only our stand-in for an agent's answer, or was kept as text.
func (f *Failure) blame(culprit *Value) *Failure {
	if a := culprit.standsInFor; a != nil && a.format != blueprint.SubmitText {
		return f.help("that value is a placeholder: say what agent %s answers with `--answer %s=VALUE`, or under `answers` in a run",
			syntax.Quote(a.name), a.name)
	}
	if a := cmp.Or(culprit.standsInFor, culprit.keptAsText); a != nil {
		return f.help("agent %s has `submit_format: text`, so its answer is always a string", syntax.Quote(a.name))
	}
	return f
}

// Error returns the text that `err_at` and a rejected lane's `reason` receive. It starts as the engine's does.
func (f *Failure) Error() string {
	subject := f.subject
	switch e := f.Expr.(type) {
	case *blueprint.Binary:
		subject = cmp.Or(subject, string(e.Op))
	case *blueprint.Unary:
		subject = cmp.Or(subject, string(e.Op))
	}
	switch f.Kind {
	case PathNotFound:
		return "path not found: " + f.Path
	case InvalidPath:
		return "invalid path syntax: " + f.Message
	case NonBoolCond:
		return "branch cond must be boolean, got: " + subject
	case TypeError:
		return "type error in '" + subject + "': " + f.Message
	case ArithError:
		return "arithmetic error in '" + subject + "': " + f.Message
	case DispatcherError:
		return "dispatcher error for ref '" + subject + "': " + f.Message
	case ExternError:
		return "extern error for ref '" + subject + "': " + f.Message
	}
	return f.Message
}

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
