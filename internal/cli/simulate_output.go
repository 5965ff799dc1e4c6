package cli

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/simulate"
)

func (a *app) printRun(run *simulate.Result) {
	for _, e := range run.Trace {
		fmt.Fprintln(a.stdout, strings.Repeat("  ", e.Depth)+report.Plain(e.String()))
	}
	if run.Omitted > 0 {
		fmt.Fprintf(a.stdout, "… and %d more\n", run.Omitted)
	}
	if len(run.Trace) > 0 {
		fmt.Fprintln(a.stdout)
	}
	if run.Failure == nil {
		calls := 0
		for _, n := range run.Calls {
			calls += n
		}
		fmt.Fprintf(a.stdout, "The run ends after %s, with this ctx:\n", phrase.Count(calls, "agent call"))
		report.JSON(a.stdout, run.Ctx)
	}
}

type jsonRun struct {
	OK      bool            `json:"ok"`
	Ctx     *simulate.Value `json:"ctx,omitempty"`
	Error   *jsonRunError   `json:"error,omitempty"`
	Calls   map[string]int  `json:"calls"`
	Trace   []jsonEvent     `json:"trace"`
	Omitted int             `json:"omitted,omitempty"`
}

type jsonRunError struct {
	Kind    simulate.FailureKind `json:"kind"`
	Path    string               `json:"path,omitempty"`
	Message string               `json:"message"`
	Pointer string               `json:"pointer"`
	diag.Place
}

type jsonEvent struct {
	Kind    simulate.EventKind `json:"kind"`
	Depth   int                `json:"depth"`
	Pointer string             `json:"pointer"`
	Text    string             `json:"text"`
}

func newJSONRun(run *simulate.Result) jsonRun {
	out := jsonRun{OK: run.Failure == nil, Ctx: run.Ctx, Calls: run.Calls, Trace: []jsonEvent{}, Omitted: run.Omitted}
	if f := run.Failure; f != nil {
		d := f.Diagnostic()
		out.Error = &jsonRunError{f.Kind, f.Path, f.Message, d.Pointer, d.Span.Place()}
	}
	for _, e := range run.Trace {
		out.Trace = append(out.Trace, jsonEvent{e.Kind, e.Depth, e.Node.Source().Pointer(), e.String()})
	}
	return out
}
