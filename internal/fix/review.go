package fix

import (
	"context"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
)

// Review returns the diagnostics of each Blueprint as they may be shown. A fix is still Safe only
// if it was tried and found so, and one that is forbidden or was seen to do harm is left out.
// Guesses are not tried. A caller that shows only some diagnostics must still pass them all.
// The only error is ctx's.
func Review(ctx context.Context, p *project.Project, blueprints []Checked, opts Options) ([][]diag.Diagnostic, error) {
	reviewed := make([][]diag.Diagnostic, len(blueprints))
	for i, b := range blueprints {
		reviewed[i] = b.Diagnostics
	}
	if !slices.ContainsFunc(blueprints, hasFixes) {
		return reviewed, nil
	}
	opts.Only = ""
	return newFixer(p, blueprints, opts).review(ctx, blueprints)
}

func (f *fixer) review(ctx context.Context, blueprints []Checked) ([][]diag.Diagnostic, error) {
	reviewed := make([][]diag.Diagnostic, len(blueprints))
	err := project.Each(ctx, len(blueprints), func(i int) {
		b := blueprints[i]
		reviewed[i] = b.Diagnostics
		if hasFixes(b) {
			reviewed[i] = f.newSearch(ctx, &b).review()
		}
	})
	return reviewed, err
}

func (s *search) review() []diag.Diagnostic {
	claimed := s.candidates(false)
	isSafe := s.passing(claimed, safe)
	doubted := slices.DeleteFunc(slices.Clone(claimed), func(c *candidate) bool { return isSafe[c] })
	s.trials = 0
	isHarmless := s.passing(doubted, harmless)

	tried := map[*diag.Diagnostic]*candidate{}
	for _, c := range claimed {
		tried[c.of] = c
	}
	allowed := s.permission()
	reviewed := slices.Clone(s.owner.Diagnostics)
	for i := range reviewed {
		d := &s.owner.Diagnostics[i]
		reviewed[i].Fixes = nil
		for index, fix := range d.Fixes {
			c := tried[d]
			wasTried := c != nil && c.index == index
			fix.Safe = wasTried && isSafe[c]
			if allowed(d, fix) && (!wasTried || fix.Safe || isHarmless[c]) {
				reviewed[i].Fixes = append(reviewed[i].Fixes, fix)
			}
		}
	}
	return reviewed
}

// passing returns the candidates that are at least that safe.
func (s *search) passing(candidates []*candidate, to safety) map[*candidate]bool {
	passed := map[*candidate]bool{}
	// Findings with different words may have one fix, which is tried once.
	first := map[string]*candidate{}
	var untried []*candidate
	for _, c := range candidates {
		key := s.key(c)
		if first[key] != nil {
			continue
		}
		verdict, known := s.recall(c, to)
		first[key], passed[c] = c, verdict
		if !known {
			untried = append(untried, c)
		}
	}
	for batch := range s.batches(untried) {
		for _, c := range s.sift(trial{}, batch, to).passed {
			passed[c] = true
			s.remember(c, to, true)
		}
		if s.trials == maxTrials {
			break
		}
	}
	for _, c := range candidates {
		passed[c] = passed[first[s.key(c)]]
	}
	return passed
}
