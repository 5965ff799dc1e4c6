package project

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/vfs"
)

// Root returns the real path of the root of the file at path: the git work tree that holds it.
// Without one it is the outermost of a working folder that holds it, the folder of its bpc.yaml, and its own.
func (p *Project) Root(path string) string {
	dir, _ := filepath.Split(path) // Dir would cancel a `..` against a linked folder
	return p.RootOfFolder(cmp.Or(dir, "."))
}

// RootOfFolder returns the Root of the files in a folder.
func (p *Project) RootOfFolder(dir string) string {
	return p.roots.get(dir, func() string {
		resolved := p.Resolve(dir)
		return cmp.Or(p.rootAround(dir, resolved), resolved)
	})
}

// rootAround returns the root that holds a folder, or "" if there is only the folder itself.
func (p *Project) rootAround(dir, resolved string) string {
	if tree := vfs.WorkTree(resolved); tree != "" {
		return tree
	}
	candidates := p.folders
	if path := p.loader.Governing(dir); path != "" {
		candidates = append(slices.Clip(candidates), p.Resolve(filepath.Dir(path)))
	}
	return outermost(candidates, resolved)
}

// outermost returns the shortest of the folders that hold path, or "".
func outermost(folders []string, path string) (found string) {
	for _, folder := range folders {
		if vfs.Holds(folder, path) && (found == "" || len(folder) < len(found)) {
			found = folder
		}
	}
	return found
}

// grants are what the caller opened besides the roots, by real path.
type grants struct {
	// readable are the named folders and the include folders.
	readable []string
	// editable are the named files and folders.
	editable []string
	// places are the folders that the caller pointed at or into. With no other root, they are one for a link.
	places []string
}

// findGrants leaves out what the caller named through a link that leaves a root: the project chose where that leads.
func (p *Project) findGrants() (g grants) {
	for _, path := range p.opts.Named {
		if !vfs.IsDir(p.files, path) {
			path = filepath.Dir(path)
		}
		g.places = append(g.places, p.Resolve(path))
	}
	slices.Sort(g.places)
	g.places = slices.Compact(g.places)
	for i, path := range slices.Concat(p.opts.Named, p.opts.IncludeFolders()) {
		resolved := p.Resolve(path)
		if p.checkLinks(path, g.places, nil) != nil || vfs.InGit(resolved) {
			continue
		}
		named := i < len(p.opts.Named)
		if named {
			g.editable = append(g.editable, resolved)
		}
		if !named || vfs.IsDir(p.files, resolved) {
			g.readable = append(g.readable, resolved)
		}
	}
	return g
}

// checkLinks refuses a path that goes through a link which lies in a root and leads out of it, unless into an allowed folder.
func (p *Project) checkLinks(path string, places, allowed []string) error {
	for _, link := range vfs.Links(p.files, path) {
		dir := filepath.Dir(link)
		root := cmp.Or(p.rootAround(dir, dir), outermost(places, dir))
		if root == "" {
			continue
		}
		if _, _, err := vfs.Confine(p.files, append([]string{root}, allowed...)...).Locate(link); source.IsOutside(err) {
			return &fs.PathError{Op: "open", Path: path, Err: errors.Unwrap(err)}
		}
	}
	return nil
}

// Files returns what the Blueprint, test file or configuration at path may read.
func (p *Project) Files(path string) *vfs.Confined {
	return vfs.Confine(p.files, append([]string{p.Root(path)}, p.grants().readable...)...)
}

// admit refuses a path of the caller's that a link leads out of a root.
func (p *Project) admit(path string) error {
	g := p.grants()
	return p.checkLinks(path, g.places, g.readable)
}

// Read reads a file that the caller named, such as a launch. It may lie anywhere, but not behind a link that leaves a root.
func (p *Project) Read(path string) ([]byte, error) {
	var src []byte
	err := p.admit(path)
	if err == nil {
		p.inputs.Note(p.files, path, p.Resolve(path))
		src, err = p.files.ReadFile(path, source.MaxSize)
	}
	if err != nil {
		return nil, &config.ReadError{Path: path, Err: err}
	}
	return src, nil
}

func (p *Project) reachOfConfig(path string) (*vfs.Confined, error) {
	if path != p.opts.Config {
		return p.Files(path), nil
	}
	// The caller chose this file, and it may lie away from the Blueprints whose launches it names.
	g := p.grants()
	folders := slices.Concat([]string{p.Root(path), p.Root(p.Resolve(path))}, g.readable)
	for _, place := range slices.Concat(p.folders, g.places) {
		folders = append(folders, p.RootOfFolder(place))
	}
	return vfs.Confine(p.files, folders...), p.admit(path)
}

// ErrExcluded is why a file that bpc.yaml excludes is not edited.
var ErrExcluded = errors.New("bpc.yaml excludes it")

// Editable returns why no fix or edit made for the Blueprint at owner may touch the file at path, or nil:
// it lies outside the root (source.IsOutside), it is ErrExcluded, or its configuration is wrong.
func (p *Project) Editable(owner, path string) error {
	if _, err := p.writable(owner, path); err != nil {
		return err
	}
	for _, name := range []string{path, p.Resolve(path)} {
		if p.Excluded(name) {
			return ErrExcluded
		}
		if _, err := p.loader.For(name); err != nil && !config.IsConfig(name) {
			return err
		}
	}
	return nil
}

func (p *Project) writable(owner, path string) (*vfs.Confined, error) {
	g := p.grants()
	if err := p.checkLinks(path, g.places, nil); err != nil {
		return nil, err
	}
	folders := []string{p.Root(owner)}
	if resolved := p.Resolve(path); !vfs.Holds(folders[0], resolved) {
		if named := outermost(g.editable, resolved); named != "" {
			folders = append(folders, filepath.Dir(named))
		}
	}
	files := vfs.Confine(vfs.Disk{}, folders...)
	_, _, err := files.Locate(path)
	return files, err
}

// WriteFile saves a file on the disk for the Blueprint or test file at owner, whole or not at all. It refuses
// a file outside the root, and one that vfs will not replace. A fix must ask Editable first.
func (p *Project) WriteFile(owner, path string, data []byte) error {
	files, err := p.writable(owner, path)
	if err != nil {
		return err
	}
	return files.WriteFile(path, vfs.Bytes(data))
}
