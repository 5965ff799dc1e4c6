package dataflow

import (
	"context"
	"slices"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
)

type cond = symbolic.Cond

const never, always = symbolic.Never, symbolic.Always

// A Flow is the analysis of one Blueprint. It is safe for concurrent use.
type Flow struct {
	// Faults are in the order in which a run would meet them.
	Faults []Fault
	// Constants are the conditions that never decide anything.
	Constants []Constant
	// Undecided is the first place at which a failure could be neither shown nor ruled out, or nil.
	Undecided *Undecided

	// open is for any launch, and launched for the given one. With none given, they are the same.
	open, launched *subject
	// mu guards the executions, which a question changes.
	mu sync.Mutex
}

// An Undecided is an expression at which some run may fail, or may not.
type Undecided struct {
	Expr blueprint.Expr
	// Reason is a clause that says why that is not known.
	Reason string
}

// A subject is a Blueprint and a launch, with what has been worked out of them so far.
type subject struct {
	blueprint *blueprint.Blueprint
	launch    *blueprint.Value
	// quick is the first execution, which is all that a clean flow needs.
	quick    *analysis
	verdict  *verdict
	thorough *analysis
	scopes   *scopes
	inputs   []Input
}

// Analyze analyses the flow of b, which may be partly broken. The launch is the
// ctx that is merged over `default_init_ctx`, or nil if that is not known.
func Analyze(b *blueprint.Blueprint, launch *blueprint.Value) *Flow {
	return AnalyzeContext(context.Background(), b, launch)
}

// AnalyzeContext is Analyze, but stops if ctx is cancelled. The result then means nothing.
func AnalyzeContext(ctx context.Context, b *blueprint.Blueprint, launch *blueprint.Value) *Flow {
	f := &Flow{open: newSubject(ctx, b, nil)}
	f.launched, f.Constants = f.open, f.open.quick.constants()
	if launch != nil {
		f.launched = newSubject(ctx, b, launch)
	}
	judged := f.launched.judge(ctx)
	f.Faults, f.Undecided = judged.faults, judged.undecided
	if launch != nil && (b.LaunchSchema.Usable() || slices.ContainsFunc(f.Faults, Fault.isInTry)) {
		f.Faults = reconcile(f.Faults, f.open.judge(ctx).faults)
	}
	return f
}

// reconcile corrects the faults on a given launch by those on any launch.
func reconcile(given, open []Fault) []Fault {
	onAny := make(map[blueprint.Expr]FaultKind, len(open))
	for _, fault := range open {
		onAny[fault.Expr] = fault.Kind
	}
	// A try is a guard if it takes only what fails on some launches. And a key is undeclared whether or not this launch has it.
	faults := slices.DeleteFunc(slices.Clone(given), func(fault Fault) bool {
		return fault.isInTry() && onAny[fault.Expr] == 0 || onAny[fault.Expr] == Undeclared
	})
	for _, fault := range open {
		if fault.Kind == Undeclared {
			faults = append(faults, fault)
		}
	}
	return faults
}

func newSubject(ctx context.Context, b *blueprint.Blueprint, launch *blueprint.Value) *subject {
	s := &subject{blueprint: b, launch: launch}
	s.quick = s.analyse(ctx, symexec.Options{})
	return s
}

func (s *subject) analyse(ctx context.Context, opts symexec.Options) *analysis {
	opts.Launch = s.launch
	return newAnalysis(symexec.Execute(ctx, s.blueprint, opts))
}

// judge decides which suspects are faults, with as little effort as that takes.
func (s *subject) judge(ctx context.Context) *verdict {
	if s.verdict != nil {
		return s.verdict
	}
	s.verdict = new(verdict)
	if len(s.quick.suspects) == 0 {
		return s.verdict
	}
	for effort := symexec.Quick; ctx.Err() == nil; effort++ {
		a := s.analyse(ctx, symexec.Options{Effort: effort, Record: true, KeepVisits: true})
		next := a.judge(ctx)
		if effort == symexec.Quick || next.open <= s.verdict.open {
			s.verdict = next
		}
		// A missing witness, or a shorter one, is worth some more effort, but not the utmost.
		if !a.isImprovable() || next.curable == 0 && (next.open+next.unshown == 0 || effort > symexec.Quick) {
			break
		}
	}
	return s.verdict
}

// recorded returns an execution that has its calls, and follows loops further than a check needs to.
func (s *subject) recorded() *analysis {
	if s.thorough == nil {
		s.thorough = s.analyse(context.Background(), recording)
	}
	return s.thorough
}

var recording = symexec.Options{Effort: symexec.Thorough, Record: true}

// exact returns the cheapest execution that is as exact as a recorded one.
func (s *subject) exact() *analysis {
	if s.quick.isApproximate() {
		return s.recorded()
	}
	return s.quick
}
