package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

// A text is a file that was read, once for the whole run.
type text struct {
	file     *diag.File
	problems []diag.Diagnostic
	// readable is false if the one problem says why the file is not text.
	readable bool
	loaded   bool
	chunk    *ast.Chunk
}

type textKey struct {
	path   string
	format syntax.Format
}

const maxPath = 4096

// find reads the first file of a name in the folders.
func (s *Sandbox) find(name string, format syntax.Format) (*text, error) {
	for _, folder := range s.opts.Folders {
		if t, err := s.read(folder, name, format); !errors.Is(err, fs.ErrNotExist) {
			s.haltIfOutside(name, err)
			return t, err
		}
	}
	return nil, fs.ErrNotExist
}

// haltIfOutside ends a script that asks for a file outside the project. It cannot
// go on as if there were none, since under the engine it would see the file.
func (s *Sandbox) haltIfOutside(name string, err error) {
	if source.IsOutside(err) {
		s.in.Halt(&interp.Error{Problem: new(source.Outside(s.in.Site().Place().Span, name, err))})
	}
}

// read is the one way from a script to a file.
func (s *Sandbox) read(folder, name string, format syntax.Format) (*text, error) {
	s.in.Spend(50)
	if s.opts.Files == nil || len(name) > maxPath {
		return nil, fs.ErrNotExist
	}
	path := filepath.Clean(name)
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	if t := s.texts[textKey{path, format}]; t != nil {
		return t, nil
	}
	s.in.Spend(2000 + 200*len(path)) // following links takes a system call for each part
	if err := s.confine(path, format); err != nil {
		return nil, err
	}
	data, err := s.opts.Files.ReadFile(path, source.Limit(format))
	if err != nil {
		return nil, err
	}
	s.in.Allocate(2 * len(data))
	t := new(text)
	t.file, t.problems, t.readable = source.Decode(path, data, format)
	if len(data) > source.Limit(format) {
		s.in.Exceed(fmt.Sprintf("the file %s is larger than %d MiB", syntax.Quote(name), source.Limit(format)>>20),
			"split it into smaller files")
	}
	s.texts[textKey{path, format}] = t
	return t, nil
}

// confine returns an error unless path, with its links followed, is below one of the folders.
func (s *Sandbox) confine(path string, format syntax.Format) error {
	if s.real == nil {
		for _, folder := range s.opts.Folders {
			if resolved, err := s.opts.Files.RealPath(folder); err == nil {
				s.real = append(s.real, resolved)
			}
		}
	}
	resolved, err := s.opts.Files.RealPath(path)
	switch {
	case err == nil && below(s.real, resolved):
		return nil
	case source.IsOutside(err):
		return err
	case err == nil || !s.wouldBeInside(path):
		// Whether a file outside exists is not the script's to know either.
		return errOutside
	case errors.Is(err, fs.ErrNotExist):
		// An editor learns from this which file to wait for.
		_, _ = s.opts.Files.ReadFile(path, source.Limit(format))
	}
	return err
}

// wouldBeInside judges a path that does not exist by its nearest folder that does.
func (s *Sandbox) wouldBeInside(path string) bool {
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if resolved, err := s.opts.Files.RealPath(parent); err == nil {
			return below(s.real, resolved)
		}
		s.in.Spend(200 * len(path))
		if slices.ContainsFunc(s.opts.Folders, func(folder string) bool { return filepath.Clean(folder) == parent }) {
			return true // an include folder that is missing
		}
	}
	return false
}

func below(folders []string, path string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		relative, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(relative)
	})
}

// reason says why a file was not read, in C's words where a script may look for them.
func (s *Sandbox) reason(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "No such file or directory"
	}
	if errors.Is(err, errOutside) || errors.Is(err, errWriting) {
		s.withhold("this was refused", err.Error())
	}
	return source.Reason(err)
}
