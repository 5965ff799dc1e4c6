package cli

import (
	"cmp"
	"errors"
	"io"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
)

// stdin is the path that stands for standard input.
const stdin = "-"

// nameOf returns the name under which a path from the command line is reported.
func (a *app) nameOf(path string) string {
	if path == stdin {
		return cmp.Or(a.stdinName, project.Unnamed)
	}
	return path
}

// read reads a path from the command line, which no output may then replace.
func (a *app) read(path string) ([]byte, error) {
	if path != stdin {
		return a.project.Read(path)
	}
	if a.readStdin {
		return nil, &config.ReadError{Path: a.nameOf(path), Err: errors.New("standard input can be read only once")}
	}
	a.readStdin = true
	src, err := io.ReadAll(io.LimitReader(a.streams.In, source.MaxSize+1))
	if err != nil {
		return nil, &config.ReadError{Path: a.nameOf(path), Err: err}
	}
	return src, nil
}

// impliesStdin reports whether --stdin-filename names a Blueprint that is still to be read.
func (a *app) impliesStdin() bool { return a.stdinName != "" && !a.readStdin }

// withStdin returns the paths of a command that takes many, with `-` if --stdin-filename implies it, and `.` if there are none.
func (a *app) withStdin(paths []string) []string {
	var all []string
	listed := !a.impliesStdin()
	for _, path := range paths {
		if path == a.stdinName && a.impliesStdin() {
			path = stdin
		}
		all, listed = append(all, path), listed || path == stdin
	}
	if !listed {
		all = append(all, stdin)
	}
	if len(all) == 0 {
		return []string{"."}
	}
	return all
}

// mount lays standard input over the file that it stands for, if path is `-`.
func (a *app) mount(path string) error {
	if path != stdin {
		return nil
	}
	src, err := a.read(stdin)
	if err == nil {
		a.project = a.project.With(map[string][]byte{a.nameOf(stdin): src})
	}
	return err
}

// readValue reads a file of data, such as a launch.
func (a *app) readValue(path string) (*blueprint.Value, error) {
	src, err := a.read(path)
	if err != nil {
		return nil, err
	}
	if path == stdin {
		path = project.Unnamed // --stdin-filename names a Blueprint
	}
	value, problems := compiler.ReadValue(path, src)
	if value == nil {
		return nil, &config.Error{Diagnostics: problems}
	}
	return value, nil
}
