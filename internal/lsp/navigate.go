package lsp

import (
	protocol "github.com/tliron/glsp/protocol_3_16"
)

func (r *request) hover(p *protocol.HoverParams) (*protocol.Hover, error) {
	h := r.view.Hover(r.file, r.offset(p.Position))
	if h == nil {
		return nil, nil
	}
	content := protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: h.Plain}
	if r.client.markdownInHover {
		content = protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: h.Markdown}
	}
	return &protocol.Hover{Contents: content, Range: new(r.rangeOf(h.Span))}, nil
}

func (r *request) definition(p *protocol.DefinitionParams) (any, error) {
	var locations []protocol.Location
	for _, span := range r.view.Definition(r.file, r.offset(p.Position)) {
		locations = append(locations, r.location(span))
	}
	return locations, nil
}

func (r *request) references(p *protocol.ReferenceParams) ([]protocol.Location, error) {
	var locations []protocol.Location
	for _, o := range r.view.References(r.file, r.offset(p.Position)) {
		if p.Context.IncludeDeclaration || !o.Defines {
			locations = append(locations, r.location(o.Span))
		}
	}
	return locations, nil
}

func (r *request) highlights(p *protocol.DocumentHighlightParams) ([]protocol.DocumentHighlight, error) {
	var highlights []protocol.DocumentHighlight
	for _, o := range r.view.Highlights(r.file, r.offset(p.Position)) {
		kind := protocol.DocumentHighlightKindRead
		if o.Defines {
			kind = protocol.DocumentHighlightKindWrite
		}
		highlights = append(highlights, protocol.DocumentHighlight{Range: r.rangeOf(o.Span), Kind: &kind})
	}
	return highlights, nil
}

func (r *request) links(*protocol.DocumentLinkParams) ([]protocol.DocumentLink, error) {
	var links []protocol.DocumentLink
	for _, link := range r.view.Links(r.file) {
		links = append(links, protocol.DocumentLink{Range: r.rangeOf(link.Span), Target: new(r.document(link.Target).uri)})
	}
	return links, nil
}
