package report

import (
	"encoding/json"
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

func writeJSON(w io.Writer, r *Report) { JSON(w, r.asJSON()) }

// MarshalJSON writes what `bpc check --format json` prints.
func (r *Report) MarshalJSON() ([]byte, error) { return json.Marshal(r.asJSON()) }

func (r *Report) asJSON() any {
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
	return out
}

// each converts a list. The result is never nil, so that JSON has [] for none.
func each[From, To any](list []From, convert func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = convert(item)
	}
	return out
}
