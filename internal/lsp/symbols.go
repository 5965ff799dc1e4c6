package lsp

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

// A declaration is a name that can be searched for in the whole workspace. It holds on to no file's text.
type declaration struct {
	name, file string
	kind       protocol.SymbolKind
	at         protocol.Range
}

// declarationsIn returns a Blueprint's id and the names that it declares.
func declarationsIn(value *syntax.Node) (found []declaration) {
	add := func(name *syntax.Node, kind protocol.SymbolKind) {
		if !name.Is(syntax.String) || strings.TrimSpace(name.Text) == "" {
			return
		}
		if at := syntax.Mark(name); at.File != nil {
			place := protocol.Range{Start: positionOf(at.File, at.Start), End: positionOf(at.File, at.End)}
			found = append(found, declaration{strings.Clone(name.Text), strings.Clone(at.File.Name), kind, place})
		}
	}
	add(value.Get("id"), protocol.SymbolKindModule)
	for _, key := range symbols.ListKeys {
		kind := protocol.SymbolKindConstant
		if key == "agents" {
			kind = protocol.SymbolKindClass
		}
		if list := value.Get(key); list.Is(syntax.Array) {
			for _, item := range list.Children {
				add(item.Get("name"), kind)
			}
		}
	}
	return found
}

const (
	mostSymbols = 500
	// A picker asks at every keystroke, so an index of this age is taken as true.
	symbolsMayLag = 2 * time.Second
)

// workspaceSymbols returns the declarations that match a query, the best first.
func (w *workspace) workspaceSymbols(ctx context.Context, query string) ([]protocol.SymbolInformation, error) {
	s, known := w.now(), w.index.latest()
	if w.indexMayLag(known) {
		var err error
		if known, err = w.updateIndex(ctx, s); err != nil {
			return nil, err
		}
	}
	type match struct {
		declaration
		in   *entry
		rank int
	}
	var matches []match
	seen := map[declaration]bool{}
	for _, e := range known.blueprints {
		for _, d := range e.declarations {
			d.file = filepath.Clean(d.file)
			if rank, ok := matchRank(d.name, query); ok && !seen[d] {
				seen[d], matches = true, append(matches, match{d, e, rank})
			}
		}
	}
	slices.SortStableFunc(matches, func(a, b match) int { return cmp.Or(a.rank-b.rank, strings.Compare(a.name, b.name)) })
	found := make([]protocol.SymbolInformation, min(len(matches), mostSymbols))
	for i := range found {
		m := matches[i]
		uri := uriOf(m.file, "")
		if b := s.find(m.file); b != nil {
			uri = b.uri
		}
		found[i] = protocol.SymbolInformation{
			Name: m.name, Kind: m.kind, Location: protocol.Location{URI: uri, Range: m.at}, ContainerName: new(filepath.Base(m.in.path)),
		}
	}
	return found, nil
}

// indexMayLag reports whether a catalog is too old for a search, or was made before an event or an edit.
func (w *workspace) indexMayLag(known *catalog) (lags bool) {
	w.locked(func() { lags = w.indexDue != nil || w.lastEdit.After(known.made) })
	return lags || time.Since(known.made) > symbolsMayLag+restFactor*known.searchTime
}

// matchRank reports whether the letters of a query stand in a name in order, in any case. A lower rank is a better match.
func matchRank(name, query string) (rank int, ok bool) {
	name, query = strings.ToLower(name), strings.ToLower(query)
	for rank, matches := range []bool{name == query, strings.HasPrefix(name, query), strings.Contains(name, query)} {
		if matches {
			return rank, true
		}
	}
	for _, letter := range query {
		if _, name, ok = strings.Cut(name, string(letter)); !ok {
			return 0, false
		}
	}
	return 3, true
}
