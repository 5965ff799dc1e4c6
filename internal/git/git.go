// Package git runs the git program, in a way that lets a repository's own settings run nothing.
//
// Only commands that read the index and the objects belong here. Those that look
// at the content of the work tree, such as status and diff, would run filters.
package git

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// ErrNotInstalled is the error of any command where git is not on the PATH.
var ErrNotInstalled = errors.New("git is not installed")

// A Repo is the work tree at a real path.
type Repo string

// redirecting are the variables that would point git at another repository, as they are set in a hook.
var redirecting = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX"}

func (r Repo) command(ctx context.Context, args ...string) *exec.Cmd {
	// The work tree is named, since core.worktree could lead elsewhere.
	fixed := []string{
		"--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull, "--work-tree", string(r),
	}
	cmd := exec.CommandContext(ctx, "git", append(fixed, args...)...)
	cmd.Dir, cmd.WaitDelay = string(r), time.Second
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirecting, name)
	})
	// A partial clone fetches what it lacks, through programs that its settings name.
	cmd.Env = append(cmd.Env, "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=none",
		"GIT_OPTIONAL_LOCKS=0", "GIT_CEILING_DIRECTORIES="+filepath.Dir(string(r)))
	return cmd
}

// output runs a command. Its error has git's own words.
func (r Repo) output(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, exec.ErrDot) {
		return "", ErrNotInstalled
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		line, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
		return "", errors.New("git says: " + strings.TrimPrefix(string(line), "fatal: "))
	}
	return string(out), err
}

// listTimeout ends a listing that hangs, as it does if an ignore file is a pipe.
const listTimeout = 20 * time.Second

// Ignored returns the untracked files and folders below dir that git ignores. A folder
// stands for all that it holds. All paths are from the root, with forward slashes.
func (r Repo) Ignored(ctx context.Context, dir string) (map[string]bool, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	out, err := r.output(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", dir)
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(out, "\x00") {
		ignored[strings.TrimSuffix(path, "/")] = true
	}
	return ignored, err
}
