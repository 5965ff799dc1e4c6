package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/vfs"
)

// prepare acts on the shared flags, once they are all read.
func (a *app) prepare(args []string) error {
	if a.settings.Config != "" && a.settings.NoConfig {
		return usageErrorf("--config and --no-config do not go together")
	}
	var named []string
	for _, path := range a.withStdin(args) {
		if path != stdin && len(args) > 0 || a.stdinName != "" {
			named = append(named, a.nameOf(path))
		}
	}
	a.project = a.newProject(named)
	if a.initCtx == "" {
		return nil
	}
	launch, err := a.readValue(a.initCtx)
	a.project = a.project.Launched(launch)
	return err
}

func (a *app) newProject(named []string) *project.Project {
	return project.New(vfs.Disk{}, project.Options{
		Flags: a.settings, Folders: []string{"."}, Named: named, WorkDir: a.workDir, ProjectRoot: a.projectRoot, AllowEnv: a.allowEnv,
	})
}

// A compiled is the one Blueprint of a command other than check.
type compiled struct {
	*compiler.Result
	options compiler.Options
	// outcome is errFound if the diagnostics fail the command, and otherwise nil.
	outcome error
}

// compile compiles the Blueprint at path, and leaves its diagnostics for the caller to show.
func (a *app) compile(ctx context.Context, path string) (*compiled, error) {
	if a.impliesStdin() && path != stdin && path != a.stdinName {
		return nil, usageErrorf("--stdin-filename means that standard input is read, so it does not go with %s", path)
	}
	if a.impliesStdin() {
		path = stdin
	}
	name := a.nameOf(path)
	if err := a.mount(path); err != nil {
		return nil, err
	}
	if project.IsMarkdown(name) {
		return nil, advisedError{
			fmt.Errorf("%s is Markdown, not a Blueprint", name), "Name a Blueprint that includes it, or check it with 'bpc check'.",
		}
	}
	u := a.project.Compile(ctx, name)
	if u.Err != nil {
		return nil, u.Err
	}
	a.relay(u.Printed)
	c := &compiled{Result: u.Result, options: u.Options}
	if slices.ContainsFunc(c.Diagnostics, a.fails) {
		c.outcome = errFound
	}
	return c, nil
}

// compileAccepted compiles for a command that needs a Blueprint with no errors. It shows the diagnostics only if it refuses.
func (a *app) compileAccepted(ctx context.Context, path string) (*compiled, error) {
	c, err := a.compile(ctx, path)
	if err == nil && c.HasErrors() {
		a.diagnose(c.Diagnostics)
		return nil, errFound
	}
	return c, err
}

// compileReadable compiles for a command that has something to show of a Blueprint
// with mistakes, as long as all of it could be read. It shows the diagnostics.
func (a *app) compileReadable(ctx context.Context, path string) (*compiled, error) {
	c, err := a.compile(ctx, path)
	if err != nil {
		return nil, err
	}
	a.diagnose(c.Diagnostics)
	if rules.Hidden(c.Diagnostics) >= rules.HidesValue {
		return nil, errFound
	}
	return c, nil
}

func (a *app) fails(d diag.Diagnostic) bool {
	return d.Severity == diag.Error || a.strict && d.Severity == diag.Warning
}
