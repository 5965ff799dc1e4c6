package cli

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/rules"
)

// prepare acts on the shared flags, once they are all read.
func (a *app) prepare() (err error) {
	if a.settings.Config != "" && a.settings.NoConfig {
		return usageErrorf("--config and --no-config do not go together")
	}
	if a.initCtx != "" {
		a.settings.Launch, err = a.readValue(a.initCtx)
	}
	a.loader = config.NewLoader(&a.sources)
	a.loader.Flags = a.settings
	return err
}

// settingsFor adds to a file's settings what only flags can say. A script's prints go to printed.
func (a *app) settingsFor(name string, printed io.Writer) (config.Settings, error) {
	s, err := a.loader.For(name)
	s.Options.WorkDir, s.Options.ProjectRoot, s.Options.Print = a.workDir, a.projectRoot, printed
	s.Options.Getenv = func(name string) (string, bool) {
		if !slices.Contains(a.allowEnv, name) {
			return "", false
		}
		return os.LookupEnv(name)
	}
	return s, err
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
	src, err := a.readBlueprint(path)
	if err != nil {
		return nil, err
	}
	var printed strings.Builder
	name := a.nameOf(path)
	s, err := a.settingsFor(name, &printed)
	if err != nil {
		return nil, err
	}
	c := &compiled{options: s.Options}
	if c.Result, err = compiler.Compile(ctx, name, src, s.Options); err != nil {
		return nil, err
	}
	a.relay(printed.String())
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
