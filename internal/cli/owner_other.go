//go:build !unix

package cli

import (
	"io/fs"
	"os"
)

func keepOwner(*os.File, fs.FileInfo) {}
