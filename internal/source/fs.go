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
	// Look before opening: opening a pipe blocks.
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrFolder}
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: path, Err: ErrNotRegular}
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }()
	buf := bytes.NewBuffer(make([]byte, 0, min(info.Size(), int64(limit))+1+bytes.MinRead))
	_, err = buf.ReadFrom(io.LimitReader(f, int64(limit)+1))
	return buf.Bytes(), err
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
