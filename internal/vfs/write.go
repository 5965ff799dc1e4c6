package vfs

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/bpc/bpc/internal/source"
)

// Why a file that exists is not replaced.
var (
	ErrReadOnly = errors.New("it is read-only")
	// Writing in place is no way out: it is not atomic, and the other name may lie outside the project.
	ErrHardLinked = errors.New("it has other hard links, which would keep the old content; make it a file of its own first")
)

// A Content writes what a file is to hold. It may leave errors of w for the caller to find.
type Content func(w io.Writer)

// Bytes is the Content that is data.
func Bytes(data []byte) Content {
	return func(w io.Writer) { _, _ = w.Write(data) }
}

// inRoot runs some work on the disk through os.Root, which no link can lead out of.
func (c *Confined) inRoot(path string, change func(root *os.Root, rel string) error) error {
	resolved, folder, err := c.Locate(path)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	rel, _ := Below(folder, resolved)
	return change(root, filepath.FromSlash(rel))
}

// Copy writes the content of a regular file on the disk to w, however long it is.
func (c *Confined) Copy(w io.Writer, path string) error {
	return c.inRoot(path, func(root *os.Root, rel string) error {
		if err := source.Regular(root.Stat(rel)); err != nil {
			return err
		}
		f, err := root.Open(rel)
		if err != nil {
			return err
		}
		_, err = io.Copy(w, f)
		return errors.Join(err, f.Close())
	})
}

// Remove deletes a file from the disk.
func (c *Confined) Remove(path string) error {
	return c.inRoot(path, (*os.Root).Remove)
}

// WriteFile gives a file on the disk its content, whole or not at all. It makes
// its folder, keeps its mode and owner, and writes through a link that stays inside.
func (c *Confined) WriteFile(path string, content Content) error {
	return c.inRoot(path, func(root *os.Root, rel string) error {
		old, err := root.Stat(rel)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			if err := root.MkdirAll(filepath.Dir(rel), 0o777); err != nil {
				return err
			}
		case err != nil:
			return err
		default:
			if err := replaceable(old); err != nil {
				return err
			}
		}
		return replace(root, rel, old, content)
	})
}

// replaceable returns why WriteFile would leave an existing file alone, or nil.
func replaceable(file fs.FileInfo) error {
	switch {
	case !file.Mode().IsRegular():
		return source.Regular(file, nil)
	case file.Mode().Perm()&0o222 == 0:
		return ErrReadOnly
	case hardLinks(file) > 1:
		return ErrHardLinked
	}
	return nil
}

func replace(root *os.Root, rel string, old fs.FileInfo, content Content) error {
	mode := fs.FileMode(0o666) // for a new file, the umask decides
	if old != nil {
		mode = old.Mode().Perm()
	}
	temp := filepath.Join(filepath.Dir(rel), fmt.Sprintf(".bpc-%x.tmp", rand.Uint64()))
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	w := bufio.NewWriterSize(f, 64<<10)
	content(w)
	if err = w.Flush(); err == nil && old != nil {
		keepOwner(f, old)
		err = f.Chmod(old.Mode())
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = root.Rename(temp, rel)
	}
	if err != nil {
		_ = root.Remove(temp) // the first error is the one to tell
	}
	if renaming, ok := errors.AsType[*os.LinkError](err); ok {
		return renaming.Err // the temporary file is no concern of the user's
	}
	return err
}

// IsDevice reports whether path leads to something on the disk that is written to and never replaced, such as /dev/null or a pipe.
func IsDevice(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// WriteDevice writes to a path that IsDevice. No root holds it, so only the caller may have named it.
func WriteDevice(path string, content Content) error {
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	content(w)
	return errors.Join(w.Flush(), f.Close())
}
