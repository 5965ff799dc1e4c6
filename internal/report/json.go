package report

import (
	"io"

	"github.com/bpc/bpc/diag"
)

// A JSONPlace is a span in the JSON of any command.
type JSONPlace struct {
	File  string `json:"file"`
	Range struct {
		Start diag.Position `json:"start"`
		End   diag.Position `json:"end"`
	} `json:"range"`
}

// NewJSONPlace converts a span.
func NewJSONPlace(s diag.Span) JSONPlace {
	place := JSONPlace{File: s.File.Name}
	place.Range.Start, place.Range.End = start(s), end(s)
	return place
}

type jsonDiagnostic struct {
	Rule     string        `json:"rule"`
	Severity diag.Severity `json:"severity"`
	Message  string        `json:"message"`
	Label    string        `json:"label"`
	Help     string        `json:"help"`
	JSONPlace
	Pointer string        `json:"pointer"`
	Related []jsonRelated `json:"related"`
	Fixes   []jsonFix     `json:"fixes"`
}

type jsonRelated struct {
	JSONPlace
	Message string `json:"message"`
}

type jsonFix struct {
	Title string     `json:"title"`
	Safe  bool       `json:"safe"`
	Edits []jsonEdit `json:"edits"`
}

type jsonEdit struct {
	JSONPlace
	NewText string `json:"new_text"`
}

type jsonFailure struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

func writeJSON(w io.Writer, r *Report) {
	out := struct {
		Diagnostics []jsonDiagnostic `json:"diagnostics"`
		Unchecked   []jsonFailure    `json:"unchecked,omitempty"`
		Summary     Summary          `json:"summary"`
	}{Diagnostics: []jsonDiagnostic{}, Summary: r.Summary()}
	for d := range r.Diagnostics() {
		out.Diagnostics = append(out.Diagnostics, jsonDiagnostic{
			d.Rule, d.Severity, d.Message, d.Label, d.Help, NewJSONPlace(d.Span), d.Pointer,
			each(d.Related, func(r diag.Related) jsonRelated { return jsonRelated{NewJSONPlace(r.Span), r.Message} }),
			each(d.Fixes, func(f diag.Fix) jsonFix {
				return jsonFix{f.Title, f.Safe, each(f.Edits, func(e diag.Edit) jsonEdit { return jsonEdit{NewJSONPlace(e.Span), e.NewText} })}
			}),
		})
	}
	for _, f := range r.Files {
		if f.Err != nil {
			out.Unchecked = append(out.Unchecked, jsonFailure{f.Name, f.Err.Error()})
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
