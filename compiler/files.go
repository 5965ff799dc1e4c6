package compiler

import "github.com/bpc/bpc/internal/source"

// A FileSystem is how the compiler reaches the files that a Blueprint names.
// The paths are built from the Blueprint's name and Options.Includes.
type FileSystem interface {
	// ReadFile returns a regular file's content. Of a file longer than limit it
	// need return only limit+1 bytes. A missing file is fs.ErrNotExist.
	ReadFile(path string, limit int) ([]byte, error)
	// RealPath returns the absolute path of a file or folder, with symbolic links
	// followed. The Lua sandbox is only as tight as this is true.
	RealPath(path string) (string, error)
}

// Disk returns the operating system's files.
func Disk() FileSystem { return source.Disk{} }
