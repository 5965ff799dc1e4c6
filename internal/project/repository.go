package project

import (
	"path/filepath"
	"sync"

	"github.com/bpc/bpc/internal/vfs"
)

// RepositoryPaths returns the function that names a file from the root of its
// repository: the current one if that holds it, else its own, else the current folder.
func RepositoryPaths() func(name string) string {
	disk, known := vfs.Disk{}, map[string]string{}
	here := sync.OnceValues(func() (cwd, repository string) {
		cwd, _ = disk.RealPath(".") // without one, files keep their names
		return cwd, vfs.WorkTree(cwd)
	})
	find := func(name string) string {
		dir, err := disk.RealPath(filepath.Dir(name))
		if err != nil {
			return filepath.ToSlash(name)
		}
		cwd, repository := here()
		for _, root := range []string{repository, vfs.WorkTree(dir), cwd} {
			rel, inside := vfs.Below(root, filepath.Join(dir, filepath.Base(name)))
			if !inside {
				continue
			}
			// To git a link is one line, so a code host can show a result only in the file that it leads to.
			target := vfs.Resolve(disk, name)
			if linked, inside := vfs.Below(root, target); inside && !vfs.InGit(target) {
				return linked
			}
			return rel
		}
		return filepath.ToSlash(name)
	}
	return func(name string) string {
		if _, ok := known[name]; !ok {
			known[name] = find(name)
		}
		return known[name]
	}
}
