package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bpc/bpc/internal/project"
)

// selectTargets returns the files that the paths of a command stand for. It is an error if there are none.
func (a *app) selectTargets(ctx context.Context, paths []string, forceExclude bool) ([]project.Target, error) {
	var names []string
	var unread []project.Target
	for i, path := range paths {
		if path == stdin && slices.Contains(paths[:i], stdin) {
			continue
		}
		name := a.nameOf(path)
		if err := project.Guard(name, func() error { return a.mount(path) }); err != nil {
			unread = append(unread, project.Target{Path: name, Err: err})
		} else {
			names = append(names, name)
		}
	}
	targets, err := a.project.Select(ctx, names, forceExclude)
	targets = append(unread, targets...)
	if err == nil && len(targets) == 0 {
		err = noBlueprintIn(paths)
	}
	return targets, err
}

func noBlueprintIn(paths []string) error {
	return advisedError{
		fmt.Errorf("no Blueprint found in %s", strings.Join(paths, ", ")),
		"In a folder, bpc looks for *.bp.json, *.bp.yaml, *.bp.yml and *.bp.lua, " +
			"and for other JSON or YAML with a top-level `flow` node.\n" +
			"It skips what git ignores, what bpc.yaml excludes and what `bpc build --out-dir` wrote.",
	}
}

// checkAll checks the targets, with a count on a terminal, and relays what their scripts printed.
func (a *app) checkAll(ctx context.Context, targets []project.Target, hooks project.Hooks) ([]*project.Checked, error) {
	var done atomic.Int64
	hooks.Done = func() { done.Add(1) }
	stop := a.progress(&done, len(targets))
	checked, err := a.project.Check(ctx, targets, hooks)
	stop()
	for _, c := range checked {
		a.relay(c.Printed)
	}
	return checked, err
}
