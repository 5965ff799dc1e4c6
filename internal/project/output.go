package project

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/vfs"
)

// ErrCannotWrite is what each error of CannotWrite is.
var ErrCannotWrite = errors.New("cannot write")

// CannotWrite words the error of a write for the user.
func CannotWrite(path string, err error) error {
	if source.IsOutside(err) {
		return fmt.Errorf("%w %s: a symbolic link leads it out of the project or into .git (%s)", ErrCannotWrite, path, source.OutsideRule)
	}
	return fmt.Errorf("%w %s: %s", ErrCannotWrite, path, source.Reason(err))
}

// WriteOutput writes a file that the caller named, such as a report, whole or not at all.
// It may lie anywhere, but not behind a link that leaves a root. See also IsInput.
func (p *Project) WriteOutput(path string, content vfs.Content) error {
	files, err := p.outputAt(path)
	switch {
	case err != nil:
		return err
	case vfs.IsDevice(path):
		return vfs.WriteDevice(path, content)
	}
	return files.WriteFile(path, content)
}

// outputAt returns the disk, held to the nearest folder above a path of the caller's.
func (p *Project) outputAt(path string) (*vfs.Confined, error) {
	if err := p.checkLinks(path, p.grants().places, nil); err != nil {
		return nil, err
	}
	return diskAround(filepath.Dir(p.Resolve(path))), nil
}

// diskAround returns the disk, held to a folder or, if that is yet to be made, to the nearest one above it.
func diskAround(dir string) *vfs.Confined {
	for !vfs.IsDir(vfs.Disk{}, dir) && filepath.Dir(dir) != dir {
		dir = filepath.Dir(dir)
	}
	return vfs.Confine(vfs.Disk{}, dir)
}

// IsInput reports whether the file at path has been read for a Blueprint, for its settings or for the caller. No output should replace it.
func (p *Project) IsInput(path string) bool {
	info, err := vfs.Disk{}.Stat(path)
	if err != nil || info.IsDir() {
		return false
	}
	resolved := p.Resolve(path)
	return p.inputs.Holds(resolved, info) || p.loader.Reads.Holds(resolved, info)
}

// measure returns the SHA-256 and the size of a value's JSON.
func measure(value *blueprint.Value) (sum string, size int64) {
	w := &counting{Hash: sha256.New()}
	report.JSON(w, value)
	return hex.EncodeToString(w.Sum(nil)), w.size
}

type counting struct {
	hash.Hash
	size int64
}

func (c *counting) Write(data []byte) (int, error) {
	c.size += int64(len(data))
	return c.Hash.Write(data)
}

// CompareOutput tells whether the file at a path of the caller's is Current, Missing or Differs from the JSON of a value.
func (p *Project) CompareOutput(path string, value *blueprint.Value) (state State, err error) {
	files, err := p.outputAt(path)
	if err == nil {
		wanted, _ := measure(value)
		found, readErr := sumOf(files, path)
		state, err = stateOf(found, wanted, readErr)
	}
	if err != nil {
		return state, &config.ReadError{Path: path, Err: err}
	}
	return state, nil
}

// stateOf judges an output by what sumOf gave for it.
func stateOf(found, wanted string, err error) (State, error) {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Missing, nil
	case err != nil || found != wanted:
		return Differs, err
	}
	return Current, nil
}

// sumOf returns the SHA-256 of an output. CRLF counts as LF, since git may check a file out that way.
func sumOf(files *vfs.Confined, path string) (string, error) {
	sum := sha256.New()
	err := files.Copy(withoutCR{sum}, path)
	return hex.EncodeToString(sum.Sum(nil)), err
}

// withoutCR drops each CR, which JSON holds only as white space.
type withoutCR struct{ io.Writer }

func (w withoutCR) Write(data []byte) (int, error) {
	_, err := w.Writer.Write(bytes.ReplaceAll(data, []byte("\r"), nil))
	return len(data), err
}
