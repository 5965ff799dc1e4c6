// Package link expands the file references in a tree: `$file` and `$agent_md`.
//
// What a file could not give stands in the tree as an Invalid value, so that
// nothing is concluded from it and all else is still checked.
package link

import (
	"fmt"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

const (
	fileKey  = "$file"
	agentKey = "$agent_md"

	// maxLookups bounds the paths that are tried: names times include folders.
	maxLookups = 200_000
	// maxFailures bounds the references that give no file, each of which is a diagnostic.
	maxFailures = 10_000
	// maxHints bounds those of them for which the folders above are searched.
	maxHints = 100
)

// A Reference is one `$file` or `$agent_md`.
type Reference struct {
	// Written is the reference's object as the author wrote it, and Name its path string.
	Written, Name *syntax.Node
	// File is the file that was read, or nil.
	File *diag.File
	// Value is what stands in the tree in the reference's place.
	Value *syntax.Node
	// FromFile is the Agent as the Markdown file gives it, before sibling keys
	// replace any of it. It is nil for `$file`, and shared by all uses of the file.
	FromFile *syntax.Node
}

// Options say where referenced files are.
type Options struct {
	// Files is nil when no file may be read.
	Files source.FS
	// Includes are the folders to try after the Blueprint's own and its `blueprint_ref_includes`.
	Includes []string
}

type linker struct {
	Options
	doc *syntax.Document
	// written is the root before any of it is replaced.
	written    *syntax.Node
	references []Reference
	// kind is `default_agent_kind`, once it is needed; empty if it is unknown.
	kind *blueprint.AgentKind

	folders []string
	// byName and byPath make one search of each name, and one read of each file.
	byName, byPath map[string]*file
	// What has been spent of the limits. Once exhausted, nothing more is read.
	text, nodes, lookups, failures int
	exhausted                      bool
}

// Expand replaces the references in doc's tree, and adds their problems and
// their files' comments to doc.
func Expand(doc *syntax.Document, opts Options) []Reference {
	l := &linker{Options: opts, doc: doc, written: doc.Root}
	doc.Root = l.expand(doc.Root, 0)
	return l.references
}

// expand returns what stands in the place of n, which has depth containers around it.
func (l *linker) expand(n *syntax.Node, depth int) *syntax.Node {
	var name *syntax.Node
	for _, child := range n.Children {
		if len(child.Children) > 0 {
			l.expand(child, depth+1)
		} else if child.Key == agentKey || child.Key == fileKey && len(n.Children) == 1 {
			name = child
		}
	}
	// An unreadable name is a reference too: its reader has said what is wrong with it.
	if !name.Is(syntax.String) && !name.Is(syntax.Invalid) {
		return n
	}
	ref := Reference{Written: n, Name: name}
	if name.Key == fileKey {
		l.includeText(&ref)
	} else {
		l.includeAgent(&ref, depth)
	}
	if ref.File == nil && !l.exhausted {
		l.failures++
		if l.failures > maxFailures {
			l.exhaust(name, fmt.Sprintf("more than %d references give no file", maxFailures))
		}
	}
	syntax.Replace(n, ref.Value)
	l.references = append(l.references, ref)
	return ref.Value
}

func (l *linker) includeText(ref *Reference) {
	ref.Value = &syntax.Node{Span: ref.Written.Span}
	if f := l.open(ref); f != nil && l.spend(ref.Name, len(f.Text), 0) {
		ref.Value = verbatim(f.Span(0, len(f.Text)))
		syntax.SetVia(ref.Value, ref.via())
	}
}

func (ref *Reference) via() syntax.Via {
	return syntax.Via{Span: syntax.Mark(ref.Name), Note: "included here"}
}

// verbatim is the string that a span of a file holds.
func verbatim(span diag.Span) *syntax.Node {
	n := &syntax.Node{Kind: syntax.String, Text: span.Text(), Span: span}
	syntax.SetFormat(n, syntax.Text)
	return n
}

// spend reports whether the limits allow for that much more.
func (l *linker) spend(name *syntax.Node, text, nodes int) bool {
	l.text, l.nodes = l.text+text, l.nodes+nodes
	switch {
	case l.nodes > syntax.MaxNodes:
		l.exhaust(name, "the included files come to more than a million values")
	case l.text > syntax.MaxText:
		l.exhaust(name, fmt.Sprintf("the included files come to more than %d MiB", syntax.MaxText>>20))
	case l.lookups > maxLookups:
		l.exhaust(name, fmt.Sprintf("finding the included files takes more than %d tries", maxLookups))
	}
	return !l.exhausted
}

func (l *linker) exhaust(name *syntax.Node, what string) {
	l.exhausted = true
	l.report(syntax.Problem(name, "limit-exceeded", "%s, which is bpc's limit", what),
		"each use of a file counts: look for one that is included many times over, or split the Blueprint")
}

func (l *linker) report(d diag.Diagnostic, help string) {
	if l.doc.Garbled {
		return // the reference, or the list of include folders, may be misread
	}
	d.Help = help
	l.doc.Problems = append(l.doc.Problems, d)
}

// reportInFile reports a problem that lies in the file of ref.
func (l *linker) reportInFile(ref *Reference, d diag.Diagnostic) {
	via := ref.via()
	d.Pointer = ref.Written.Pointer()
	d.Related = append(d.Related, diag.Related{Span: via.Span, Message: via.Note})
	l.report(d, d.Help)
}
