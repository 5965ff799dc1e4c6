package testfile

import (
	"strings"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

var (
	runKeys     = []string{"launch", "answers", "externs", "first"}
	runFileType = objectType{
		what: "a run", keys: append(runKeys[:4:4], schemaKey), homes: homes(inTestFile, "cases", "proofs", "golden", "expect"),
	}
	defaultsType = objectType{what: "`defaults`", keys: runKeys, homes: homes("each case has its own", "expect", "name")}
)

const (
	// schemaKey lets an editor find the JSON Schema. We pass over it.
	schemaKey  = "$schema"
	inTestFile = "that is a key of a test file, which `bpc test` runs"
)

func homes(advice string, keys ...string) map[string]string {
	byKey := map[string]string{}
	for _, key := range keys {
		byKey[key] = advice
	}
	return byKey
}

// ReadRun reads a run in JSON or YAML. Each `$file` is read through files, from
// the folder of name; if files is nil, a `$file` is a mistake.
func ReadRun(name string, src []byte, files source.FS) *RunFile {
	f := new(RunFile)
	r := open(&f.Document, name, src, files)
	if r.require(f.Root, syntax.Object, "{launch: {issue: …}, answers: {reviewer: PASS}}") {
		r.keys(f.Root, runFileType)
	}
	f.Run = r.run(f.Root)
	r.close()
	return f
}

// run reads the keys of a run from an object that may have others.
func (r *reader) run(n *syntax.Node) *Run {
	run := &Run{Launch: r.launch(n.Get("launch"))}
	for _, member := range r.members(n.Get("answers"), "answers: {reviewer: [BLOCKED, PASS]}") {
		run.Answers = appendEntry(r, run.Answers, OfSteps, member, r.answer)
	}
	for _, member := range r.members(n.Get("externs"), "externs: {is_safe: true}") {
		run.Externs = appendEntry(r, run.Externs, OfExtern, member, r.externResult)
	}
	const first = "first: {$.winner: 2}"
	for _, member := range r.members(n.Get("first"), first) {
		run.First = appendEntry(r, run.First, OfRace, member, func(lane *syntax.Node) (int, bool) { return r.whole(lane, 1, first) })
	}
	r.runs = append(r.runs, run)
	return run
}

// appendEntry reads a member whose key is a name, and whose value is one item or a list of them.
func appendEntry[T any](
	r *reader, entries []Entry[T], kind MentionKind, member *syntax.Node, read func(*syntax.Node) (T, bool),
) []Entry[T] {
	entry, whole := readEntry(r, kind, member, read)
	if len(entry.Written) == 0 && !member.Partial {
		help := "a list goes call by call, so one value that is an empty list is `[[]]`"
		if kind == OfRace {
			help = "give the number of a lane, counted from 1"
		}
		r.report(syntax.Problem(member, "invalid-value", "the list for %s is empty", syntax.Quote(member.Key)), help)
	}
	if !whole || len(entry.Written) == 0 {
		return entries
	}
	return append(entries, entry)
}

func readEntry[T any](r *reader, kind MentionKind, member *syntax.Node, read func(*syntax.Node) (T, bool)) (entry Entry[T], whole bool) {
	entry, whole = Entry[T]{Name: r.mention(kind, member, true), Written: syntax.OneOrMany(member)}, true
	for _, written := range entry.Written {
		item, ok := read(written)
		entry.Items, whole = append(entry.Items, item), whole && ok
	}
	return entry, whole
}

var answerKeys = []string{simulate.FailKey, simulate.SkipKey, simulate.FileKey, simulate.ValueKey}

func (r *reader) answer(n *syntax.Node) (simulate.Answer, bool) {
	var answer simulate.Answer
	written := n
	if fail := n.Get(simulate.FailKey); fail != nil {
		answer.Outcome, written = simulate.Fails, fail
	} else if skip := n.Get(simulate.SkipKey); skip != nil {
		answer.Outcome, written = simulate.Skips, skip
	}
	if written != n && !r.alone(written) || r.misspeltDirective(n) {
		return answer, false
	}
	answer.Value = r.value(written)
	return answer, answer.Value != nil
}

func (r *reader) externResult(n *syntax.Node) (simulate.Answer, bool) {
	if skip := n.Get(simulate.SkipKey); skip != nil {
		r.report(syntax.KeyProblem(skip, "invalid-value", "an extern cannot skip"), "give the value that it returns, or `$fail`")
		return simulate.Answer{}, false
	}
	return r.answer(n)
}

// misspeltDirective complains of an answer such as {$fial: x}, which would pass as a value.
func (r *reader) misspeltDirective(n *syntax.Node) bool {
	if n.Kind != syntax.Object || len(n.Children) != 1 || !strings.HasPrefix(n.Children[0].Key, "$") {
		return false
	}
	member := n.Children[0]
	meant, ok := near.Suggest(member.Key, answerKeys)
	if !ok || meant == member.Key {
		return false
	}
	d := syntax.KeyProblem(member, "unknown-field", "%s is none of %s", syntax.Quote(member.Key), syntax.List(answerKeys, "and"))
	suggest(&d, member, true, meant)
	r.report(d, d.Help+" If it is a key of the answer, put the answer under `$value`")
	return true
}

// Playable returns the run for a simulator.
func (r *Run) Playable() *simulate.Run {
	return &simulate.Run{Launch: r.Launch, Answers: byName(r.Answers), Externs: byName(r.Externs), First: byName(r.First)}
}

func byName[T any](entries []Entry[T]) map[string][]T {
	lists := make(map[string][]T, len(entries))
	for _, entry := range entries {
		lists[entry.Name.Text] = entry.Items
	}
	return lists
}
