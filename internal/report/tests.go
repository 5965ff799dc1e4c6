package report

import (
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// Tests are the outcome of running some test files. They marshal as the JSON of `bpc test`.
type Tests struct {
	Files []TestFile
	// Coverage is nil unless it was asked for.
	Coverage []Coverage
	// Updated are the files that --update wrote.
	Updated []string
	// InRepository and Style are as in a Report.
	InRepository func(name string) string
	Style        Style
}

// A TestFile is a test file and the results of its tests. Its Diagnostics are its own
// mistakes, and the errors of its Blueprint that kept a test from running.
type TestFile struct {
	File
	Results []TestResult
}

// TestKind is "case", "golden" or "proof".
type TestKind string

// The kinds of test.
const (
	CaseTest   TestKind = "case"
	GoldenTest TestKind = "golden"
	ProofTest  TestKind = "proof"
)

// TestStatus is how a test came out.
type TestStatus string

// The first two are those of a case or a golden file, and the others those of a proof.
const (
	Passed    TestStatus = "passed"
	Failed    TestStatus = "failed"
	Proved    TestStatus = "proved"
	Refuted   TestStatus = "refuted"
	Undecided TestStatus = "undecided"
	Vacuous   TestStatus = "vacuous"
)

// OK reports whether the test passes.
func (s TestStatus) OK() bool { return s == Passed || s == Proved }

// A TestResult is how one test came out.
type TestResult struct {
	Kind   TestKind
	Name   string
	Status TestStatus
	// Span is the test in its file.
	Span diag.Span
	// NotRun says why it was not even tried, which a diagnostic of its file explains.
	NotRun string
	// Failures say what was wanted and what came instead, each at its place.
	Failures []diag.Diagnostic
	// Trace has the steps that led there, and Diff how the golden file differs. Both are lines of raw text.
	Trace, Diff []string
	// Witness refutes a proof, and Paste is the lines of a case that plays it.
	Witness *simulate.Run
	Paste   []string
}

// Message says in one line why the test does not pass, or is "".
func (t *TestResult) Message() string {
	if t.NotRun != "" {
		return "not run, because " + t.NotRun
	}
	return strings.Join(each(t.Failures, func(d diag.Diagnostic) string { return d.Message }), "; ")
}

// title names the test, as in `case "a pass commits"`.
func (t *TestResult) title() string { return fmt.Sprintf("%s %q", t.Kind, t.Name) }

// place is that of the first failure, if that is in the test's own file.
func (t *TestResult) place() diag.Span {
	if len(t.Failures) > 0 && t.Failures[0].Span.File == t.Span.File {
		return t.Failures[0].Span
	}
	return t.Span
}

// Coverage says what the cases of a Blueprint reach of all that a run can reach.
type Coverage struct {
	Blueprint string   `json:"blueprint"`
	Reached   int      `json:"reached"`
	Total     int      `json:"total"`
	Missed    []Missed `json:"missed"`
}

// Missed is a part of a flow that no case reaches.
type Missed struct {
	// Kind is "step", "arm", "body" or "catch".
	Kind    string `json:"kind"`
	Message string `json:"message"`
	Pointer string `json:"pointer"`
	diag.Place
	Span diag.Span `json:"-"`
	// Within counts the missed parts that this one holds. Nested is set on each of those.
	Within int  `json:"-"`
	Nested bool `json:"-"`
}

// Results yields those of every file in turn.
func (t *Tests) Results() iter.Seq[*TestResult] {
	return func(yield func(*TestResult) bool) {
		for _, f := range t.Files {
			for i := range f.Results {
				if !yield(&f.Results[i]) {
					return
				}
			}
		}
	}
}

// Problems returns the report of the files' diagnostics, and of those that could not be read.
func (t *Tests) Problems() *Report {
	return &Report{Files: each(t.Files, func(f TestFile) File { return f.File }), InRepository: t.InRepository, Style: t.Style}
}

// A TestSummary counts tests. Failed includes NotRun, and every proof that is not proved.
type TestSummary struct {
	Files  int `json:"files"`
	Passed int `json:"passed"`
	Failed int `json:"failed"`
	NotRun int `json:"not_run"`
	// Errors counts the diagnostics that are errors.
	Errors int `json:"errors"`
}

// Summary counts the tests.
func (t *Tests) Summary() TestSummary {
	s := TestSummary{Files: len(t.Files), Errors: t.Problems().Summary().Errors}
	for result := range t.Results() {
		if result.Status.OK() {
			s.Passed++
			continue
		}
		s.Failed++
		if result.NotRun != "" {
			s.NotRun++
		}
	}
	return s
}

// Sentence tells the counts, as in "Ran 5 tests in 2 files: 1 failed."
func (s TestSummary) Sentence(style Style) string {
	var bad []string
	if failed := s.Failed - s.NotRun; failed > 0 {
		bad = append(bad, fmt.Sprint(failed, " failed"))
	}
	if s.Errors > 0 {
		bad = append(bad, syntax.Count(s.Errors, "error"))
	}
	if s.NotRun > 0 {
		bad = append(bad, fmt.Sprint(s.NotRun, " more could not run"))
	}
	outcome := style.Paint(Red, strings.Join(bad, ", "))
	if bad == nil {
		outcome = style.Paint(Green, "all passed")
	}
	return fmt.Sprintf("Ran %s in %s: %s.", syntax.Count(s.Passed+s.Failed-s.NotRun, "test"), syntax.Count(s.Files, "file"), outcome)
}

type jsonTestResult struct {
	Kind    TestKind      `json:"kind"`
	Name    string        `json:"name"`
	Status  TestStatus    `json:"status"`
	Message string        `json:"message"`
	Witness *simulate.Run `json:"witness,omitempty"`
	diag.Place
	Failures []diag.Diagnostic `json:"failures,omitempty"`
	Trace    []string          `json:"trace,omitempty"`
	Diff     string            `json:"diff,omitempty"`
}

// MarshalJSON writes what `bpc test --format json` prints.
func (t *Tests) MarshalJSON() ([]byte, error) { return json.Marshal(t.asJSON()) }

func (t *Tests) asJSON() any {
	out := struct {
		Results     []jsonTestResult  `json:"results"`
		Coverage    []Coverage        `json:"coverage,omitzero"`
		Diagnostics []diag.Diagnostic `json:"diagnostics"`
		Unchecked   []jsonFailure     `json:"unchecked,omitempty"`
		Updated     []string          `json:"updated,omitempty"`
		Summary     TestSummary       `json:"summary"`
	}{
		Results: []jsonTestResult{}, Coverage: t.Coverage, Updated: t.Updated, Summary: t.Summary(),
		Diagnostics: slices.AppendSeq([]diag.Diagnostic{}, t.Problems().Diagnostics()),
	}
	for r := range t.Results() {
		out.Results = append(out.Results, jsonTestResult{
			r.Kind, r.Name, r.Status, r.Message(), r.Witness, r.place().Place(), r.Failures, r.Trace, strings.Join(r.Diff, "\n"),
		})
	}
	for _, f := range t.Files {
		if f.Err != nil {
			out.Unchecked = append(out.Unchecked, jsonFailure{f.Name, f.Err.Error(), f.causes()})
		}
	}
	return out
}
