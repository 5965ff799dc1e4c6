package report

import (
	"io"
	"strings"

	"github.com/bpc/bpc/diag"
)

// A gitlabIssue is one entry of a GitLab Code Quality report.
type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
			End   int `json:"end"`
		} `json:"lines"`
	} `json:"location"`
}

var gitlabSeverities = map[diag.Severity]string{diag.Error: "major", diag.Warning: "minor", diag.Info: "info"}

func writeGitLab(w io.Writer, r *Report) {
	issues, seen := []gitlabIssue{}, fingerprints{}
	add := func(d diag.Diagnostic) {
		path := r.InRepository(d.Span.File.Name)
		issue := gitlabIssue{
			Description: strings.Join(append([]string{Plain(d.Message)}, helpLines(d)...), "; "),
			CheckName:   d.Rule,
			Fingerprint: seen.of(d, path),
			Severity:    gitlabSeverities[d.Severity],
		}
		issue.Location.Path = path
		issue.Location.Lines.Begin, issue.Location.Lines.End = start(d.Span).Line, end(d.Span).Line
		issues = append(issues, issue)
	}
	for d := range r.placed() {
		add(d)
	}
	// The format has no other place for these, and an empty report would read as a clean one.
	for _, f := range r.unplaced() {
		add(diag.Diagnostic{
			Rule: "unchecked", Severity: diag.Error, Message: f.Err.Error(), Span: diag.Span{File: &diag.File{Name: f.Name}},
		})
	}
	JSON(w, issues)
}
