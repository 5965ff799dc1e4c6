package lsp

import (
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/ide"
)

// symbolKinds uses only kinds that every editor knows.
var symbolKinds = map[ide.SymbolKind]protocol.SymbolKind{
	ide.SymbolSection:     protocol.SymbolKindArray,
	ide.SymbolStep:        protocol.SymbolKindFunction,
	ide.SymbolControl:     protocol.SymbolKindNamespace,
	ide.SymbolAssign:      protocol.SymbolKindVariable,
	ide.SymbolAgent:       protocol.SymbolKindClass,
	ide.SymbolDeclaration: protocol.SymbolKindConstant,
}

func (r *request) symbols(*protocol.DocumentSymbolParams) (any, error) {
	if r.client.nestedSymbols {
		return r.nest(r.view.Outline(r.file)), nil
	}
	return r.flatten(nil, r.view.Outline(r.file), ""), nil
}

func (r *request) nest(symbols []ide.Symbol) []protocol.DocumentSymbol {
	var out []protocol.DocumentSymbol
	for _, s := range symbols {
		out = append(out, protocol.DocumentSymbol{
			Name:           s.Name,
			Detail:         optional(s.Detail),
			Kind:           symbolKinds[s.Kind],
			Range:          r.rangeOf(s.Span),
			SelectionRange: r.rangeOf(s.Selection),
			Children:       r.nest(s.Children),
		})
	}
	return out
}

func (r *request) flatten(out []protocol.SymbolInformation, symbols []ide.Symbol, container string) []protocol.SymbolInformation {
	for _, s := range symbols {
		out = append(out, protocol.SymbolInformation{
			Name: s.Name, Kind: symbolKinds[s.Kind], Location: r.location(s.Span), ContainerName: optional(container),
		})
		out = r.flatten(out, s.Children, s.Name)
	}
	return out
}
