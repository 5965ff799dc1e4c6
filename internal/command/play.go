package command

import (
	"context"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/testfile"
)

// Answers gives, by the names of a Blueprint's steps, answers that beat those of a run.
type Answers func(*simulate.Names) (map[string][]simulate.Answer, error)

// Play plays a run of a Blueprint that was compiled with launch, and warns of each answer that does not fit its
// schema. override may be nil. A mistake in the run is a *config.Error.
func Play(
	ctx context.Context, b *blueprint.Blueprint, launch *blueprint.Value, file *testfile.RunFile, override Answers,
) (result *simulate.Result, misfits []diag.Diagnostic, err error) {
	if problems := file.Check(b, nil); len(problems) > 0 {
		return nil, nil, &config.Error{Diagnostics: problems}
	}
	simulator, run := simulate.New(b), file.Run.Playable()
	run.Launch = launch
	if override != nil {
		answers, err := override(simulator.Names())
		if err != nil {
			return nil, nil, err
		}
		run.Override(answers, simulator.Names())
	}
	result = simulator.Play(ctx, run, simulate.Options{})
	misfits = simulator.AnswerMisfits(result)
	for i := range misfits {
		misfits[i].Severity = diag.Warning // the engine does not enforce schemas
	}
	return result, misfits, nil
}
