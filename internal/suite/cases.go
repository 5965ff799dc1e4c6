package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

const (
	// wholeTrace is how long a run may be for a failure to show all of it.
	wholeTrace = 40
	// mostFailures is how many are told of one test.
	mostFailures = 10
)

// placeOf returns where a case or a proof is shown: at its name, if it has one.
func placeOf(test *syntax.Node) diag.Span { return syntax.Mark(nameOf(test)) }

func nameOf(test *syntax.Node) *syntax.Node { return cmp.Or(test.Get("name"), test) }

// runOf returns the run of a case, with the file's defaults and the project's launch under it.
func (s *subject) runOf(c *testfile.Case, defaults *simulate.Run) *simulate.Run {
	run := c.Run.Playable()
	if !c.Alone {
		run = run.Over(defaults, s.simulator.Names())
		run.Launch = cmp.Or(run.Launch, s.unit.Options.Launch)
	}
	// An empty launch changes nothing, but spares the case the simulator's advice on flags.
	if given := s.unit.Result.Blueprint.DefaultInitCtx; run.Launch == nil && (given == nil || given.Is(syntax.Object)) {
		run.Launch = emptyLaunch
	}
	return run
}

var emptyLaunch = &syntax.Node{Kind: syntax.Object}

func (s *subject) testCase(ctx context.Context, c *testfile.Case, defaults *simulate.Run, result *report.TestResult) {
	run, opts := s.runOf(c, defaults), simulate.Options{NoTrace: true}
	if s.Coverage {
		opts.Enter = func(n blueprint.Node) { s.reached[n] = true }
	}
	j := &judge{Case: c, Result: s.simulator.Play(ctx, run, opts), names: s.simulator.Names()}
	j.add(s.simulator.LaunchMisfits(run.Launch, nameOf(c.Src))...)
	j.add(s.simulator.AnswerMisfits(j.Result)...)
	j.judge()
	result.Failures = j.failures
	if j.failures == nil {
		result.Status = report.Passed
	} else if j.Failure == nil || !j.Failure.Aborted() {
		result.Trace = s.simulator.Play(ctx, run, simulate.Options{}).TraceWithin(wholeTrace)
	}
}

// A judge holds a played run to its case.
type judge struct {
	*testfile.Case
	*simulate.Result
	names    *simulate.Names
	failures []diag.Diagnostic
}

func (j *judge) add(failures ...diag.Diagnostic) {
	for _, d := range failures[:min(len(failures), mostFailures-len(j.failures))] {
		d.Severity = diag.Error
		j.failures = append(j.failures, d)
	}
}

// judge stops at a wrong end, since all that was expected of the right one is then moot.
func (j *judge) judge() {
	if j.refusedAnswer() || !j.rightEnd() {
		return
	}
	j.checkCtx()
	j.checkCalls()
	j.checkOrder()
	j.checkInputs()
	unused(j, "answer", j.Run.Answers, j.Used.Answers)
	unused(j, "result", j.Run.Externs, j.Used.Externs)
	unused(j, "lane", j.Run.First, j.Used.First)
}

// refusedAnswer fails a case in which the engine would not take an answer, even if a `try` takes that failure.
func (j *judge) refusedAnswer() bool {
	i := slices.IndexFunc(j.Order, simulate.Call.Refused)
	if i < 0 {
		return false
	}
	call := j.Order[i]
	d := syntax.Problem(call.Answer.Value, "answers", "%s", call.Failure.Message)
	d.Help = call.Failure.Help + "; to make the call fail, write `{$fail: reason}`"
	j.add(d)
	return true
}

// rightEnd reports whether the run ends well, or fails, as it is expected to.
func (j *judge) rightEnd() bool {
	want, got := j.Expect.Fails, j.Failure
	var d diag.Diagnostic
	switch {
	case want == nil && got == nil, want != nil && got != nil && want.Kind == got.Kind && (want.At == nil || j.failsAt(want.At.Text)):
		return true
	case got == nil:
		j.add(syntax.Problem(want.Src, "fails", "wanted the run to fail with %s, but it ends well", want.Kind))
		return false
	case got.Aborted():
		d = syntax.Problem(nameOf(j.Src), "limit-exceeded", "%s", got.Message)
	case want == nil:
		d = syntax.Problem(nameOf(j.Src), "fails", "wanted the run to end well, but it fails with %s: %s", got.Kind, got.Message)
	case want.Kind != got.Kind:
		d = syntax.Problem(want.Src, "fails", "wanted the run to fail with %s, but it fails with %s: %s", want.Kind, got.Kind, got.Message)
	default:
		d = want.At.Problem("fails", "wanted the run to fail at %s, but it fails elsewhere: %s", syntax.Quote(want.At.Text), got.Message)
	}
	there := got.Diagnostic()
	d.Related = append(append(d.Related, diag.Related{Span: there.Span, Message: cmp.Or(got.Label, "the run ends here")}), got.Related...)
	d.Help = got.Help
	if want == nil && d.Help == "" && !got.Aborted() {
		d.Help = fmt.Sprintf("if that is meant, add `fails: %s` to `expect`", got.Kind)
	}
	j.add(d)
	return false
}

// failsAt reports whether the run failed in a step of that name, or in any part of a stage of that name.
func (j *judge) failsAt(name string) bool {
	if step, ok := j.Failure.Node.(*blueprint.Step); ok && j.names.Has(step, name) {
		return true
	}
	maker := syntax.MakerOf(j.Failure.Node.Source())
	return maker != nil && maker.Stage != nil && simulate.StagePrefix+maker.Stage.ID == name
}

// unused fails a case that gives something which no call took: it then tests less than it seems to.
func unused[T any](j *judge, noun string, entries []testfile.Entry[T], used map[string]int) {
	for _, entry := range entries {
		name, count := syntax.Quote(entry.Name.Text), used[entry.Name.Text]
		var d diag.Diagnostic
		switch {
		case count >= len(entry.Items):
			continue
		case count > 0:
			d = syntax.Problem(entry.Written[count], "unused", "the run takes only %s for %s, of the %d given",
				syntax.Count(count, noun), name, len(entry.Items))
			d.Label = "this one is left over"
		case entry.Name.Kind == testfile.OfSteps && j.callsOf(entry.Name) != nil:
			d = entry.Name.Problem("unused", "no call takes the answer for %s, because a narrower name answers for its steps", name)
		default:
			d = entry.Name.Problem("unused", "the run never gets to %s, so it takes no %s for it", name, noun)
		}
		d.Help = "remove what is not needed, or move it to `defaults`, where it may go unused"
		j.add(d)
	}
}
