// Package testfile reads the two stored formats of testing: a run, which says how
// one run of a flow goes, and a test file, which holds cases and proofs.
//
// Reading has two parts. Read and ReadRun check a file by itself, and keep the place
// of every name and path in it. Check then holds those names to a Blueprint. Like
// every reader, both go on past a mistake, so an editor can work on a broken file.
package testfile

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// The limits, which docs/limits.md states.
const (
	MaxCases  = 10_000
	MaxProofs = 1_000
	// MaxProblems is how many mistakes of one file are told.
	MaxProblems = 100
)

// A Document is what a run file and a test file share.
type Document struct {
	File *diag.File
	// Root is the tree as written. It is never nil.
	Root *syntax.Node
	// Mentions are all the names and paths, in the order of the text.
	Mentions []*Mention
	// Problems are the file's own mistakes, in order. All are errors.
	Problems []diag.Diagnostic
	// runs are those in the file, for the checks that need the Blueprint.
	runs []*Run
}

// A RunFile is a file that holds one run.
type RunFile struct {
	Document
	Run *Run
}

// A File is a test file. A part with a mistake is left out.
type File struct {
	Document
	// Blueprint is the `blueprint` key, or nil.
	Blueprint *syntax.Node
	// Golden is the `golden` key if that is true, or nil.
	Golden *syntax.Node
	// Defaults is the run that cases start from. It is never nil.
	Defaults *Run
	Cases    []*Case
	Proofs   []*Proof
}

// A Run is a run as it was written, with each `$file` read.
type Run struct {
	// Launch is nil if there is none.
	Launch           *syntax.Node
	Answers, Externs []Entry[simulate.Answer]
	First            []Entry[int]
}

// An Entry gives a name its items, call by call.
type Entry[T any] struct {
	Name  *Mention
	Items []T
	// Written has the place of each item.
	Written []*syntax.Node
}

// A Case is a run, and what is expected of it.
type Case struct {
	Src  *syntax.Node
	Name string
	Run  *Run
	// Alone is set by `defaults: false`.
	Alone  bool
	Expect Expect
}

// Expect is what a case expects. The zero value is that the run ends well.
type Expect struct {
	// Src is the `expect` key, or nil.
	Src   *syntax.Node
	Fails *Fails
	Ctx   []PathValue
	Unset []*Mention
	Calls []Count
	// Order is nil if it is not given, and empty if no call is expected.
	Order  []*Mention
	Inputs []Entry[*syntax.Node]
}

// Fails is the failure that a case expects.
type Fails struct {
	Src  *syntax.Node
	Kind simulate.FailureKind
	// At is nil if any place will do.
	At *Mention
}

// A PathValue is a path and its expected value. Path.Node is the value as written.
type PathValue struct {
	Path  *Mention
	Value *syntax.Node
}

// AllSteps stands for every step in `calls` and `most_calls`.
const AllSteps = "*"

// A Count is a number of calls. Steps is nil for AllSteps.
type Count struct {
	Src   *syntax.Node
	Steps *Mention
	N     int
}

// A Proof is a claim about every run.
type Proof struct {
	Src  *syntax.Node
	Name string
	// Holds is nil if the proof only bounds calls.
	Holds     blueprint.Expr
	Before    []*Mention
	MostCalls []Count
	// Launch is nil for any launch.
	Launch  *syntax.Node
	MaySkip []*Mention
}

// MentionKind says what a Mention stands for.
type MentionKind uint8

// The kinds.
const (
	// OfSteps is an agent's name, an `out` path or `stage:ID`. See simulate.Names.
	OfSteps MentionKind = iota
	// OfRace is the name of an `any` or `race` fanout, under `first`.
	OfRace
	// OfExtern is the `ref` of a `call_extern`.
	OfExtern
	// OfPath is a path into the ctx, under `ctx` or `unset`, or in `holds`.
	OfPath
)

// A Mention is a place where a file names a part of the Blueprint.
type Mention struct {
	Kind MentionKind
	Text string
	// Path is set for OfPath.
	Path blueprint.Path
	// Node is the string that holds the name or, with InKey, the member whose key it is.
	Node  *syntax.Node
	InKey bool
	// From and To are the bytes of that string or key. They are all of it, but in `holds`.
	From, To int
}

// Span returns where the name is written, without its quotes.
func (m *Mention) Span() diag.Span {
	if !m.InKey {
		return syntax.Within(m.Node, m.From, m.To)
	}
	span := m.Node.KeySpan
	if text := span.Text(); len(text) > 2 && (text[0] == '"' || text[0] == '\'') {
		span.Start, span.End = span.Start+1, span.End-1
	}
	return span
}

// Problem returns an error placed at the name.
func (m *Mention) Problem(rule, format string, args ...any) diag.Diagnostic {
	place := syntax.Problem
	if m.InKey {
		place = syntax.KeyProblem
	}
	d := place(m.Node, rule, format, args...)
	d.Span, d.Severity = m.Span(), diag.Error
	return d
}
