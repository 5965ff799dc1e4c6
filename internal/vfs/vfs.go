// Package vfs is bpc's one way to files. An FS is the disk, texts laid over
// another FS (an editor's buffers, pending fixes), or a git revision. Confine
// holds any of them to a project's root, and nothing else enforces that.
//
// Paths are the operating system's: absolute, or relative to the process's folder.
package vfs

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"

	"github.com/bpc/bpc/internal/source"
)

// An FS is a tree of files to read. It is safe for concurrent use.
type FS interface {
	source.FS
	// Stat describes a file or folder, with links followed.
	Stat(path string) (fs.FileInfo, error)
	// ReadDir lists a folder in order of name.
	ReadDir(path string) ([]fs.DirEntry, error)

	// readlink returns the target of path, if it is a symbolic link.
	readlink(path string) (target string, isLink bool)
	// under returns the same files, for real paths below root. On the disk, the
	// system then refuses a link that was swapped in since the path was resolved.
	under(root string) FS
}

const (
	// maxPath and maxLinks are Linux's limits.
	maxPath  = 4096
	maxLinks = 40
)

// Resolve returns the real path that a file has or would have: absolute, with
// every link followed, even one that leads to nothing.
func Resolve(files FS, path string) string {
	if resolved, err := files.RealPath(path); err == nil {
		return resolved
	}
	resolved, _, _ := follow(files, path)
	return resolved
}

// Links returns where each symbolic link lies that is followed on the way to path.
func Links(files FS, path string) []string {
	_, links, _ := follow(files, path)
	return links
}

// follow resolves a path one name at a time, and reports whether the links came to an end.
func follow(files FS, path string) (resolved string, links []string, ended bool) {
	resolved, rest := start(path)
	for rest != "" {
		var name string
		name, rest, _ = strings.Cut(rest, string(filepath.Separator))
		next := filepath.Join(resolved, name)
		if len(next) > maxPath {
			return next, links, false
		}
		target, isLink := files.readlink(next)
		if !isLink {
			resolved = next
			continue
		}
		links = append(links, next)
		if len(links) > maxLinks {
			return next, links, false
		}
		if filepath.IsAbs(target) {
			resolved, target = splitRoot(target)
		}
		rest = target + string(filepath.Separator) + rest
	}
	return resolved, links, true
}

// start returns the real folder from which a path is resolved, and the rest of the path.
func start(path string) (folder, rest string) {
	if filepath.IsAbs(path) || runtime.GOOS == "windows" {
		return splitRoot(Absolute(path))
	}
	return filepath.Clean(Absolute(".")), path
}

// splitRoot cuts an absolute path after its first separator.
func splitRoot(path string) (root, rest string) {
	path = filepath.FromSlash(path)
	end := min(len(filepath.VolumeName(path))+1, len(path))
	return path[:end], path[end:]
}

// Absolute is filepath.Abs, but keeps each `..`: to a Unix system that is the
// real parent, whatever link led to the folder.
func Absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	if runtime.GOOS == "windows" {
		abs, _ := filepath.Abs(path)
		return abs
	}
	cwd, _ := syscall.Getwd() // unlike $PWD it has no links; without one, the path fails where it is read
	return cwd + string(filepath.Separator) + path
}

// Below returns path relative to dir, with forward slashes, and whether it is dir or inside it.
func Below(dir, path string) (rel string, inside bool) {
	rel, err := filepath.Rel(dir, path)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Holds reports whether path is dir or lies inside it, going by their names alone.
func Holds(dir, path string) bool {
	_, inside := Below(dir, path)
	return inside
}

// IsDir reports whether path leads to a folder.
func IsDir(files FS, path string) bool {
	info, err := files.Stat(path)
	return err == nil && info.IsDir()
}

// WorkTree returns the root of the git work tree that holds the absolute folder dir, or "".
func WorkTree(dir string) string {
	for {
		if IsWorkTree(dir) {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// IsWorkTree reports whether a folder on the disk is the root of a git work tree.
func IsWorkTree(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// Relative names an absolute path from the working folder, as the user's own paths mostly are. One on another drive stays as it is.
func Relative(path string) string {
	rel, _ := filepath.Rel(Absolute("."), path)
	return cmp.Or(rel, path)
}
