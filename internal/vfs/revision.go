package vfs

import (
	"context"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"github.com/bpc/bpc/internal/git"
	"github.com/bpc/bpc/internal/source"
)

// A Revision is an FS in which one git work tree has the files of a commit, with nothing checked
// out. Every path outside that work tree is the base's. It must be closed.
type Revision struct {
	base FS
	*snapshot
}

type snapshot struct {
	root  string
	trees []*git.Tree
	// files are by their real paths, folders among them.
	files map[string]*committed
}

// A committed is a file, link or folder of a commit.
type committed struct {
	tree *git.Tree
	git.Entry
	// children are those of a folder, and target is that of a link.
	children []fs.DirEntry
	target   func() string
}

// OpenRevision returns base with the work tree at root, a real path, as it is in a
// revision. So is each submodule that is checked out and has the commit that it needs.
func OpenRevision(ctx context.Context, base FS, root, revision string) (Revision, error) {
	s := &snapshot{root: root, files: map[string]*committed{root: {Entry: git.Entry{Mode: fs.ModeDir}}}}
	if err := s.mount(ctx, root, revision); err != nil {
		return Revision{}, err
	}
	for _, file := range s.files {
		slices.SortFunc(file.children, byName)
	}
	return Revision{base, s}, nil
}

func (s *snapshot) mount(ctx context.Context, root, revision string) error {
	tree, err := git.Repo(root).Open(ctx, revision)
	if err != nil {
		return err
	}
	s.trees = append(s.trees, tree)
	for _, entry := range tree.Entries {
		path := filepath.Join(root, filepath.FromSlash(entry.Path))
		if !Holds(root, path) {
			continue
		}
		file := &committed{tree: tree, Entry: entry}
		s.add(path, file)
		switch {
		case entry.Mode == fs.ModeSymlink:
			file.target = sync.OnceValue(func() string {
				target, _ := tree.Read(entry, maxPath) // a link with no target leads to its folder, which is no file
				return string(target)
			})
		case entry.Mode == fs.ModeDir && IsWorkTree(path) && Resolve(Disk{}, path) == path:
			_ = s.mount(ctx, path, entry.ID) // otherwise it is empty, as in a clone without submodules
		}
	}
	return nil
}

// add lists a file in its folder, and that in the one above.
func (s *snapshot) add(path string, file *committed) {
	s.files[path] = file
	dir := filepath.Dir(path)
	if s.files[dir] == nil {
		s.add(dir, &committed{Entry: git.Entry{Mode: fs.ModeDir}})
	}
	s.files[dir].children = append(s.files[dir].children, fs.FileInfoToDirEntry(file.info(path)))
}

func (c *committed) info(path string) fileInfo { return fileInfo{filepath.Base(path), c.Size, c.Mode} }

// Close ends the git processes.
func (s *snapshot) Close() {
	for _, tree := range s.trees {
		tree.Close()
	}
}

func (r Revision) under(root string) FS { return Revision{r.base.under(root), r.snapshot} }

func (r Revision) readlink(path string) (string, bool) {
	if !Holds(r.root, path) {
		return r.base.readlink(path)
	}
	if file := r.files[path]; file != nil && file.target != nil {
		return file.target(), true
	}
	return "", false
}

// find follows path to a file of the commit. If it leads out of the work tree, the file is nil and there is no error.
func (r Revision) find(path string) (resolved string, file *committed, err error) {
	resolved, _, ended := follow(r, path)
	file = r.files[resolved]
	switch {
	case !ended:
		return "", nil, &fs.PathError{Op: "open", Path: path, Err: syscall.ELOOP}
	case file == nil && Holds(r.root, resolved):
		return "", nil, &fs.PathError{Op: "open", Path: path, Err: fs.ErrNotExist}
	}
	return resolved, file, nil
}

// ReadFile implements FS.
func (r Revision) ReadFile(path string, limit int) (data []byte, err error) {
	resolved, file, err := r.find(path)
	switch {
	case err != nil:
		return nil, err
	case file == nil:
		return r.base.ReadFile(resolved, limit)
	case file.Mode.IsDir():
		err = source.ErrFolder
	default:
		data, err = file.tree.Read(file.Entry, limit)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "read", Path: path, Err: err}
	}
	return data, nil
}

// RealPath implements FS.
func (r Revision) RealPath(path string) (string, error) {
	resolved, file, err := r.find(path)
	if err == nil && file == nil {
		return r.base.RealPath(resolved)
	}
	return resolved, err
}

// Stat implements FS.
func (r Revision) Stat(path string) (fs.FileInfo, error) {
	resolved, file, err := r.find(path)
	switch {
	case err != nil:
		return nil, err
	case file == nil:
		return r.base.Stat(resolved)
	}
	return file.info(resolved), nil
}

// ReadDir implements FS.
func (r Revision) ReadDir(path string) ([]fs.DirEntry, error) {
	resolved, file, err := r.find(path)
	switch {
	case err != nil:
		return nil, err
	case file == nil:
		return r.base.ReadDir(resolved)
	case !file.Mode.IsDir():
		return nil, &fs.PathError{Op: "open", Path: path, Err: syscall.ENOTDIR}
	}
	return slices.Clone(file.children), nil
}
