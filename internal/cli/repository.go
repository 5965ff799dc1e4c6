package cli

import (
	"path/filepath"
	"sync"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/source"
)

// repositoryPaths returns the function that names a file from the root of its
// repository: the current one if that holds it, else its own, else the current folder.
func repositoryPaths() func(name string) string {
	disk, known := source.Disk{}, map[string]string{}
	here := sync.OnceValues(func() (cwd, repository string) {
		cwd, _ = disk.RealPath(".") // without one, files keep their names
		return cwd, config.RepositoryOf(disk, cwd)
	})
	find := func(name string) string {
		dir, err := disk.RealPath(filepath.Dir(name))
		if err != nil {
			return filepath.ToSlash(name)
		}
		cwd, repository := here()
		for _, root := range []string{repository, config.RepositoryOf(disk, dir), cwd} {
			if rel, inside := config.Below(root, filepath.Join(dir, filepath.Base(name))); inside {
				return rel
			}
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
