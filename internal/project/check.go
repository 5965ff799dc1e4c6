package project

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// Checked is what is kept of the check of one Target, whose Err says why it was not checked.
type Checked struct {
	Target
	Diagnostics []diag.Diagnostic
	// Printed is what its script printed.
	Printed string

	identity identity
}

// add puts findings of the project among the Blueprint's own, in order of place.
func (c *Checked) add(found ...diag.Diagnostic) {
	for _, d := range found {
		at := slices.IndexFunc(c.Diagnostics, func(own diag.Diagnostic) bool {
			return d.Span.File.Name == c.Path && (own.Span.File.Name != c.Path || own.Span.Start > d.Span.Start)
		})
		if at < 0 {
			at = len(c.Diagnostics)
		}
		c.Diagnostics = slices.Insert(c.Diagnostics, at, d)
	}
}

// Hooks let a caller take part in a Check. Any may be nil, and each is called from several goroutines.
type Hooks struct {
	// Compiled sees each Blueprint that has no Err, by its index among the targets, before its Unit is let go.
	Compiled func(i int, u *Unit)
	// Test checks a test file. Without it, test files are left out.
	Test func(ctx context.Context, p *Project, path string) ([]diag.Diagnostic, error)
	// Done is called once for each target.
	Done func()
}

// Check checks the targets in parallel, and returns one Checked for each. A bad file never
// stops the others: the only error is ctx's.
func (p *Project) Check(ctx context.Context, targets []Target, hooks Hooks) ([]*Checked, error) {
	all := make([]*Checked, len(targets))
	err := Each(ctx, len(all), func(i int) {
		c := &Checked{Target: targets[i]}
		all[i] = c
		if c.Err == nil {
			c.Err = Guard(c.Path, func() error { return p.checkOne(ctx, i, c, hooks, len(all) > 1) })
		}
		if hooks.Done != nil {
			hooks.Done()
		}
	})
	if err != nil {
		return nil, err
	}
	p.markNamesakes(all)
	advised := map[string]bool{}
	for _, c := range all {
		if c.Kind != Blueprint || c.Err != nil {
			continue
		}
		if path := p.ConfigOf(c.Path); !advised[path] {
			advised[path] = true
			c.add(p.loader.Advice(path)...)
		}
	}
	return all, nil
}

func (p *Project) checkOne(ctx context.Context, i int, c *Checked, hooks Hooks, amongOthers bool) (err error) {
	switch {
	case c.Kind == ConfigFile:
		c.Diagnostics = p.CheckConfig(c.Path)
		if diag.HasErrors(c.Diagnostics) {
			c.Diagnostics, err = nil, &config.Error{Diagnostics: c.Diagnostics}
		} else {
			_, err = p.Read(c.Path)
		}
	case c.Kind == TestFile && hooks.Test != nil:
		c.Diagnostics, err = hooks.Test(ctx, p, c.Path)
	case c.Kind == TestFile || c.Kind == Skipped:
		c.Kind = Skipped
	case c.Kind == AgentFile:
		c.Diagnostics, err = p.CheckAgentFile(ctx, c.Path)
	default:
		u := p.compileFile(ctx, c.Path, func(opts *compiler.Options) { opts.IDTaken = amongOthers })
		if u.Err != nil {
			return u.Err
		}
		if amongOthers {
			c.identity = takeIdentity(u.Result)
		}
		c.Diagnostics, c.Printed = u.Result.Diagnostics, u.Printed
		if hooks.Compiled != nil {
			hooks.Compiled(i, u)
		}
	}
	return err
}

// CheckConfig returns the mistakes in a configuration file or, if it has none, the warnings.
func (p *Project) CheckConfig(path string) []diag.Diagnostic {
	err := p.admit(path)
	if source.IsOutside(err) {
		return []diag.Diagnostic{source.OutsideFile(path, err)}
	}
	if mistakes, ok := errors.AsType[*config.Error](p.loader.Validate(path)); ok {
		return mistakes.Diagnostics
	}
	return p.loader.Advice(path)
}

// CheckAgentFile returns what is wrong with an agent file whichever Blueprint includes it.
func (p *Project) CheckAgentFile(ctx context.Context, path string) ([]diag.Diagnostic, error) {
	if _, err := p.Read(path); err != nil {
		return nil, err
	}
	dir, name := filepath.Split(path)
	host := `{"id": "a", "flow": {"kind": "seq", "children": []}, "agents": [{"$agent_md": ` +
		string(syntax.AppendQuoted(nil, name)) + `}]}`
	u := &Unit{Path: dir + name + ".bp.json"}
	p.compile(ctx, u, []byte(host), func(opts *compiler.Options) { opts.Launch = nil })
	if u.Err != nil {
		return nil, u.Err
	}
	var found []diag.Diagnostic
	inHost := func(r diag.Related) bool { return r.Span.File == u.Result.File }
	for _, d := range u.Result.Diagnostics {
		switch {
		case !slices.Contains(agentFileRules, d.Rule):
			continue
		case d.Span.File == u.Result.File: // the file could not be read
			d.Span = (&diag.File{Name: path}).Span(0, 0)
		}
		d.Related, d.Pointer = slices.DeleteFunc(d.Related, inHost), ""
		found = append(found, d)
	}
	return found, nil
}

// agentFileRules are those whose findings in an agent file do not depend on the Blueprint.
var agentFileRules = []string{
	"invalid-agent-md", "unresolved-file-ref", "outside-project", "limit-exceeded", "nesting-too-deep", "file-encoding", "duplicate-key",
	"wrong-type", "invalid-value", "unknown-lint-kind", "ignored-setting", "agent-md-size", "tool-unknown-mcp-ref", "prompt-syntax",
}

// Report lists the checked files for a report. It tells a mistake in a shared file once, however many Blueprints read it.
func (p *Project) Report(all []*Checked) *report.Report {
	type mistake struct {
		file, rule, message string
		severity            diag.Severity
		start               int
	}
	told := map[mistake]bool{}
	r := &report.Report{InRepository: RepositoryPaths()}
	for _, c := range all {
		if c.Kind == Skipped || c.Kind == ConfigFile && c.Err == nil && len(c.Diagnostics) == 0 {
			continue
		}
		f := report.File{Name: c.Path, Err: c.Err, NoBlueprint: c.Kind != Blueprint}
		for _, d := range c.Diagnostics {
			if f.NoBlueprint || d.Span.File.Name != c.Path {
				m := mistake{r.InRepository(d.Span.File.Name), d.Rule, d.Message, d.Severity, d.Span.Start}
				if told[m] {
					continue
				}
				told[m] = true
			}
			f.Diagnostics = append(f.Diagnostics, d)
		}
		r.Files = append(r.Files, f)
	}
	return r
}
