package testfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

// A reader fills a Document.
type reader struct {
	*Document
	files source.FS
	// garbled is set if the tree's shape is a guess, so that only the syntax errors are told.
	garbled bool
	// included has the files that `$file` named, by path, and includedBytes counts each use of them.
	included      map[string]*includedFile
	includedBytes int
}

// open parses a file into doc. A name with no known extension is YAML, which reads JSON too.
func open(doc *Document, name string, src []byte, files source.FS) *reader {
	parsed := parse(name, src)
	doc.File, doc.Root, doc.Problems = parsed.File, parsed.Root, parsed.Problems
	return &reader{Document: doc, files: files, garbled: parsed.Garbled, included: map[string]*includedFile{}}
}

func parse(name string, src []byte) *syntax.Document {
	format, _ := syntax.FormatOfName(name)
	if format != syntax.JSON {
		format = syntax.YAML
	}
	// The engine never reads these files, so its dislike of byte-order marks does not count.
	f, problems, ok := source.Decode(name, src, format)
	switch {
	case !ok:
		return syntax.Unreadable(f, problems[0])
	case format == syntax.JSON:
		return json.Parse(f)
	}
	return yaml.Parse(f)
}

func (r *reader) close() {
	for i := range r.Problems {
		r.Problems[i].Severity = diag.Error
	}
	slices.SortStableFunc(r.Problems, func(a, b diag.Diagnostic) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
	slices.SortStableFunc(r.Mentions, func(a, b *Mention) int { return cmp.Compare(a.Span().Start, b.Span().Start) })
}

func (r *reader) full() bool { return r.garbled || len(r.Problems) >= MaxProblems }

func (r *reader) report(d diag.Diagnostic, help string) {
	// What an alias repeats is told once.
	repeated := func(old diag.Diagnostic) bool { return old.Span == d.Span && old.Message == d.Message }
	d.Help = cmp.Or(help, d.Help)
	if !r.full() && !slices.ContainsFunc(r.Problems, repeated) {
		r.Problems = append(r.Problems, d)
	}
}

// subject names a value for a message: by its key, or as an entry of a list.
func subject(n *syntax.Node) string {
	switch parent := n.Parent(); {
	case parent == nil:
		return "the file"
	case parent.Kind == syntax.Array:
		return "an entry of " + subject(parent)
	}
	return "`" + n.Key + "`"
}

// is reports whether n is of a kind, and complains if it is there and is not. example shows how to write it.
func (r *reader) is(n *syntax.Node, kind syntax.Kind, example string) bool {
	if !syntax.Unset(n) || n.Parent().Is(syntax.Array) {
		r.require(n, kind, example)
	}
	return n.Is(kind)
}

func (r *reader) require(n *syntax.Node, kind syntax.Kind, example string) bool {
	if n.Kind != kind && n.Kind != syntax.Invalid && !r.full() {
		r.report(syntax.Problem(n, "wrong-type", "%s must be %s, but is %s", subject(n), kind, n.Kind), "write it as in `"+example+"`")
	}
	return n.Kind == kind
}

// members returns those of an optional object.
func (r *reader) members(n *syntax.Node, example string) []*syntax.Node {
	if !r.is(n, syntax.Object, example) {
		return nil
	}
	return n.Children
}

// An objectType is an object with fixed keys.
type objectType struct {
	what string
	keys []string
	// homes say where a key belongs that is often put here by mistake.
	homes map[string]string
}

// otherWords are what other tools, or other parts of bpc, call our keys.
var otherWords = map[string]string{
	"init_ctx": "launch", "input": "launch", "outputs": "answers", "mocks": "answers", "tests": "cases", "snapshot": "golden",
	"assert": "expect", "want": "expect", "error": "fails", "max_calls": "most_calls", "cond": "holds", "title": "name", "step": "at",
}

// keys complains of the keys that an object does not have, and reports whether there are none.
func (r *reader) keys(n *syntax.Node, t objectType) (known bool) {
	known = true
	for _, member := range n.Children {
		if slices.Contains(t.keys, member.Key) {
			continue
		}
		known = false
		if r.full() {
			break
		}
		d := syntax.KeyProblem(member, "unknown-field", "%s has no key %s", t.what, syntax.Quote(member.Key))
		meant, ok := near.Suggest(member.Key, t.keys)
		if other := otherWords[member.Key]; slices.Contains(t.keys, other) {
			meant, ok = other, true
		}
		switch {
		case t.homes[member.Key] != "":
			d.Help = t.homes[member.Key]
		case ok && n.Get(meant) == nil:
			suggest(&d, member, true, meant)
		default:
			d.Help = "its keys are " + syntax.List(t.keys, "and")
		}
		r.report(d, "")
	}
	return known && !n.Partial
}

// suggest offers meant in place of the string n, or of its key.
func suggest(d *diag.Diagnostic, n *syntax.Node, inKey bool, meant string) {
	d.Help = fmt.Sprintf("did you mean %s?", syntax.Quote(meant))
	change := edit.String
	if inKey {
		change = edit.Key
	}
	if e, ok := change(n, meant); ok {
		d.Fixes = []diag.Fix{{Title: "change to " + syntax.Quote(meant), Edits: []diag.Edit{e}}}
	}
}

// whole reads a whole number that is at least some number.
func (r *reader) whole(n *syntax.Node, least int, example string) (int, bool) {
	if !r.require(n, syntax.Number, example) {
		return 0, false
	}
	value := syntax.Float(n)
	if value != math.Trunc(value) || value < float64(least) || value > math.MaxInt32 {
		r.report(syntax.Problem(n, "invalid-value", "%s must be a whole number from %d to %d", subject(n), least, math.MaxInt32), "")
		return 0, false
	}
	return int(value), true
}

// mention notes the string n, or its key, as a name. It returns nil for a malformed path.
func (r *reader) mention(kind MentionKind, n *syntax.Node, inKey bool) *Mention {
	m := &Mention{Kind: kind, Text: n.Text, Node: n, InKey: inKey}
	if inKey {
		m.Text = n.Key
	}
	m.To = len(m.Text)
	if kind == OfPath {
		var err error
		if m.Path, err = blueprint.ParsePath(m.Text); err != nil {
			d := m.Problem("invalid-path", "%s is not a path: %s", syntax.Quote(m.Text), err)
			if _, err := blueprint.ParsePath("$." + m.Text); err == nil && !strings.HasPrefix(m.Text, "$") && !r.full() {
				suggest(&d, n, inKey, "$."+m.Text)
			}
			r.report(d, "")
			return nil
		}
	}
	r.Mentions = append(r.Mentions, m)
	return m
}

// mentions reads a list of names, or one by itself. It returns nil only if n is absent.
func (r *reader) mentions(kind MentionKind, n *syntax.Node, example string) []*Mention {
	if syntax.Unset(n) {
		return nil
	}
	names := []*Mention{}
	for _, item := range syntax.OneOrMany(n) {
		if !r.require(item, syntax.String, example) {
			continue
		}
		if m := r.mention(kind, item, false); m != nil {
			names = append(names, m)
		}
	}
	return names
}
