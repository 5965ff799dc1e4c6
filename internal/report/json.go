package report

import (
	"io"
	"slices"

	"github.com/bpc/bpc/diag"
)

type jsonFailure struct {
	File    string `json:"file"`
	Message string `json:"message"`
	// Diagnostics are the mistakes in its configuration.
	Diagnostics []diag.Diagnostic `json:"diagnostics,omitempty"`
}

func writeJSON(w io.Writer, r *Report) {
	out := struct {
		Diagnostics []diag.Diagnostic `json:"diagnostics"`
		Unchecked   []jsonFailure     `json:"unchecked,omitempty"`
		Summary     Summary           `json:"summary"`
	}{Diagnostics: slices.AppendSeq([]diag.Diagnostic{}, r.Diagnostics()), Summary: r.Summary()}
	for _, f := range r.Files {
		if f.Err != nil {
			out.Unchecked = append(out.Unchecked, jsonFailure{f.Name, f.Err.Error(), f.causes()})
		}
	}
	JSON(w, out)
}

// each converts a list. The result is never nil, so that JSON has [] for none.
func each[From, To any](list []From, convert func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = convert(item)
	}
	return out
}
