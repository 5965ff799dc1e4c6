// Package source turns paths into decoded files: the one way in for every text
// that the compiler reads.
package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// FS is how the compiler reaches files. It is public as compiler.FileSystem.
type FS interface {
	// ReadFile returns a regular file's content. Of a file longer than limit it
	// need return only limit+1 bytes. A missing file is fs.ErrNotExist.
	ReadFile(path string, limit int) ([]byte, error)
	// RealPath returns the absolute path of a file or folder, with symbolic links followed.
	RealPath(path string) (string, error)
}

// Why a path that exists is not read.
var (
	ErrFolder     = errors.New("it is a folder")
	ErrNotRegular = errors.New("it is not a regular file")
)

// Disk is the operating system's files.
type Disk struct{}

// ReadFile implements FS.
func (Disk) ReadFile(path string, limit int) ([]byte, error) {
	return ReadRegular(path, limit, os.Open)
}

// ReadRegular is FS.ReadFile for a file on the disk, which it opens with open.
func ReadRegular(path string, limit int, open func(string) (*os.File, error)) ([]byte, error) {
	// Look before opening: opening a pipe blocks.
	info, err := os.Stat(path)
	if err := Regular(info, err); err != nil {
		return nil, err
	}
	f, err := open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	buf := bytes.NewBuffer(make([]byte, 0, min(info.Size(), int64(limit))+1+bytes.MinRead))
	_, err = buf.ReadFrom(io.LimitReader(f, int64(limit)+1))
	return buf.Bytes(), err
}

// Regular returns why the result of a Stat is no regular file, or nil.
func Regular(info fs.FileInfo, err error) error {
	switch {
	case err != nil:
		return err
	case info.IsDir():
		return ErrFolder
	case !info.Mode().IsRegular():
		return ErrNotRegular
	}
	return nil
}

// RealPath implements FS.
func (Disk) RealPath(path string) (string, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(abs)
}

// Reason says why a file could not be read, without repeating its path.
func Reason(err error) string {
	if errors.Is(err, fs.ErrNotExist) {
		return "it does not exist"
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return err.Error()
}
