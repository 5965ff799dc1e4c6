package project

import (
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
	// finding is what to report if the id is taken; nil if a level or a comment silences that.
	finding *diag.Diagnostic
}

// takeIdentity removes duplicate-blueprint-id from a result that was compiled with IDTaken, and keeps it
// until all ids are known. So the finding has passed the levels and ignore comments with no second compile.
func takeIdentity(result *compiler.Result) identity {
	var finding *diag.Diagnostic
	if i := slices.IndexFunc(result.Diagnostics, func(d diag.Diagnostic) bool { return d.Rule == "duplicate-blueprint-id" }); i >= 0 {
		finding = new(result.Diagnostics[i])
		result.Diagnostics = slices.Delete(result.Diagnostics, i, i+1)
	}
	id := result.Value.Get("id")
	if !id.Is(syntax.String) || rules.Hidden(result.Diagnostics) >= rules.HidesValue {
		return identity{}
	}
	return identity{id.Text, syntax.Mark(id), digest(result.Value), finding}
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

// markNamesakes reports each Blueprint whose id an earlier, different one has under the same configuration.
func (p *Project) markNamesakes(all []*Checked) {
	type scope struct{ config, id string }
	first := map[scope]*Checked{}
	for _, c := range sourcesFirst(all) {
		key := scope{id: c.identity.id}
		if path := p.ConfigOf(c.Path); path != "" {
			key.config = absolute(path)
		}
		switch earlier := first[key]; {
		case earlier == nil:
			first[key] = c
		case c.identity.finding != nil && earlier.identity.digest != c.identity.digest &&
			!isBuildOf(c.Path, earlier.Path) && p.Resolve(c.Path) != p.Resolve(earlier.Path):
			d := *c.identity.finding
			d.Message += " by " + syntax.Quote(earlier.Path)
			d.Related = append(d.Related, diag.Related{Span: earlier.identity.at, Message: "a different Blueprint has it here"})
			c.add(d)
		}
	}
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
