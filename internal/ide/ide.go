// Package ide answers an editor's questions about one compiled Blueprint, in
// byte offsets and spans. It knows no protocol and does no I/O.
//
// Every request names a file and an offset in it. The file is the Blueprint's
// own, or one that it includes, such as an agent's Markdown or a Lua module, or
// one of its test files. Files are told apart by Name, so a caller may pass its own
// diag.File as long as it has the path and the text that the compiler read.
package ide

import (
	"slices"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
)

// A Host is what the features need from outside. Any function may be nil,
// and what rests on it is then left out.
type Host struct {
	// Engine and Includes are those of the compiler.Options that gave the result.
	Engine   blueprint.Engine
	Includes []string
	// Recompile compiles the same Blueprint with the same options, but with other
	// texts for some files, keyed by any name of each. It returns nil if cancelled.
	Recompile func(texts map[string]string) *compiler.Result
	// List returns the names in a folder, those of folders ending in "/".
	List func(dir string) []string
	// Read returns a file that the Blueprint may read, or nil.
	Read func(file string) *diag.File
	// Readers returns the views of all the Blueprints that read a file, which may include this
	// one, compiled on the same texts. An error refuses a rename, and is worded for the author.
	Readers func(file string) ([]*View, error)
	// Real returns the one name of a file that Blueprints may know by several, through links.
	Real func(file string) string
	// Tests returns the Blueprint's test files. An error refuses a rename.
	Tests func() ([]*diag.File, error)
	// Writable says why a file may not be edited, or returns nil.
	Writable func(file string) error
	// Review returns the result's diagnostics, in their order, with the fixes that fix.Review lets stand; or nil.
	Review func() []diag.Diagnostic
	// Fixed returns a file's text after fix.Run on that file only, and whether there is any change.
	Fixed func(file string) (string, bool)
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

// recompile compiles the Blueprint with edits, which are in order, applied. It may return nil.
func (v *View) recompile(edits []diag.Edit) *compiler.Result {
	if v.host.Recompile == nil {
		return nil
	}
	byFile := map[string][]diag.Edit{}
	for _, e := range edits {
		byFile[e.Span.File.Name] = append(byFile[e.Span.File.Name], e)
	}
	texts := map[string]string{}
	for file, edits := range byFile {
		texts[file] = fix.Apply(edits[0].Span.File.Text, edits)
	}
	return v.host.Recompile(texts)
}

// unreadable reports whether d means that part of the Blueprint is missing from its model.
func unreadable(d diag.Diagnostic) bool {
	return d.Severity == diag.Error && slices.Contains([]string{"syntax-error", "lua-error", "nesting-too-deep", "limit-exceeded"}, d.Rule)
}
