package simulate

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// A Frame is one round of a loop, or one lane of a fanout. Index counts from 0.
type Frame struct {
	Node  blueprint.Node
	Index int
}

// An Oracle makes the choices of a run as they come up. Each method is told the
// rounds and lanes that it is asked in, outermost first, in a slice that it may not keep.
type Oracle interface {
	// Answer is how this call of a step ends.
	Answer(step *blueprint.Step, in []Frame) Answer
	// Extern is how this call of an extern ends. The zero Answer fails.
	Extern(call *blueprint.Extern, in []Frame) Answer
	// First is the lane of an `any` or `race` that ends first, from 1 to lanes.
	First(fanout *blueprint.Fanout, lanes int, in []Frame) int
}

// A script is the Oracle of a Run.
type script struct {
	names                   *Names
	answers, externs, first map[string]*entry
	run                     *Run
}

// An entry is a key of a Run as written, and how often it was used.
type entry struct {
	name string
	used int
}

func entriesOf[T any](lists map[string][]T, normal func(string) string) map[string]*entry {
	entries := make(map[string]*entry, len(lists))
	for name, list := range lists {
		if len(list) > 0 {
			entries[normal(name)] = &entry{name: name}
		}
	}
	return entries
}

func newScript(names *Names, run *Run) *script {
	return &script{
		names: names, run: run,
		answers: entriesOf(run.Answers, names.Normal),
		externs: entriesOf(run.Externs, func(ref string) string { return ref }),
		first:   entriesOf(run.First, names.Normal),
	}
}

// next returns the item of an entry that is due, or the zero value with no entry.
func next[T any](e *entry, lists map[string][]T) (item T) {
	if e == nil {
		return item
	}
	e.used++
	list := lists[e.name]
	return list[min(e.used, len(list))-1]
}

func (s *script) entryFor(n blueprint.Node, entries map[string]*entry) *entry {
	if len(entries) == 0 {
		return nil
	}
	name, found := s.names.narrowest(n, func(name string) bool { return entries[name] != nil })
	if !found {
		return nil
	}
	return entries[name]
}

func (s *script) Answer(step *blueprint.Step, _ []Frame) Answer {
	return next(s.entryFor(step, s.answers), s.run.Answers)
}

func (s *script) Extern(call *blueprint.Extern, _ []Frame) Answer {
	return next(s.externs[call.Ref.String()], s.run.Externs)
}

func (s *script) First(fanout *blueprint.Fanout, _ int, _ []Frame) int {
	return next(s.entryFor(fanout, s.first), s.run.First)
}

// Usage counts how often each entry of a Run was used, by its key as written.
type Usage struct{ Answers, Externs, First map[string]int }

func (s *script) usage() Usage {
	counts := func(entries map[string]*entry) map[string]int {
		used := make(map[string]int, len(entries))
		for _, e := range entries {
			used[e.name] = e.used
		}
		return used
	}
	return Usage{counts(s.answers), counts(s.externs), counts(s.first)}
}

// Record plays the run that an oracle chooses, and returns it written down: Play gives the same
// result for it. The oracle answers with the value that is to arrive; where an operator would
// have to submit JSON text for that, the Run has that text.
func (s *Simulator) Record(ctx context.Context, launch *syntax.Node, oracle Oracle, opts Options) (*Run, *Result) {
	rec := &recorder{Oracle: oracle, sim: s}
	rec.run = Run{Launch: launch, Answers: map[string][]Answer{}, Externs: map[string][]Answer{}, First: map[string][]int{}}
	result := s.play(ctx, launch, rec, opts)
	for agent, answers := range rec.run.Answers {
		rec.run.Answers[agent] = s.spellOut(agent, answers)
	}
	shorten(rec.run.Answers, sameAnswer, Answer{})
	shorten(rec.run.Externs, sameAnswer, Answer{Outcome: Fails})
	shorten(rec.run.First, func(a, b int) bool { return a == b }, 1)
	return &rec.run, result
}

type recorder struct {
	Oracle
	sim *Simulator
	run Run
}

func (r *recorder) Answer(step *blueprint.Step, in []Frame) Answer {
	answer := r.sim.agent(step.Ref.Text).submitted(r.Oracle.Answer(step, in))
	r.run.Answers[step.Ref.Text] = append(r.run.Answers[step.Ref.Text], answer)
	return answer
}

func (r *recorder) Extern(call *blueprint.Extern, in []Frame) Answer {
	answer := r.Oracle.Extern(call, in)
	if answer == (Answer{}) {
		answer.Outcome = Fails
	}
	r.run.Externs[call.Ref.Text] = append(r.run.Externs[call.Ref.Text], answer)
	return answer
}

func (r *recorder) First(fanout *blueprint.Fanout, lanes int, in []Frame) int {
	names := NamesOf(fanout)
	if len(names) == 0 {
		return 1 // its `out` is no path, so a Run cannot name it
	}
	name, lane := names[len(names)-1], max(r.Oracle.First(fanout, lanes, in), 1)
	r.run.First[name] = append(r.run.First[name], lane)
	return lane
}

// spellOut writes out the defaults among an agent's answers, unless all are defaults.
func (s *Simulator) spellOut(agent string, answers []Answer) []Answer {
	if !slices.ContainsFunc(answers, func(a Answer) bool { return a != Answer{} }) {
		return answers
	}
	for i := range answers {
		if answers[i] == (Answer{}) {
			answers[i] = s.agent(agent).defaultAnswer()
		}
	}
	return answers
}

func sameAnswer(a, b Answer) bool {
	return a.Outcome == b.Outcome && (a.Value == nil) == (b.Value == nil) && syntax.Compact(a.Value) == syntax.Compact(b.Value)
}

// shorten drops what goes without saying: repeats of a last item, and an entry that is the default.
func shorten[T any](entries map[string][]T, same func(a, b T) bool, usual T) {
	for name, list := range entries {
		for len(list) > 1 && same(list[len(list)-1], list[len(list)-2]) {
			list = list[:len(list)-1]
		}
		entries[name] = list
		if len(list) == 1 && same(list[0], usual) {
			delete(entries, name)
		}
	}
}
