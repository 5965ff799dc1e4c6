package changes

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// A version is one side of a Blueprint.
type version struct {
	project *project.Project
	path    string
	// err is why it could not be compiled.
	err error
	// id is empty if it could not be read.
	id string
	// unit is kept only until the version is compared, so that memory does not grow with the repository.
	unit *project.Unit
}

func (v *version) compile(ctx context.Context) {
	if v == nil || v.err != nil {
		return
	}
	v.unit = v.project.Compile(ctx, v.path)
	v.err = v.unit.Err
	if v.unit.Result != nil {
		v.id = v.unit.Result.Blueprint.ID.String()
	}
}

// errors returns the mistakes in the version or in its configuration.
func (v *version) errors() []diag.Diagnostic {
	if bad, ok := errors.AsType[*config.Error](v.err); ok {
		return bad.Diagnostics
	}
	if v.err != nil {
		return nil
	}
	return diag.Errors(v.unit.Result.Diagnostics)
}

// A pair is two versions of a Blueprint, of which one may be nil, and what became of it.
type pair struct {
	old, new *version
	// spare marks one that was not asked for. It counts only as the partner of another.
	spare bool

	done       bool
	changes    []report.Change
	problem    *report.File
	uncompared *report.Uncompared
}

func compareAll(ctx context.Context, pairs []*pair, failOn FailOn) (*report.Changes, error) {
	if len(pairs) == 0 {
		return nil, ErrNoBlueprint
	}
	err := project.Each(ctx, len(pairs), func(i int) {
		p := pairs[i]
		if sides := []*version{p.old, p.new}; len(pairs) == 1 { // a lone pair has the cores to itself
			if project.Each(ctx, len(sides), func(i int) { sides[i].compile(ctx) }) != nil {
				return
			}
		} else {
			p.old.compile(ctx)
			p.new.compile(ctx)
		}
		if p.old != nil && p.new != nil && p.old.id == p.new.id {
			p.compare(ctx, nil)
		}
	})
	if err != nil {
		return nil, err
	}
	pairs = pairByID(pairs)
	present := map[string]*version{}
	for _, p := range slices.Backward(pairs) {
		if p.new != nil {
			present[p.new.id] = p.new
		}
	}
	if err := project.Each(ctx, len(pairs), func(i int) { pairs[i].compare(ctx, present) }); err != nil {
		return nil, err
	}
	return collect(pairs, failOn), nil
}

// pairByID gives each new version that is still to be compared the old one with its id, if that is free.
// Those that are left stay paired by their path.
func pairByID(pairs []*pair) []*pair {
	holders := map[string][]*pair{}
	for _, p := range pairs {
		if !p.done && p.old != nil && p.old.id != "" {
			holders[p.old.id] = append(holders[p.old.id], p)
		}
	}
	var joined []*pair
	for _, p := range pairs {
		if p.done || p.new == nil || len(holders[p.new.id]) == 0 {
			continue
		}
		holder := holders[p.new.id][0]
		holders[p.new.id] = holders[p.new.id][1:]
		joined = append(joined, &pair{old: holder.old, new: p.new, spare: holder.spare && p.spare})
		holder.old, p.new = nil, nil
	}
	return slices.DeleteFunc(append(pairs, joined...), func(p *pair) bool { return p.spare || p.old == nil && p.new == nil })
}

// compare fills in what became of the pair. Present has the new versions by id.
func (p *pair) compare(ctx context.Context, present map[string]*version) {
	if p.done {
		return
	}
	path := cmp.Or(p.new, p.old).path
	err := project.Guard(path, func() error {
		switch {
		case p.new != nil && (p.new.err != nil || len(p.new.errors()) > 0):
			p.problem = &report.File{Name: path, Err: p.new.err}
			if p.new.err == nil {
				p.problem.Diagnostics = p.new.errors()
			}
		case p.old != nil && len(p.old.errors()) > 0:
			p.uncompared = &report.Uncompared{File: path, Message: brokenBefore(p.old.errors()[0], p.new == nil)}
		case p.old != nil && p.old.err != nil:
			return p.old.err
		case p.old == nil:
			p.changes = []report.Change{added(p.new.unit)}
		case p.new == nil:
			p.changes = []report.Change{removed(p.old.unit, present[p.old.id])}
		default:
			p.changes = Compare(ctx, p.old.unit, p.new.unit)
		}
		return nil
	})
	if err != nil {
		p.problem = &report.File{Name: path, Err: err}
	}
	p.done = true
	for _, v := range []*version{p.old, p.new} {
		if v != nil {
			v.unit = nil
		}
	}
}

func brokenBefore(first diag.Diagnostic, gone bool) string {
	message := "its old version does not compile, so what changed is not known"
	if gone {
		message = "it is gone, and its old version does not compile"
	}
	return message + "; the first error there is: " + first.Message
}

func removed(old *project.Unit, namesake *version) report.Change {
	id := old.Result.Blueprint.ID
	change := report.Change{
		Blueprint: id.Text, Kind: blueprintRemoved, Breaking: true, Subject: id.Text, Span: syntax.Mark(id.Src),
		Message: "the Blueprint " + syntax.Quote(id.Text) + " is gone, so nothing can launch it",
	}
	if namesake != nil {
		change.Breaking = false
		change.Message = "this file is gone, but " + syntax.Quote(namesake.path) + " still has the id " + syntax.Quote(id.Text)
	}
	return change
}

func collect(pairs []*pair, failOn FailOn) *report.Changes {
	out := new(report.Changes)
	var broken []*project.Checked
	slices.SortStableFunc(pairs, func(a, b *pair) int { return cmp.Compare(cmp.Or(a.new, a.old).path, cmp.Or(b.new, b.old).path) })
	for _, p := range pairs {
		switch {
		case p.problem != nil:
			broken = append(broken,
				&project.Checked{Target: project.Target{Path: p.problem.Name, Err: p.problem.Err}, Diagnostics: p.problem.Diagnostics})
		case p.uncompared != nil:
			out.Uncompared = append(out.Uncompared, *p.uncompared)
		default:
			out.Compared++
		}
	}
	for _, breaking := range []bool{true, false} {
		for _, p := range pairs {
			for _, change := range p.changes {
				change.Fails = failOn.fails(change)
				if change.Breaking == breaking {
					out.Changes = append(out.Changes, change)
				}
			}
		}
	}
	out.Problems = cmp.Or(pairs[0].new, pairs[0].old).project.Report(broken)
	return out
}
