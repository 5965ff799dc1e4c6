// Package link expands the file references in a tree: `$file` and `$agent_md`.
package link

import (
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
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
	// replace any of it. It is nil for `$file`.
	FromFile *syntax.Node
}

// Options say where referenced files are.
type Options struct {
	// Files is nil when no file may be read.
	Files source.FS
	// Includes are the folders to try after the Blueprint's own and its `blueprint_ref_includes`.
	Includes []string
}

// Expand replaces the references in doc's tree, and adds their problems and
// their files' comments to doc.
func Expand(doc *syntax.Document, opts Options) []Reference {
	return nil
}
