// Package symexec runs a flow once for all its runs together.
//
// What a launch passes and what agents answer are symbols, and the ctx is a symbolic value.
// Both arms of a branch are run, each under its path condition, and their ctxs are then merged. In
//
//	step triage → $.kind
//	branch $.kind == "bug": step fix → $.patch
//	step ship ← $.patch
//
// the last step finds, at $.patch, the answer of fix in the runs where kind == "bug", and nothing
// in the others. That is recorded as a Failure with its condition, and execution goes on. The
// runs that get to a Point are those of its path condition that met no Failure before it.
//
// An Execution leaves out no run. Loops are unrolled, and lanes are run one by one, as far
// as Options.Effort affords. Beyond that, one summary pass stands for the remaining rounds, or
// for all lanes. A summary may add runs that cannot happen, so a run that is found must be
// played before it is believed, which package witness does.
package symexec
