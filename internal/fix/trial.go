package fix

import (
	"context"
	"hash/maphash"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
)

// maxTrials bounds the batches that are tried on one state of one Blueprint. A fix that it leaves untried has not passed.
const maxTrials = 64

// A safety is how much a fix must leave as it was.
type safety uint8

const (
	// harmless fixes leave every reader as readable as it was, and give the engine no new cause to refuse one.
	harmless safety = iota
	// safe fixes also change no value but their finding's, and raise no denied rule.
	safe
)

// A search tries fixes on one state of one Blueprint, their owner.
type search struct {
	*fixer
	ctx    context.Context
	owner  *Checked
	trials int
	hashes map[*diag.File]uint64
	// err ends the search. It is ctx's.
	err error
}

func (f *fixer) newSearch(ctx context.Context, owner *Checked) *search {
	return &search{fixer: f, ctx: ctx, owner: owner, hashes: map[*diag.File]uint64{}}
}

// A trial is a set of fixes that passed together, and the state after them.
type trial struct {
	passed  []*candidate
	changes []Change
	project *project.Project
	owner   Checked
	// others are the other Blueprints that read the changed files.
	others []string
}

// candidates returns the best fix of each diagnostic, if it may be applied.
func (s *search) candidates(guess bool) []*candidate {
	var found []*candidate
	allowed := s.permission()
	for i := range s.owner.Diagnostics {
		d := &s.owner.Diagnostics[i]
		if index := best(*d, guess); index >= 0 && allowed(d, d.Fixes[index]) {
			found = append(found, &candidate{d.Fixes[index], d, index})
		}
	}
	return found
}

// permission returns the test of whether a fix keeps to files that may be changed.
func (s *search) permission() func(*diag.Diagnostic, diag.Fix) bool {
	known := map[*diag.File]bool{}
	forbidden := func(file *diag.File) bool {
		if _, ok := known[file]; !ok {
			known[file] = s.Only != "" && s.resolve(file.Name) != s.resolve(s.Only) || s.project.Editable(s.owner.Path, file.Name) != nil
		}
		return known[file]
	}
	return func(d *diag.Diagnostic, fix diag.Fix) bool { return !slices.ContainsFunc(files(d, fix), forbidden) }
}

// sift adds to a trial those of batch that are safe enough together with it.
func (s *search) sift(sofar trial, batch []*candidate, to safety) trial {
	if len(batch) == 0 || s.trials == maxTrials || s.err != nil {
		return sofar
	}
	s.trials++
	next, blamed, ok := s.try(slices.Concat(sofar.passed, batch), to)
	if ok {
		return next
	}
	var rest []*candidate
	for _, c := range batch {
		if blamed[c] || len(batch) == 1 {
			s.remember(c, to, false)
		} else {
			rest = append(rest, c)
		}
	}
	if len(rest) < len(batch) {
		return s.sift(sofar, rest, to)
	}
	half := len(batch) / 2
	return s.sift(s.sift(sofar, batch[:half], to), batch[half:], to)
}

// try applies a batch and compiles every reader again. If that fails, it blames the fixes that are surely at fault.
func (s *search) try(batch []*candidate, to safety) (t trial, blamed map[*candidate]bool, ok bool) {
	t = trial{passed: batch, changes: s.newPlan(batch).changes()}
	texts := map[string][]byte{}
	var edited []*diag.File
	for _, change := range t.changes {
		texts[change.Real], edited = change.After, append(edited, change.File)
	}
	t.project = s.project.With(texts)
	judge := s.newJudge(batch, to)

	if to == safe && s.owner.Value == nil && !judge.mendsText() {
		s.owner.Value = s.owner.again(s.ctx, s.project).Value
		if s.owner.Value == nil {
			s.err = s.ctx.Err()
			return t, nil, false
		}
	}
	t.owner = s.owner.again(s.ctx, t.project)
	if ok = judge.accepts(*s.owner, t.owner); ok {
		t.others, s.err = s.otherReaders(s.ctx, s.owner.Path, edited)
	}
	for i := 0; i < len(t.others) && ok; i++ {
		before := From(s.project.Compile(s.ctx, t.others[i]))
		ok = before.Value != nil && judge.accepts(before, From(t.project.Compile(s.ctx, t.others[i])))
	}
	if s.err == nil {
		s.err = s.ctx.Err()
	}
	return t, judge.blamed, ok && s.err == nil
}

type verdictKey struct {
	edits string
	text  uint64
	to    safety
}

var seed = maphash.MakeSeed()

// verdictKey is false for a fix in the owner's own file, which no other Blueprint will ask about.
func (s *search) verdictKey(c *candidate, to safety) (verdictKey, bool) {
	file := c.of.Span.File
	if file.Name == s.owner.Path {
		return verdictKey{}, false
	}
	if _, ok := s.hashes[file]; !ok {
		s.hashes[file] = maphash.String(seed, file.Text)
	}
	return verdictKey{s.key(c), s.hashes[file], to}, true
}

func (s *search) remember(c *candidate, to safety, passed bool) {
	if key, shared := s.verdictKey(c, to); shared && s.err == nil {
		s.verdicts.Store(key, passed)
	}
}

func (s *search) recall(c *candidate, to safety) (passed, known bool) {
	key, shared := s.verdictKey(c, to)
	if !shared {
		return false, false
	}
	verdict, known := s.verdicts.Load(key)
	return verdict == true, known
}
