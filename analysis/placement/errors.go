package placement

import (
	"fmt"
	"strings"
)

// ErrorKind is one of the five ways in which a placement can be wrong. It is
// itself an error, for use with errors.Is.
type ErrorKind string

// The kinds, under the engine's names and in the order in which it looks for them.
const (
	// InvalidRoot is a `root` other than `work_dir` or `project_root`.
	InvalidRoot ErrorKind = "InvalidRoot"
	// EmptyDirTemplate is an empty `dir_template`.
	EmptyDirTemplate ErrorKind = "EmptyDirTemplate"
	// MissingTaskIdPlaceholder is a `dir_template` without `{task_id}`.
	MissingTaskIdPlaceholder ErrorKind = "MissingTaskIdPlaceholder" //nolint:revive // the engine's spelling
	// AbsolutePath is a `dir_template` that starts with `/`.
	AbsolutePath ErrorKind = "AbsolutePath"
	// ParentDirComponent is a `dir_template` with a segment `..`.
	ParentDirComponent ErrorKind = "ParentDirComponent"
)

func (k ErrorKind) Error() string { return string(k) }

// An Error is a fault in one field of a placement.
type Error struct {
	Kind ErrorKind
	// Text is the field's value.
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %q", e.Kind, e.Text) }

// Unwrap returns the Kind.
func (e *Error) Unwrap() error { return e.Kind }

// Errors is the error of FromSpec. errors.As finds the first, at which the engine stops.
type Errors []*Error

func (list Errors) Error() string {
	lines := make([]string, len(list))
	for i, e := range list {
		lines[i] = e.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the faults.
func (list Errors) Unwrap() []error {
	errs := make([]error, len(list))
	for i, e := range list {
		errs[i] = e
	}
	return errs
}
