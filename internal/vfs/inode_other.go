//go:build !unix

package vfs

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}

func hardLinks(fs.FileInfo) int { return 1 }
