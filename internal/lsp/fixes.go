package lsp

import (
	"context"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

// withFixes gives a host the fix loop of the terminal, for one Blueprint of p.
func withFixes(ctx context.Context, host ide.Host, p func() *project.Project, b fix.Checked, opts fix.Options) ide.Host {
	host.Review = func() []diag.Diagnostic {
		reviewed, err := fix.Review(ctx, p(), []fix.Checked{b}, opts)
		if err != nil {
			return nil
		}
		return reviewed[0]
	}
	host.Fixed = func(file string) (string, bool) {
		opts := opts
		opts.Only = file
		out, err := fix.Run(ctx, p(), []fix.Checked{b}, opts)
		if err != nil || len(out.Changes) == 0 {
			return "", false
		}
		return out.Changes[0].Text, true
	}
	return host
}

// fixing is withFixes for the Blueprint of c, on the texts that c saw.
func (c *check) fixing(ctx context.Context, host ide.Host) ide.Host {
	if c.result == nil {
		return host
	}
	p := func() *project.Project {
		texts := map[string][]byte{}
		for _, b := range c.snapshot {
			texts[b.real] = []byte(b.text)
		}
		return project.New(vfs.Overlay(vfs.Disk{}, texts), project.Options{})
	}
	return withFixes(ctx, host, p, fix.Checked{Path: c.buffer.name, Diagnostics: c.result.Diagnostics}, fix.Options{})
}
