package project

import (
	"context"
	"hash/maphash"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// An identity tells whether two Blueprints share an id and differ. That of one which could not be read is zero.
type identity struct {
	id     string
	at     diag.Span
	digest uint64
}

func identityOf(result *compiler.Result) identity {
	id := result.Value.Get("id")
	if !id.Is(syntax.String) || rules.Hidden(result.Diagnostics) >= rules.HidesValue {
		return identity{}
	}
	return identity{id.Text, syntax.Mark(id), digest(result.Value)}
}

var seed = maphash.MakeSeed()

// digest hashes a value, whatever the order of its keys.
func digest(n *syntax.Node) uint64 {
	type part struct {
		kind         syntax.Kind
		text         string
		place, inner uint64
	}
	var inner uint64
	for i, child := range n.Children {
		if n.Kind == syntax.Object {
			i = 0
		}
		inner += maphash.Comparable(seed, part{text: child.Key, place: uint64(i), inner: digest(child)})
	}
	return maphash.Comparable(seed, part{kind: n.Kind, text: n.Text, inner: inner})
}

// markNamesakes compiles again each Blueprint whose id an earlier, different one has under the
// same configuration. The compiler then reports it, under its levels and ignore comments.
func (p *Project) markNamesakes(ctx context.Context, all []*Checked) error {
	type scope struct{ config, id string }
	first := map[scope]*Checked{}
	var clashes [][2]*Checked
	for _, c := range sourcesFirst(all) {
		key := scope{id: c.identity.id}
		if path := p.ConfigOf(c.Path); path != "" {
			key.config = p.Resolve(path)
		}
		switch earlier := first[key]; {
		case earlier == nil:
			first[key] = c
		case earlier.identity.digest != c.identity.digest && !isBuildOf(c.Path, earlier.Path) && p.Resolve(c.Path) != p.Resolve(earlier.Path):
			clashes = append(clashes, [2]*Checked{earlier, c})
		}
	}
	return Each(ctx, len(clashes), func(i int) {
		earlier, c := clashes[i][0], clashes[i][1]
		u := p.compileFile(ctx, c.Path, func(opts *compiler.Options) { opts.Namesake, opts.Print = &earlier.identity.at, nil })
		if c.Err = u.Err; u.Err == nil {
			c.Diagnostics = u.Result.Diagnostics
		}
	})
}

// sourcesFirst lists the Blueprints that have an identity, with those last that could be a build.
func sourcesFirst(all []*Checked) []*Checked {
	var sources, builds []*Checked
	for _, c := range all {
		switch {
		case c.identity.at.File == nil || c.Err != nil:
		case couldBeOutput(c.Path):
			builds = append(builds, c)
		default:
			sources = append(sources, c)
		}
	}
	return slices.Concat(sources, builds)
}

// isBuildOf reports whether one file is named as the build of the other, which is not a second Blueprint even when it is stale.
func isBuildOf(a, b string) bool {
	isJSON := func(path string) bool { return hasExt(path, ".json") }
	return strings.EqualFold(filepath.Base(Stem(a)), filepath.Base(Stem(b))) &&
		(isJSON(a) != isJSON(b) || isJSON(a) && NamedAsBlueprint(a) != NamedAsBlueprint(b))
}
