package vfs

import (
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/bpc/bpc/internal/source"
)

// Confined is an FS that reaches only into some folders, and never into a .git
// there. Any other path gives source.ErrOutside or source.ErrInGit, whether or
// not it exists.
type Confined struct {
	base    FS
	folders []string
	reads   *Reads
}

// Confine holds base to some folders, which are given by their real paths.
func Confine(base FS, folders ...string) *Confined {
	return &Confined{base: base, folders: folders}
}

// Recording returns the same files, noting in reads each that is read or looked for.
func (c *Confined) Recording(reads *Reads) *Confined {
	return &Confined{c.base, c.folders, reads}
}

// Locate returns the real path that a file has or would have, and the folder that allows it.
func (c *Confined) Locate(path string) (resolved, folder string, err error) {
	refuse := func(why error) (string, string, error) {
		return "", "", &fs.PathError{Op: "open", Path: path, Err: why}
	}
	if len(path) > maxPath {
		return refuse(syscall.ENAMETOOLONG)
	}
	resolved, err = c.base.RealPath(path)
	ended := true
	if err != nil {
		resolved, _, ended = follow(c.base, path)
	}
	why := source.ErrOutside
	for _, folder := range c.folders {
		switch rel, inside := Below(folder, resolved); {
		case !inside:
		case InGit(rel):
			why = source.ErrInGit
		case !ended:
			return refuse(syscall.ELOOP)
		default:
			return resolved, folder, nil
		}
	}
	return refuse(why)
}

// InGit reports whether a path goes through a .git, in any letter case, as macOS and Windows open it.
func InGit(path string) bool {
	for name := range strings.SplitSeq(filepath.ToSlash(path), "/") {
		if strings.EqualFold(name, ".git") {
			return true
		}
	}
	return false
}

// ReadFile implements FS.
func (c *Confined) ReadFile(path string, limit int) ([]byte, error) {
	resolved, folder, err := c.Locate(path)
	if err != nil {
		return nil, err
	}
	if c.reads != nil { // first, so that a write during the read is noticed
		c.reads.Note(c.base, path, resolved)
	}
	return c.base.under(folder).ReadFile(resolved, limit)
}

// RealPath implements FS.
func (c *Confined) RealPath(path string) (string, error) {
	resolved, _, err := c.Locate(path)
	if err == nil {
		_, err = c.base.Stat(resolved)
	}
	return resolved, err
}

// Stat implements FS.
func (c *Confined) Stat(path string) (fs.FileInfo, error) {
	resolved, _, err := c.Locate(path)
	if err != nil {
		return nil, err
	}
	return c.base.Stat(resolved)
}

// ReadDir implements FS.
func (c *Confined) ReadDir(path string) ([]fs.DirEntry, error) {
	resolved, folder, err := c.Locate(path)
	if err != nil {
		return nil, err
	}
	return c.base.under(folder).ReadDir(resolved)
}

func (c *Confined) readlink(path string) (string, bool) { return c.base.readlink(path) }

func (c *Confined) under(string) FS { return c }
