// Package changes tells what a new version of some Blueprints does differently, by meaning.
//
// Two versions are compared through their descriptions (package meaning). First every
// difference between those is found, as an edit: a stage moved, a setting has another value.
// Then the analysis is asked what follows: an input is new, a gate is gone. Such a finding
// takes the edits that lead to it as its causes, and the edits that are left are told by
// themselves. So nothing goes untold, and nothing is told twice.
package changes

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/vfs"
)

// ErrNoBlueprint is the error of paths that stand for no Blueprint in either version.
var ErrNoBlueprint = errors.New("no Blueprint found")

// Between compares two files, which are taken for versions of one Blueprint, or two folders.
func Between(ctx context.Context, p *project.Project, before, after string, failOn FailOn) (*report.Changes, error) {
	for _, path := range []string{before, after} {
		if !vfs.IsDir(p.FS(), path) {
			if _, err := p.Read(path); err != nil {
				return nil, err
			}
		}
	}
	folders := vfs.IsDir(p.FS(), before)
	if folders != vfs.IsDir(p.FS(), after) {
		return nil, fmt.Errorf("one of %s and %s is a folder and the other is not; compare two files or two folders", before, after)
	}
	if !folders {
		for _, path := range []string{before, after} {
			if project.IsMarkdown(path) {
				return nil, fmt.Errorf("%s is Markdown, not a Blueprint; compare Blueprints that include it, or their folders", path)
			}
		}
		return compareAll(ctx, []*pair{{old: &version{project: p, path: before}, new: &version{project: p, path: after}}}, failOn)
	}
	var pairs pairList
	for _, dir := range []string{before, after} {
		targets, err := p.Select(ctx, []string{dir}, false)
		if err != nil {
			return nil, err
		}
		for _, v := range versionsOf(p, targets) {
			below, _ := filepath.Rel(dir, v.path) // cannot fail, since v was found under dir
			if pair := pairs.at(below); dir == before && pair.old == nil {
				pair.old = v
			} else {
				pair.new = v
			}
		}
	}
	return compareAll(ctx, pairs.all, failOn)
}

// Against compares a git revision with the work tree. A folder stands for the Blueprints in it,
// and an agent file or a Lua module for those that read it, in either version.
func Against(ctx context.Context, p *project.Project, revision string, paths []string, failOn FailOn) (*report.Changes, error) {
	var pairs pairList
	pasts := map[string]*project.Revision{}
	for _, path := range paths {
		tree := vfs.WorkTree(p.Resolve(path))
		if pasts[tree] == nil {
			past, err := p.At(ctx, revision, path)
			if err != nil {
				return nil, err
			}
			defer past.Close()
			pasts[tree] = past
		}
		if err := pairs.addFrom(ctx, pasts[tree].Project, p, path); err != nil {
			return nil, err
		}
	}
	for tree, past := range pasts {
		if err := pairs.addMoved(ctx, past.Project, p, tree); err != nil {
			return nil, err
		}
	}
	return compareAll(ctx, pairs.all, failOn)
}

// A pairList pairs versions by their paths, which is right for most and needs no compile.
type pairList struct {
	all    []*pair
	byPath map[string]*pair
}

func (l *pairList) at(path string) *pair {
	if l.byPath == nil {
		l.byPath = map[string]*pair{}
	}
	if l.byPath[path] == nil {
		l.byPath[path] = new(pair)
		l.all = append(l.all, l.byPath[path])
	}
	return l.byPath[path]
}

func versionsOf(p *project.Project, targets []project.Target) (versions []*version) {
	for _, t := range targets {
		if t.Kind == project.Blueprint {
			versions = append(versions, &version{project: p, path: t.Path, err: t.Err})
		}
	}
	return versions
}

// ifThere returns the version of a path in p, or nil if there is no such file.
func ifThere(p *project.Project, path string) *version {
	if _, err := p.FS().Stat(path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return &version{project: p, path: path}
}

// addFrom adds the Blueprints that a path stands for in either version.
func (l *pairList) addFrom(ctx context.Context, past, present *project.Project, path string) error {
	if ifThere(past, path) == nil && ifThere(present, path) == nil {
		return fmt.Errorf("%s is neither in the work tree nor in the revision", path)
	}
	for _, p := range []*project.Project{present, past} {
		if ifThere(p, path) == nil {
			continue
		}
		targets, err := p.Select(ctx, []string{path}, false)
		if err != nil {
			return err
		}
		for _, v := range versionsOf(p, targets) {
			pair := l.at(vfs.Absolute(v.path))
			if pair.old != nil || pair.new != nil {
				continue
			}
			if p == past {
				pair.old, pair.new = v, ifThere(present, v.path)
			} else {
				pair.old, pair.new = ifThere(past, v.path), v
			}
		}
	}
	return nil
}

// addMoved adds the Blueprints of a work tree that only one version has, as possible partners of
// those that have none. A file may have been moved across the edge of the paths that were asked for.
func (l *pairList) addMoved(ctx context.Context, past, present *project.Project, tree string) error {
	for _, p := range []*project.Project{past, present} {
		wanted := func(pair *pair) bool {
			return !pair.spare && (p == past && pair.old == nil || p == present && pair.new == nil)
		}
		if !slices.ContainsFunc(l.all, wanted) {
			continue
		}
		found, err := p.Search(ctx, vfs.Relative(tree))
		if err != nil {
			return err
		}
		for _, path := range found.Blueprints {
			moved := pair{old: ifThere(past, path), new: ifThere(present, path), spare: true}
			if key := vfs.Absolute(path); l.byPath[key] == nil && (moved.old == nil || moved.new == nil) {
				*l.at(key) = moved
			}
		}
	}
	return nil
}
