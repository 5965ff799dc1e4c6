package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/source"
)

// stdin is the path that stands for standard input.
const stdin = "-"

// nameOf returns the name under which a path from the command line is reported.
func (a *app) nameOf(path string) string {
	if path == stdin {
		return cmp.Or(a.stdinName, "<stdin>")
	}
	return path
}

// read reads a path from the command line, which no output may then replace.
func (a *app) read(path string) ([]byte, error) {
	a.sources.add(a.nameOf(path))
	src, err := a.peek(path)
	if errors.Is(err, source.ErrNotRegular) {
		err = advisedError{err, "To read from a pipe, send it to standard input and give - as the path."}
	}
	return src, err
}

// readBlueprint is read, but spares the author of an agent's file a list of ways in which it is no Blueprint.
func (a *app) readBlueprint(path string) ([]byte, error) {
	src, err := a.read(path)
	if name := a.nameOf(path); err == nil && strings.EqualFold(filepath.Ext(name), ".md") {
		return nil, advisedError{fmt.Errorf("%s is Markdown, not a Blueprint", name), "An agent's file is checked with each Blueprint that includes it."}
	}
	return src, err
}

// peek reads a file that may turn out to be no input.
func (a *app) peek(path string) (src []byte, err error) {
	switch {
	case path != stdin:
		src, err = source.Disk{}.ReadFile(path, source.MaxSize)
	case a.readStdin:
		err = errors.New("standard input can be read only once")
	default:
		a.readStdin = true
		src, err = io.ReadAll(io.LimitReader(a.streams.In, source.MaxSize+1))
	}
	if err != nil {
		return nil, &config.ReadError{Path: a.nameOf(path), Err: err}
	}
	return src, nil
}

// readValue reads a file of data, such as a launch.
func (a *app) readValue(path string) (*blueprint.Value, error) {
	src, err := a.read(path)
	if err != nil {
		return nil, err
	}
	if path == stdin {
		path = "<stdin>" // --stdin-filename names a Blueprint
	}
	value, problems := compiler.ReadValue(path, src)
	if value == nil {
		return nil, &config.Error{Diagnostics: problems}
	}
	return value, nil
}
