package project

import (
	"encoding/json"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/testfile"
)

// ManifestName is the file in which a build lists what it wrote to its folder.
const ManifestName = ".bpc-build"

// A manifest tells later searches which files are outputs, and later builds which they may delete.
type manifest struct {
	Version int `json:"version"`
	// Outputs are by their paths from the manifest's folder, with forward slashes.
	Outputs map[string]manifestEntry `json:"outputs"`
}

type manifestEntry struct {
	// Source is a path from the manifest's folder too.
	Source string `json:"source"`
	SHA256 string `json:"sha256"`
}

// manifestIn returns the manifest of a folder, given by its real path. One that is missing or damaged lists nothing.
func (p *Project) manifestIn(dir string) manifest {
	return p.manifests.get(dir, func() (m manifest) {
		path := filepath.Join(dir, ManifestName)
		if src, err := p.Files(path).ReadFile(path, source.MaxSize); err != nil || json.Unmarshal([]byte(source.Lenient(src)), &m) != nil {
			return manifest{}
		}
		maps.DeleteFunc(m.Outputs, func(rel string, _ manifestEntry) bool { return !fs.ValidPath(rel) || !couldBeOutput(rel) })
		return m
	})
}

// couldBeOutput reports whether a name is one that a build gives.
func couldBeOutput(name string) bool {
	return hasExt(name, ".json") && !NamedAsBlueprint(name) && !testfile.IsName(name)
}

// isBuilt reports whether `bpc build --out-dir` wrote the file at path.
func (p *Project) isBuilt(path string) bool {
	if !couldBeOutput(path) {
		return false
	}
	root, rel := p.Root(path), filepath.Base(path)
	for dir := p.Resolve(filepath.Dir(path)); ; dir, rel = filepath.Dir(dir), filepath.Base(dir)+"/"+rel {
		if _, listed := p.manifestIn(dir).Outputs[rel]; listed {
			return true
		}
		if len(dir) <= len(root) {
			return false
		}
	}
}
