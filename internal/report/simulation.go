package report

import (
	"fmt"
	"io"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// A Simulation is how a played run went. It is the JSON of `bpc simulate`.
type Simulation struct {
	OK    bool            `json:"ok"`
	Ctx   *simulate.Value `json:"ctx,omitempty"`
	Error *RunError       `json:"error,omitempty"`
	// Calls counts by agent.
	Calls map[string]int `json:"calls"`
	Trace []TraceLine    `json:"trace"`
	// Omitted counts the lines past simulate.MaxTrace.
	Omitted int `json:"omitted,omitempty"`
}

// A RunError is the failure that ended a run.
type RunError struct {
	Kind    simulate.FailureKind `json:"kind"`
	Path    string               `json:"path,omitempty"`
	Message string               `json:"message"`
	Help    string               `json:"help,omitempty"`
	Pointer string               `json:"pointer"`
	diag.Place
}

// A TraceLine is one event of a run.
type TraceLine struct {
	Kind    simulate.EventKind `json:"kind"`
	Depth   int                `json:"depth"`
	Pointer string             `json:"pointer"`
	Text    string             `json:"text"`
}

// NewSimulation converts a result.
func NewSimulation(run *simulate.Result) *Simulation {
	s := &Simulation{OK: run.Failure == nil, Ctx: run.Ctx, Calls: run.Calls, Omitted: run.Omitted}
	if f := run.Failure; f != nil {
		d := f.Diagnostic()
		s.Error = &RunError{f.Kind, f.Path, f.Message, f.Help, d.Pointer, d.Span.Place()}
	}
	s.Trace = each(run.Trace, func(e simulate.Event) TraceLine {
		return TraceLine{e.Kind, e.Depth, e.Node.Source().Pointer(), e.String()}
	})
	return s
}

// WriteText writes the trace and, if the run ended well, its ctx. A failure is left for the caller to show at its place.
func (s *Simulation) WriteText(w io.Writer) {
	for _, line := range s.Trace {
		fmt.Fprintf(w, "%*s%s\n", 2*line.Depth, "", Plain(line.Text))
	}
	if s.Omitted > 0 {
		fmt.Fprintf(w, "… and %d more\n", s.Omitted)
	}
	if len(s.Trace) > 0 {
		fmt.Fprintln(w)
	}
	if !s.OK {
		return
	}
	calls := 0
	for _, n := range s.Calls {
		calls += n
	}
	fmt.Fprintf(w, "The run ends after %s, with this ctx:\n", syntax.Count(calls, "agent call"))
	JSON(w, s.Ctx)
}
