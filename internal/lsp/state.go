package lsp

import (
	"context"
	"maps"
	"path/filepath"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

// A state is the open buffers at one moment, and the project that sees them in place of their files. It never changes.
type state struct {
	buffers map[string]*buffer // by key
	options project.Options
	project *project.Project
}

func newState(buffers map[string]*buffer, options project.Options) *state {
	s := &state{buffers: buffers, options: options, project: project.New(vfs.Disk{}, options)}
	texts := map[string][]byte{}
	for _, b := range buffers {
		if s.standsForFile(b) {
			texts[b.real] = b.content()
		}
	}
	s.project = s.project.With(texts)
	return s
}

// fresh returns the same buffers with a project that has read no settings yet. Work on
// many Blueprints takes one, or every keystroke would copy the settings of all their folders.
func (s *state) fresh() *state { return newState(s.buffers, s.options) }

// edited returns the state with the next version of an open buffer. It keeps the settings that have been read.
func (s *state) edited(b *buffer) *state {
	next := &state{maps.Clone(s.buffers), s.options, s.project}
	next.buffers[b.key] = b
	if next.standsForFile(b) {
		next.project = s.project.With(map[string][]byte{b.real: b.content()})
	}
	return next
}

// standsForFile reports whether other files see b's text. Of two buffers that links lead to one file, only one does.
func (s *state) standsForFile(b *buffer) bool { return b.isFile && s.holding(b.real) == b }

// holding returns the buffer of the file with a real path, or nil.
func (s *state) holding(resolved string) *buffer {
	if b := s.buffers[resolved]; b != nil {
		return b
	}
	var found *buffer
	for _, b := range s.buffers {
		if b.real == resolved && (found == nil || b.key < found.key) {
			found = b
		}
	}
	return found
}

// find returns the buffer of a file that the compiler names, or nil.
func (s *state) find(name string) *buffer {
	for _, b := range s.buffers {
		if b.isUntitled() && b.name == name {
			return b
		}
	}
	if b := s.buffers[filepath.Clean(name)]; b != nil && s.standsForFile(b) {
		return b
	}
	return s.holding(s.project.Resolve(name))
}

// compile compiles an open Blueprint.
func (s *state) compile(ctx context.Context, b *buffer) *project.Unit {
	if b.name == b.key && s.standsForFile(b) {
		return s.project.Compile(ctx, b.name)
	}
	return s.project.CompileText(ctx, b.name, b.content())
}
