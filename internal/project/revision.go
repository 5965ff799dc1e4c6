package project

import (
	"context"
	"fmt"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/vfs"
)

// A Revision is a Project as it is in a git revision. It must be closed, and is not to be written to.
type Revision struct {
	*Project
	files vfs.Revision
}

// At returns the project with the work tree that holds path, which need not exist, as it is in a revision. Paths, roots and
// options stay the same, and Blueprints, the files that they read and bpc.yaml come from the revision. Errors say what to do.
func (p *Project) At(ctx context.Context, revision, path string) (*Revision, error) {
	if err := p.admit(path); err != nil {
		return nil, &config.ReadError{Path: path, Err: err}
	}
	root := vfs.WorkTree(p.Resolve(path))
	if root == "" {
		return nil, fmt.Errorf("%s is not in a git repository, so it has no revision %q; compare two files or folders", path, revision)
	}
	files, err := vfs.OpenRevision(ctx, vfs.Disk{}, root, revision)
	if err != nil {
		return nil, err
	}
	past := &Revision{New(files, p.opts), files}
	past.committed = true
	return past, nil
}

// Close ends the git processes that serve the revision.
func (p *Revision) Close() { p.files.Close() }
