// Package ide answers an editor's questions about one compiled Blueprint, in
// byte offsets and spans. It knows no protocol and does no I/O.
//
// Every request names a file and an offset in it. The file is the Blueprint's
// own, or one that it includes, such as an agent's Markdown or a Lua module, or
// one of its test files. Files are told apart by Name, so a caller may pass its own
// diag.File as long as it has the path and the text that the compiler read.
package ide

import (
	"path/filepath"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbols"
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
	// These are worked out when they are first asked for.
	symbols   func() *symbols.Table
	places    func() *symbols.Places
	stages    func() map[string][]blueprint.Node
	stepNames func() *simulate.Names
	// recovered is the view to find one's way by. Nothing that edits may rest on it.
	recovered func() *View
}

// New returns the view of a result.
func New(result *compiler.Result, host Host) *View {
	v := &View{result: result, host: host}
	v.symbols = sync.OnceValue(func() *symbols.Table { return symbols.New(result.Blueprint, result.Names) })
	v.places = sync.OnceValue(func() *symbols.Places { return v.symbols().Places() })
	v.stages = sync.OnceValue(v.findStages)
	v.stepNames = sync.OnceValue(func() *simulate.Names { return simulate.NewNames(result.Blueprint.Flow) })
	v.recovered = sync.OnceValue(v.withoutBrokenLine)
	return v
}

// name returns the Blueprint's file name, for messages.
func (v *View) name() string { return filepath.Base(v.result.File.Name) }

// mostReaders is how many Blueprints are asked for the completions, hover or definition in a file that they share.
const mostReaders = 50

// readersOf returns v and, if f is a file that it includes, the views of the other Blueprints that read f.
func (v *View) readersOf(f *diag.File) []*View {
	views := []*View{v}
	if v.host.Readers != nil && !sameFile(f, v.result.File) && !isTest(f) {
		others, _ := v.host.Readers(f.Name) // without them, the answer is only less complete
		views = firstOfEach(append(views, others...), func(v *View) string { return v.result.File.Name })
	}
	return views[:min(len(views), mostReaders)]
}

// recompile compiles the Blueprint with edits, which are in order, applied. It may return nil.
func (v *View) recompile(edits []diag.Edit) *compiler.Result {
	if v.host.Recompile == nil {
		return nil
	}
	return v.host.Recompile(applied(edits))
}

// applied returns the text of each file after edits, which are in order.
func applied(edits []diag.Edit) map[string]string {
	byFile := map[string][]diag.Edit{}
	for _, e := range edits {
		byFile[e.Span.File.Name] = append(byFile[e.Span.File.Name], e)
	}
	texts := map[string]string{}
	for file, edits := range byFile {
		texts[file] = fix.Apply(edits[0].Span.File.Text, edits)
	}
	return texts
}

// FirstUnreadable returns the first error which means that part of the Blueprint is missing from its tree, or nil.
func FirstUnreadable(r *compiler.Result) *diag.Diagnostic {
	for i, d := range r.Diagnostics {
		if d.Severity == diag.Error && rules.Hides(d) >= rules.HidesText {
			return &r.Diagnostics[i]
		}
	}
	return nil
}
