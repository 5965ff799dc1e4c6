package lsp

import protocol "github.com/tliron/glsp/protocol_3_16"

// Inlay hints came with protocol 3.17, which glsp predates.
const methodInlayHint = "textDocument/inlayHint"

type inlayHintParams struct {
	Range protocol.Range `json:"range"`
}

type inlayHint struct {
	Position    protocol.Position `json:"position"`
	Label       string            `json:"label"`
	Tooltip     string            `json:"tooltip,omitempty"`
	PaddingLeft bool              `json:"paddingLeft"`
}

func (r *request) inlayHints(p *inlayHintParams) ([]inlayHint, error) {
	var hints []inlayHint
	visible := r.span(r.file, p.Range)
	for _, h := range r.view.Hints(r.file) {
		if visible.Contains(r.file, h.Offset) {
			hints = append(hints, inlayHint{r.position(r.file, h.Offset), h.Label, h.Tooltip, true})
		}
	}
	return hints, nil
}
