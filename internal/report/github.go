package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bpc/bpc/diag"
)

// The escapes of GitHub's workflow commands.
var (
	githubData     = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

var githubCommands = map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "notice"}

func writeGitHub(w io.Writer, r *Report) {
	for d := range r.placed() {
		r.annotate(w, d.Severity, d.Span, "bpc ("+d.Rule+")", r.lines(d))
	}
	for _, f := range r.unplaced() {
		path := githubProperty.Replace(Plain(r.InRepository(f.Name)))
		fmt.Fprintf(w, "::error file=%s,title=bpc::%s\n", path, githubData.Replace(Plain(f.Err.Error())))
	}
}

// annotate writes one annotation. Its title and its lines are Plain.
func (r *Report) annotate(w io.Writer, severity diag.Severity, at diag.Span, title string, lines []string) {
	path, from, to := Plain(r.InRepository(at.File.Name)), start(at), end(at)
	fmt.Fprintf(w, "::%s file=%s,line=%d,endLine=%d", githubCommands[severity], githubProperty.Replace(path), from.Line, to.Line)
	if from.Line == to.Line { // GitHub takes columns only within one line
		fmt.Fprintf(w, ",col=%d,endColumn=%d", from.Column, to.Column)
	}
	// The log shows only the message, so that has the place too.
	message := fmt.Sprintf("%s:%d:%d: %s", path, from.Line, from.Column, strings.Join(lines, "\n"))
	fmt.Fprintf(w, ",title=%s::%s\n", githubProperty.Replace(title), githubData.Replace(message))
}
