package lsp

import (
	"context"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/suite"
	"github.com/bpc/bpc/internal/vfs"
)

// reviewed is ide.Host.Review.
func (r *request) reviewed(u *project.Unit) []diag.Diagnostic {
	reviewed, err := fix.Review(r.ctx, r.fixing(), []fix.Checked{fix.From(u)}, fix.Options{Readers: r.readersToFix})
	if err != nil {
		return nil
	}
	return reviewed[0]
}

// fixed is ide.Host.Fixed: the fix loop of the terminal, held to one file.
func (r *request) fixed(file string) (text string, changed bool) {
	var checked []fix.Checked
	if r.buffer.role == testFile {
		checked = []fix.Checked{{Path: file, Diagnostics: r.found.diagnostics, Check: r.checkTestsAgain}}
	} else {
		for _, u := range r.units {
			checked = append(checked, fix.From(u))
		}
	}
	outcome, err := fix.Run(r.ctx, r.fixing(), checked, fix.Options{Only: file, Readers: r.readersToFix})
	if err != nil || len(outcome.Changes) == 0 {
		return "", false
	}
	return outcome.Changes[0].Text, true
}

func (r *request) checkTestsAgain(ctx context.Context, p *project.Project) ([]diag.Diagnostic, error) {
	src, err := p.Files(r.buffer.name).ReadFile(r.buffer.name, source.MaxSize)
	if err != nil {
		return nil, err
	}
	diagnostics, _ := suite.CheckText(ctx, p, r.buffer.name, src, new(vfs.Reads))
	return diagnostics, ctx.Err()
}

// fixing returns the project to try fixes in. They go by names, so a document that is no file must have one there.
func (r *request) fixing() *project.Project {
	p := r.state.fresh().project
	if b := r.buffer; b.name != b.key {
		return p.With(map[string][]byte{b.name: b.content()})
	}
	return p
}
