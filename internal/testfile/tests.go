package testfile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

var (
	expectKeys = []string{"fails", "ctx", "unset", "calls", "order", "inputs"}

	fileType = objectType{
		what: "a test file", keys: []string{"blueprint", "golden", "defaults", "cases", "proofs", schemaKey},
		homes: homes("put it in an entry of `cases`, or under `defaults` for every case", runKeys...),
	}
	caseType = objectType{
		what: "a case", keys: slices.Concat([]string{"name"}, runKeys, []string{"defaults", "expect"}),
		homes: homes("put it under `expect`", expectKeys...),
	}
	expectType = objectType{
		what: "`expect`", keys: expectKeys,
		homes: homes("that is a claim about every run: put it in an entry of `proofs`", "holds", "most_calls"),
	}
	failsType = objectType{what: "`fails`", keys: []string{"kind", "at"}}
	proofType = objectType{
		what: "a proof", keys: []string{"name", "before", "holds", "most_calls", "launch", "may_skip"},
		homes: homes("a proof is about every run; for one run, write an entry of `cases`", "answers", "externs", "first", "expect"),
	}
)

// Read reads a test file in JSON or YAML. Each `$file` is read through files, from
// the folder of name; if files is nil, a `$file` is a mistake.
func Read(name string, src []byte, files source.FS) *File {
	f := new(File)
	r := open(&f.Document, name, src, files)
	root := f.Root
	if r.require(root, syntax.Object, "golden: true") {
		r.keys(root, fileType)
	}
	if n := root.Get("blueprint"); r.is(n, syntax.String, "blueprint: ../flows/review.bp.yaml") {
		f.Blueprint = n
	}
	if n := root.Get("golden"); r.is(n, syntax.Bool, "golden: true") && n.Text == "true" {
		f.Golden = n
	}
	if n := root.Get("defaults"); r.is(n, syntax.Object, "defaults: {launch: {issue: …}}") {
		r.keys(n, defaultsType)
	}
	f.Defaults = r.run(root.Get("defaults"))
	f.Cases = readList(r, root.Get("cases"), MaxCases, "cases: [{name: …, answers: …, expect: …}]", r.testCase)
	f.Proofs = readList(r, root.Get("proofs"), MaxProofs, "proofs: [{name: …, holds: …}]", r.proof)
	if len(f.Problems) == 0 && f.Golden == nil && len(f.Cases)+len(f.Proofs) == 0 {
		r.report(syntax.Problem(root, "missing-field", "this file tests nothing"), "add `golden: true`, `cases` or `proofs`")
	}
	r.close()
	return f
}

// readList reads a list of objects. Each is given its number, counted from 1.
func readList[T any](r *reader, list *syntax.Node, most int, example string, read func(*syntax.Node, int) *T) (items []*T) {
	if !r.is(list, syntax.Array, example) {
		return nil
	}
	if len(list.Children) > most {
		r.report(syntax.Problem(list, "limit-exceeded", "the file has more than %d %s, which is bpc's limit", most, list.Key),
			"split it; several test files can name one `blueprint`")
		return nil
	}
	for i, n := range list.Children {
		if r.require(n, syntax.Object, example) {
			items = append(items, read(n, i+1))
		}
	}
	return items
}

func (r *reader) name(n *syntax.Node, otherwise string) string {
	name := n.Get("name")
	if name.Is(syntax.Number) || r.is(name, syntax.String, "name: a rejected patch is not committed") && name.Text != "" {
		return name.Text
	}
	return otherwise
}

func (r *reader) testCase(n *syntax.Node, number int) *Case {
	r.keys(n, caseType)
	c := &Case{Src: n, Name: r.name(n, fmt.Sprint("case ", number)), Run: r.run(n)}
	c.Alone = r.is(n.Get("defaults"), syntax.Bool, "defaults: false") && n.Get("defaults").Text == "false"
	c.Expect.Src = n.Get("expect")
	if r.is(c.Expect.Src, syntax.Object, "expect: {calls: {committer: 0}}") {
		r.expect(&c.Expect)
	}
	return c
}

func (r *reader) expect(e *Expect) {
	n := e.Src
	r.keys(n, expectType)
	e.Fails = r.fails(n.Get("fails"))
	for _, member := range r.members(n.Get("ctx"), "ctx: {$.halted_at: review}") {
		if path, value := r.mention(OfPath, member, true), r.value(member); path != nil && value != nil {
			e.Ctx = append(e.Ctx, PathValue{path, value})
		}
	}
	e.Unset = r.mentions(OfPath, n.Get("unset"), "unset: [$.commit]")
	e.Calls = r.counts(n.Get("calls"), "calls: {reviewer: 3}")
	e.Order = r.mentions(OfSteps, n.Get("order"), "order: [coder, reviewer]")
	input := func(n *syntax.Node) (*syntax.Node, bool) {
		value := r.value(n)
		return value, value != nil
	}
	for _, member := range r.members(n.Get("inputs"), "inputs: {reviewer: [first draft, second draft]}") {
		if entry, whole := readEntry(r, OfSteps, member, input); whole {
			e.Inputs = append(e.Inputs, entry)
		}
	}
}

func (r *reader) counts(n *syntax.Node, example string) (counts []Count) {
	for _, member := range r.members(n, example) {
		count := Count{Src: member}
		if member.Key != AllSteps {
			count.Steps = r.mention(OfSteps, member, true)
		}
		var ok bool
		if count.N, ok = r.whole(member, 0, example); ok {
			counts = append(counts, count)
		}
	}
	return counts
}

// FailureKinds are the kinds of error that a case can expect: the engine's.
var FailureKinds = []string{
	string(simulate.DispatcherError), string(simulate.PathNotFound), string(simulate.TypeError), string(simulate.NonBoolCond),
	string(simulate.ArithError), string(simulate.InvalidPath), string(simulate.ExternError),
}

func (r *reader) fails(n *syntax.Node) *Fails {
	if syntax.Unset(n) {
		return nil
	}
	fails, kind := &Fails{Src: n}, n
	if n.Kind == syntax.Object {
		known := r.keys(n, failsType)
		if at := n.Get("at"); r.is(at, syntax.String, "at: reviewer") {
			fails.At = r.mention(OfSteps, at, false)
		}
		kind = n.Get("kind")
		if kind == nil && known {
			r.report(syntax.Problem(n, "missing-field", "`fails` needs a `kind`"), "add `kind: DispatcherError` for an agent that fails")
		}
	}
	if kind == nil || kind.Kind == syntax.Invalid {
		return nil
	}
	fails.Kind = simulate.FailureKind(kind.Text)
	if slices.Contains(FailureKinds, kind.Text) {
		return fails
	}
	d := syntax.Problem(kind, "invalid-value", "%s is not a kind of error", simulate.ValueOf(kind).Brief())
	d.Help = "the kinds are " + syntax.List(FailureKinds, "and") + "; an agent that fails gives the first"
	if meant, ok := near.Suggest(kind.Text, FailureKinds); ok {
		suggest(&d, kind, false, meant)
	} else if kind.Text == "false" {
		d.Help = "leave `fails` out: without it, the run must end well"
	}
	r.report(d, "")
	return nil
}

func (r *reader) proof(n *syntax.Node, number int) *Proof {
	known := r.keys(n, proofType)
	holds, before, bounds := n.Get("holds"), n.Get("before"), n.Get("most_calls")
	p := &Proof{
		Src: n, Name: r.name(n, fmt.Sprint("proof ", number)),
		Holds:     r.condition(holds),
		Before:    r.mentions(OfSteps, before, "before: committer"),
		MostCalls: r.counts(bounds, `most_calls: {coder: 4, "*": 12}`),
		Launch:    r.launch(n.Get("launch")),
		MaySkip:   r.mentions(OfSteps, n.Get("may_skip"), "may_skip: [reviewer]"),
	}
	isEmpty := func(n *syntax.Node) bool { return syntax.Unset(n) || n.Kind >= syntax.Array && len(n.Children) == 0 }
	switch {
	case !known:
	case syntax.Unset(holds) && before != nil:
		r.report(syntax.KeyProblem(before, "missing-field", "`before` says where `holds` must be true, but this proof has no `holds`"),
			"add the condition, as in `holds: $.review == \"PASS\"`")
	case syntax.Unset(holds) && isEmpty(bounds):
		r.report(syntax.Problem(n, "missing-field", "this proof claims nothing"), "give it `holds` or `most_calls`")
	case before != nil && isEmpty(before):
		r.report(syntax.KeyProblem(before, "invalid-value", "`before` names no step"),
			"name one, or leave `before` out for a claim about the end of a run")
	}
	return p
}

func (r *reader) condition(n *syntax.Node) blueprint.Expr {
	if n.Is(syntax.Bool) {
		return &blueprint.Lit{Part: blueprint.Part{Src: n}, Value: n}
	}
	if !r.is(n, syntax.String, `holds: $.review == "PASS"`) {
		return nil
	}
	c, err := condition.ParseValue(n)
	if bad, ok := errors.AsType[*condition.Error](err); ok {
		r.report(syntax.ProblemWithin(n, bad.Start, bad.End, "syntax-error", "%s", bad.Reason), "")
		return nil
	}
	for _, path := range c.Paths {
		r.Mentions = append(r.Mentions, &Mention{
			Kind: OfPath, Text: n.Text[path.Start:path.End], Path: path.Expr.Path, Node: n, From: path.Start, To: path.End,
		})
	}
	for _, call := range c.Externs {
		name, help := n.Text[call.Start:call.End], "a condition can call `exists(…)` and `len(…)`"
		if meant, ok := near.Suggest(name, []string{"exists", "len"}); ok {
			help = fmt.Sprintf("did you mean %q?", meant)
		}
		r.report(syntax.ProblemWithin(n, call.Start, call.End, "invalid-value", "there is no function %s", syntax.Quote(name)), help)
	}
	return c.Expr
}
