//go:build unix

package main

import (
	"bytes"
	"fmt"
	"strings"
)

// testingWorkloads are the Blueprints and test files that `bpc test` and `bpc diff` are timed on, by path.
func testingWorkloads() map[string][]byte {
	const gate = "at: $.halted, value: {op: eq, lhs: {op: path, at: "
	return map[string][]byte{
		// These two have no test file beside them, which a check would read too.
		"gated-10.bp.yaml": gatedStages(10, 0), "gated-200.bp.yaml": gatedStages(200, 3),
		"ungated-200.bp.yaml":  bytes.Replace(gatedStages(200, 3), []byte(gate+"$.v100"), []byte(gate+"$.v99"), 1),
		"cases-1000/a.bp.yaml": gatedStages(10, 0), "cases-1000/a.bptest.yaml": cases(1000, 10),
		"cases-10000/a.bp.yaml": gatedStages(10, 0), "cases-10000/a.bptest.yaml": cases(10_000, 10),
		"proof/a.bp.yaml":     gatedStages(200, 3),
		"proof/a.bptest.yaml": []byte(`proofs: [{before: writer-199, holds: '$.v0 == "PASS" and $.v198 == "PASS"'}]`),
	}
}

// caseAndProof returns a test file for any flow of package workload: one run from its start to its end, and one claim about all runs.
func caseAndProof(launch string) []byte {
	return fmt.Appendf(nil, `cases: [{name: runs, launch: %s, expect: {ctx: {$.issue: Fix the flaky test}}}]
proofs: [{launch: %[1]s, holds: '$.issue == "Fix the flaky test"'}]
`, launch)
}

// gatedStages returns stages of two steps each, a writer and its reviewer, which run only while no reviewer has blocked.
func gatedStages(stages, retries int) []byte {
	var flow, agents strings.Builder
	for i := range stages {
		review := fmt.Sprintf("{kind: step, ref: reviewer-%d, in: {op: path, at: $.work}, out: {op: path, at: $.v%[1]d}}", i)
		write := fmt.Sprintf("{kind: step, ref: writer-%d, in: {op: path, at: $.work}, out: {op: path, at: $.work.s%[1]d}}", i)
		blocked := fmt.Sprintf("{op: eq, lhs: {op: path, at: $.v%d}, rhs: {op: lit, value: BLOCKED}}", i)
		fmt.Fprintf(&flow, `    - kind: branch
      cond: {op: path, at: $.halted}
      then: {kind: seq, children: []}
      else:
        kind: seq
        children:
          - %s
          - %s
`, write, review)
		if retries > 0 {
			fmt.Fprintf(&flow, "          - {kind: loop, counter: {op: path, at: $.n%d}, cond: %s, max: %d, body: {kind: seq, children: [%s, %s]}}\n",
				i, blocked, retries, write, review)
		}
		fmt.Fprintf(&flow, "          - {kind: let, at: $.halted, value: %s}\n", blocked)
		fmt.Fprintf(&agents, "  - {name: writer-%d, kind: lua, spec: {fn_id: write}}\n", i)
		fmt.Fprintf(&agents, "  - {name: reviewer-%d, kind: lua, spec: {fn_id: review}, verdict: {channel: body, values: [PASS, BLOCKED]}}\n", i)
	}
	return fmt.Appendf(nil, `id: gated
metadata: {lints: {verdict-contract-never-read: allow}}
flow:
  kind: seq
  children:
    - {kind: let, at: $.work.issue, value: {op: path, at: $.issue}}
    - {kind: let, at: $.halted, value: {op: lit, value: false}}
%sagents:
%s`, &flow, &agents)
}

// cases returns a test file in which each case plays all the stages, and the last reviewer passes or blocks.
func cases(count, stages int) []byte {
	var out strings.Builder
	out.WriteString("cases:\n")
	for i := range count {
		fmt.Fprintf(&out, `  - name: case %d
    launch: {issue: issue %[1]d}
    answers: {writer-%d: patch %[1]d, reviewer-%[3]d: %s}
    expect:
      ctx: {$.halted: %t, $.work.s%[2]d: patch %[1]d}
      calls: {"*": %[6]d}
`, i, i%stages, stages-1, []string{"PASS", "BLOCKED"}[i%2], i%2 == 1, 2*stages)
	}
	return []byte(out.String())
}
