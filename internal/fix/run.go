package fix

import (
	"bytes"
	"cmp"
	"context"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
)

// maxRounds bounds the batches that are applied to one Blueprint. A fix that uncovers another takes one round more.
const maxRounds = 100

// A Change is what fixing makes of one file.
type Change struct {
	// File is the file as it was read, under the name by which it was first reached. Real is its path without links.
	File *diag.File
	Real string
	// Owner is a Blueprint for which it was changed.
	Owner string
	// Text is the new text, and After that text as it is to be saved.
	Text  string
	After []byte
}

// Before returns the file's bytes as they were read.
func (c Change) Before() []byte { return source.Encode(c.File.Text, c.File.BOM) }

// An Outcome is the state after fixing, of which nothing is written yet.
type Outcome struct {
	// Changes are in order of name.
	Changes []Change
	// Blueprints are in the order given.
	Blueprints []Fixed
}

// Fixed is what became of one Blueprint.
type Fixed struct {
	// Count is the number of fixes. One in a shared file counts for the first of its readers.
	Count int
	// Left are the diagnostics that remain, reviewed. Their spans are in the new texts.
	Left []diag.Diagnostic
}

// Run applies the fixes of the Blueprints that pass their trial, and then those that
// they uncover, until none is left. The only error is ctx's.
func Run(ctx context.Context, p *project.Project, blueprints []Checked, opts Options) (*Outcome, error) {
	r := &run{
		fixer: newFixer(p, blueprints, opts), blueprints: slices.Clone(blueprints),
		counts: make([]int, len(blueprints)), rounds: make([]int, len(blueprints)),
		changes: map[string]Change{}, outdated: map[string]bool{},
	}
	// A fix for one Blueprint may clear the way for that of an earlier one, or undo it.
	for seen := map[uint64][]int{}; ; {
		if counts, repeated := seen[r.state]; repeated || len(blueprints) == 0 {
			r.counts = counts
			break
		}
		seen[r.state] = slices.Clone(r.counts)
		r.verdicts.Clear()
		for i := range r.blueprints {
			if err := r.converge(ctx, i); err != nil {
				return nil, err
			}
		}
	}
	return r.outcome(ctx)
}

type run struct {
	*fixer
	blueprints []Checked
	// counts and rounds are each Blueprint's fixes and batches so far.
	counts, rounds []int
	// changes are by real path, and state is a hash of them all.
	changes map[string]Change
	state   uint64
	// outdated has the identities of the Blueprints that another's fix has changed.
	outdated map[string]bool
}

func (r *run) refresh(ctx context.Context, b *Checked) {
	if id := r.identity(b.Path); r.outdated[id] {
		delete(r.outdated, id)
		*b = b.again(ctx, r.project)
		r.noteReads(*b)
	}
}

// converge fixes one Blueprint until nothing is left to fix.
func (r *run) converge(ctx context.Context, i int) error {
	b := &r.blueprints[i]
	r.refresh(ctx, b)
	defer func() { b.Value = nil }() // so that only one is held at a time
	for seen := map[uint64]int{}; r.rounds[i] < maxRounds; r.rounds[i]++ {
		if count, repeated := seen[r.state]; repeated { // two guesses undo each other
			r.counts[i] = count
			break
		}
		seen[r.state] = r.counts[i]
		s := r.newSearch(ctx, b)
		t := s.next()
		if s.err != nil || len(t.passed) == 0 {
			return s.err
		}
		r.commit(t)
		*b, r.counts[i] = t.owner, r.counts[i]+len(t.passed)
	}
	return ctx.Err()
}

// next returns the first batch, or part of one, that passes.
func (s *search) next() trial {
	to := safe
	if s.Unsafe {
		to = harmless
	}
	candidates := slices.DeleteFunc(s.candidates(s.Unsafe), func(c *candidate) bool {
		passed, known := s.recall(c, to)
		return known && !passed
	})
	for batch := range s.batches(candidates) {
		if t := s.sift(trial{}, batch, to); len(t.passed) > 0 || s.trials == maxTrials || s.err != nil {
			return t
		}
	}
	return trial{}
}

func (r *run) commit(t trial) {
	r.project = t.project
	r.noteReads(t.owner)
	for _, path := range t.others {
		r.outdated[r.identity(path)] = true
	}
	for _, change := range t.changes {
		hash := func(data []byte) uint64 { return maphash.Comparable(seed, [2]string{change.Real, string(data)}) }
		r.state += hash(change.After) - hash(change.Before())
		change.Owner = t.owner.Path
		if earlier, ok := r.changes[change.Real]; ok {
			change.File, change.Owner = earlier.File, earlier.Owner
		}
		r.changes[change.Real] = change
	}
}

func (r *run) outcome(ctx context.Context) (*Outcome, error) {
	for i := range r.blueprints {
		r.refresh(ctx, &r.blueprints[i])
		r.blueprints[i].Value = nil
	}
	r.verdicts.Clear()
	r.Only = ""
	left, err := r.review(ctx, r.blueprints)
	if err != nil {
		return nil, err
	}
	changes := slices.SortedFunc(maps.Values(r.changes), func(a, b Change) int { return cmp.Compare(a.File.Name, b.File.Name) })
	out := &Outcome{Changes: slices.DeleteFunc(changes, func(c Change) bool { return bytes.Equal(c.Before(), c.After) })}
	for i, diagnostics := range left {
		out.Blueprints = append(out.Blueprints, Fixed{r.counts[i], diagnostics})
	}
	return out, nil
}
