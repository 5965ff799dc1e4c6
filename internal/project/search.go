package project

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/git"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/vfs"
)

// Found is what a folder holds. Each list is in order of name, and its paths start with the folder as it was given.
type Found struct {
	Blueprints, Tests []string
	// Unread are the folders that could not be listed, and the files that may be Blueprints but could not be told.
	Unread []*config.ReadError
}

// Search finds the Blueprints and test files in a folder and below. It passes over what git ignores, what
// bpc.yaml excludes and what `bpc build` wrote, and follows no link to a folder. The only error is ctx's.
func (p *Project) Search(ctx context.Context, dir string) (*Found, error) {
	return (&search{Project: p, ctx: ctx}).run(dir)
}

type search struct {
	*Project
	ctx context.Context
	// hidden turns the search round, to find only what is excluded or ignored. A folder that git ignores is still not entered.
	hidden bool
	Found
	candidates []string
}

func (s *search) run(dir string) (*Found, error) {
	p, ctx := s.Project, s.ctx
	if err := p.admit(dir); err != nil {
		return &Found{Unread: []*config.ReadError{{Path: dir, Err: err}}}, nil //nolint:nilerr // Found.Unread carries the error
	}
	resolved := p.Resolve(dir)
	s.walk(dir, resolved, s.ignoresAt(resolved))

	holds, errs := make([]bool, len(s.candidates)), make([]error, len(s.candidates))
	if err := Each(ctx, len(holds), func(i int) {
		path := s.candidates[i]
		errs[i] = Guard(path, func() (err error) {
			holds[i], err = p.holdsBlueprint(path)
			holds[i] = holds[i] && !p.isBuilt(path)
			return err
		})
	}); err != nil {
		return nil, err
	}
	for i, path := range s.candidates {
		// A broken link or a pipe holds no Blueprint; a file that we may not read could.
		_, panicked := errors.AsType[*PanicError](errs[i])
		switch {
		case holds[i]:
			s.Blueprints = append(s.Blueprints, path)
		case panicked || errors.Is(errs[i], fs.ErrPermission) || errors.Is(errs[i], errTooLargeToTell):
			s.Unread = append(s.Unread, &config.ReadError{Path: path, Err: errs[i]})
		}
	}
	return &s.Found, nil
}

// walk lists a folder, which has a name for the user and a real path.
func (s *search) walk(dir, resolved string, ignored ignores) {
	entries, err := s.files.ReadDir(resolved)
	if err != nil {
		s.Unread = append(s.Unread, &config.ReadError{Path: dir, Err: err})
	}
	ignored = ignored.entering(resolved)
	for _, entry := range entries {
		name, isDir := entry.Name(), entry.IsDir()
		wanted := NamedAsBlueprint(name) || isData(name) && !config.IsConfig(name)
		if isDir {
			wanted = !vfs.InGit(name)
		}
		if !wanted || isDropping(name) || s.ctx.Err() != nil {
			continue
		}
		path, target := filepath.Join(dir, name), filepath.Join(resolved, name)
		isIgnored := ignored.cover(target, isDir)
		isHidden := isIgnored || s.Excluded(path)
		switch {
		case isDir && (isIgnored || isHidden && !s.hidden):
		case isDir && vfs.IsWorkTree(target):
			s.walk(path, target, s.ignoresAt(target))
		case isDir:
			s.walk(path, target, ignored)
		case isHidden != s.hidden:
		case testfile.IsName(name):
			s.Tests = append(s.Tests, path)
		default:
			s.candidates = append(s.candidates, path)
		}
	}
}

// isDropping reports whether a name is one that macOS or Emacs makes beside a file.
func isDropping(name string) bool {
	return slices.ContainsFunc([]string{"._", ".#"}, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

// ignores tell what git ignores, by real path.
type ignores interface {
	// entering returns those that hold inside a folder.
	entering(dir string) ignores
	cover(path string, isDir bool) bool
}

// ignoresAt asks git about a folder. Where git cannot answer, the ignore files are read by us.
func (s *search) ignoresAt(dir string) ignores {
	if s.committed {
		return gitIgnores{}
	}
	tree := vfs.WorkTree(dir)
	if tree != "" {
		rel, _ := vfs.Below(tree, dir)
		if paths, err := git.Repo(tree).Ignored(s.ctx, rel); err == nil {
			return gitIgnores{tree, paths}
		}
	}
	return readIgnoresAbove(s.files, tree, dir)
}

// gitIgnores are git's own answer.
type gitIgnores struct {
	tree  string
	paths map[string]bool
}

func (g gitIgnores) entering(string) ignores { return g }

func (g gitIgnores) cover(path string, _ bool) bool {
	rel, _ := vfs.Below(g.tree, path)
	return g.paths[rel]
}
