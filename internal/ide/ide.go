// Package ide answers an editor's questions about one compiled Blueprint, in
// byte offsets and spans. It knows no protocol and does no I/O.
//
// Every request names a file and an offset in it. The file is the Blueprint's
// own, or one that it includes, such as an agent's Markdown or a Lua module. Files
// are told apart by Name, so a caller may pass its own diag.File as long as it has
// the path and the text that the compiler read.
package ide

import (
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
)

// A Host is what the features need from outside. Either function may be nil,
// and what rests on it is then left out.
type Host struct {
	// Engine and Includes are those of the compiler.Options that gave the result.
	Engine   blueprint.Engine
	Includes []string
	// Recompile compiles the same Blueprint with the same options, but with other
	// texts for some files, keyed by diag.File.Name. It returns nil if cancelled.
	Recompile func(texts map[string]string) *compiler.Result
	// List returns the names in a folder, those of folders ending in "/".
	List func(dir string) []string
}

// A View is one compiled Blueprint as an editor sees it. It is cheap to make, and
// safe for concurrent use.
type View struct {
	result *compiler.Result
	host   Host
	index  func() *index
	// recovered is the view to find one's way by. Nothing that edits may rest on it.
	recovered func() *View
}

// New returns the view of a result.
func New(result *compiler.Result, host Host) *View {
	v := &View{result: result, host: host, index: sync.OnceValue(func() *index { return newIndex(result) })}
	v.recovered = sync.OnceValue(v.withoutBrokenLine)
	return v
}

func sameFile(a, b *diag.File) bool { return a == b || a != nil && b != nil && a.Name == b.Name }

// touches reports whether a cursor is in span or at either end of it.
func touches(span diag.Span, f *diag.File, offset int) bool {
	return span.Start <= offset && offset <= span.End && sameFile(span.File, f)
}

func encloses(outer, inner diag.Span) bool {
	return touches(outer, inner.File, inner.Start) && inner.End <= outer.End
}

// A place identifies a span, whichever reading of its file it came from.
type place struct {
	file       string
	start, end int
}

func placeOf(span diag.Span) place { return place{span.File.Name, span.Start, span.End} }
