// Package dataflow works out what a Blueprint's ctx holds at each point of its
// flow, and where a run can fail, without running it.
//
// Take this flow, in which triage has the verdicts "bug" and "docs":
//
//	step triage ← $.issue → $.kind
//	branch $.kind == "bug": step fix → $.patch
//	step ship ← $.patch
//
// It is analysed in four steps.
//
//  1. Package symexec runs it once, on symbols. It finds two reads that may fail: $.issue if the
//     launch lacks it, and $.patch if kind is not "bug" and the launch lacks that.
//  2. Each such failure is a suspect, or is trusted. No node writes $.issue, so it is an input.
//     A node does write $.patch, so that read means the write, and is a suspect.
//     A flow with no suspect is done here.
//  3. Package witness looks for a run that meets the suspect, and plays it in the simulator.
//     It finds the launch {"issue": "<issue>"}, with triage answering "docs". Had it found neither
//     a run nor that there is none, loops would be unrolled further; at last the Flow is Undecided.
//  4. The run is explained: fix writes the path, and the branch has passed it by. That is the Fault.
//
// Prove, and the methods of Runs, put other questions to package witness in the same way.
// What is assumed of launches and agents is in docs/data-flow.md.
package dataflow
