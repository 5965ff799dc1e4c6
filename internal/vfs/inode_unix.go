//go:build unix

package vfs

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner gives f the owner of old, so that root in a container does not take a user's file.
func keepOwner(f *os.File, old fs.FileInfo) {
	if stat, ok := old.Sys().(*syscall.Stat_t); ok {
		_ = f.Chown(int(stat.Uid), int(stat.Gid)) // only root may give a file away
	}
}

// hardLinks returns how many names a file has.
func hardLinks(file fs.FileInfo) int {
	if stat, ok := file.Sys().(*syscall.Stat_t); ok {
		return int(stat.Nlink)
	}
	return 1
}
