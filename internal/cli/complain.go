package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/version"
)

// An advisedError has lines of our own to follow it. The error may quote a user, so it is kept to one line.
type advisedError struct {
	error
	advice string
}

// complain says on stderr why a job could not be done.
func (a *app) complain(err error) {
	if bad, ok := errors.AsType[*config.Error](err); ok {
		a.diagnose(bad.Diagnostics)
		return
	}
	fmt.Fprintln(a.stderr, a.style(a.streams.Err).Paint(report.Red, "bpc:"), report.Plain(err.Error()))
	advised, _ := errors.AsType[advisedError](err)
	bug, panicked := errors.AsType[*project.PanicError](err)
	switch {
	case panicked:
		a.relay(fmt.Sprintf("This is a bug in bpc %s. Please report it at %s/issues, with the file and the lines below.\n%s",
			version.String(), version.Home, bug.Stack))
	case errors.Is(err, source.ErrNotRegular):
		a.relay("To read from a pipe, send it to standard input and give - as the path.")
	case source.IsOutside(err):
		a.relay("A symbolic link leads there (outside-project). Name the real path, or allow its folder with --include.")
	default:
		a.relay(advised.advice)
	}
}

// diagnose writes diagnostics on stderr, as every command but check does.
func (a *app) diagnose(diagnostics []diag.Diagnostic) {
	style := a.style(a.streams.Err)
	for _, d := range diagnostics {
		style.Diagnostic(a.stderr, d)
	}
}

// relay writes lines, such as those that a script printed, on stderr as text.
func (a *app) relay(printed string) {
	for line := range strings.Lines(printed) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i, field := range fields {
			fields[i] = report.Line(field)
		}
		fmt.Fprintln(a.stderr, strings.Join(fields, "\t"))
	}
}
