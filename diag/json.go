package diag

import (
	"bytes"
	"encoding/json"
)

// A Place is a span as JSON output shows it: by its file's name, lines and columns.
type Place struct {
	File  string `json:"file"`
	Range Range  `json:"range"`
}

// A Range goes from Start up to End, which is not part of it.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Place converts the span. The zero Span gives the zero Place.
func (s Span) Place() Place {
	if s.File == nil {
		return Place{}
	}
	return Place{s.File.Name, Range{s.File.Position(s.Start), s.File.Position(s.End)}}
}

// MarshalJSON writes the span's Place, and none of the file's text.
func (s Span) MarshalJSON() ([]byte, error) { return marshal(s.Place()) }

// MarshalJSON writes the diagnostic as `bpc check --format json` does.
func (d Diagnostic) MarshalJSON() ([]byte, error) {
	var witness json.RawMessage
	if d.Witness != nil {
		witness = d.Witness.Run
	}
	return marshal(struct {
		Rule     string   `json:"rule"`
		Severity Severity `json:"severity"`
		Message  string   `json:"message"`
		Label    string   `json:"label"`
		Help     string   `json:"help"`
		Place
		Pointer string          `json:"pointer"`
		Related []Related       `json:"related"`
		Fixes   []Fix           `json:"fixes"`
		Witness json.RawMessage `json:"witness,omitempty"`
	}{d.Rule, d.Severity, d.Message, d.Label, d.Help, d.Span.Place(), d.Pointer, orEmpty(d.Related), orEmpty(d.Fixes), witness})
}

// MarshalJSON writes the place as it stands in a Diagnostic's JSON.
func (r Related) MarshalJSON() ([]byte, error) {
	return marshal(struct {
		Place
		Message string `json:"message"`
	}{r.Span.Place(), r.Message})
}

// MarshalJSON writes the fix as it stands in a Diagnostic's JSON.
func (f Fix) MarshalJSON() ([]byte, error) {
	return marshal(struct {
		Title string `json:"title"`
		Safe  bool   `json:"safe"`
		Edits []Edit `json:"edits"`
	}{f.Title, f.Safe, orEmpty(f.Edits)})
}

// MarshalJSON writes the edit as it stands in a Diagnostic's JSON.
func (e Edit) MarshalJSON() ([]byte, error) {
	return marshal(struct {
		Place
		NewText string `json:"new_text"`
	}{e.Span.Place(), e.NewText})
}

// marshal leaves it to the caller's encoder whether `<`, `>` and `&` are escaped.
func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return out.Bytes(), err
}

// orEmpty makes a nil list come out as [], not null.
func orEmpty[T any](list []T) []T {
	if list == nil {
		return []T{}
	}
	return list
}
