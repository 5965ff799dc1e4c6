package compiler

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// A target is one rule on one line, for findings on any text or only on the marked one.
type target struct {
	file         *diag.File
	line         int
	rule, marked string
}

type ignores struct {
	all      []*ignore
	byTarget map[target][]*ignoredName
	// root is the tree, and blockScalars are those in it, once they are needed.
	root         *syntax.Node
	blockScalars map[diag.Span]*syntax.Node
}

func readIgnores(doc *syntax.Document) *ignores {
	s := &ignores{byTarget: map[target][]*ignoredName{}, root: doc.Root}
	if !slices.ContainsFunc(doc.Comments, func(c diag.Span) bool { return strings.Contains(c.Text(), directive) }) {
		return s
	}
	// Going backwards lets a run of comment lines share the line that follows it.
	var below target
	belowStart := 0
	for _, comment := range slices.Backward(doc.Comments) {
		file := comment.File
		first, last := file.Position(comment.Start).Line, file.Position(comment.End).Line
		alone := blank(file.Text[file.Line(first).Start:comment.Start]) &&
			blank(file.Text[comment.End:max(comment.End, file.Line(last).End)])
		at := target{file: file, line: first}
		if alone {
			at.line = last + 1
			if below.file == file && belowStart == at.line {
				at = below
			}
			below, belowStart = at, first
		}
		for _, ig := range parseIgnores(comment) {
			ig.alone = alone
			s.all = append(s.all, ig)
			for _, name := range ig.names {
				at.rule, at.marked = name.rule.Text(), name.marked
				s.byTarget[at] = append(s.byTarget[at], name)
			}
		}
	}
	return s
}

func blank(text string) bool { return strings.TrimLeft(text, " \t\r\n") == "" }

// silence reports whether a comment silences f.
func (s *ignores) silence(f *rules.Finding) bool {
	if len(s.byTarget) == 0 {
		return false
	}
	refused := f.Standing == rules.Refused || f.Standing == rules.ServerRefused
	silenced := false
	for _, place := range placesOf(f) {
		if place.File == nil {
			continue
		}
		line := place.File.Position(place.Start).Line
		for _, name := range slices.Concat(s.byTarget[target{place.File, line, f.Rule, ""}],
			s.byTarget[target{place.File, line, f.Rule, f.Span.Text()}]) {
			name.used, name.refused = name.used || !refused, name.refused || refused
			silenced = !refused
		}
	}
	return silenced
}

// placesOf lists where a comment about f may stand. Besides f's own line, these are the key
// of its value, since a long string can hold no comment, and what brought the value in.
func placesOf(f *rules.Finding) []diag.Span {
	places := []diag.Span{f.Span}
	if f.At != nil {
		places = append(places, f.At.Span, f.At.KeySpan)
	}
	for n := f.At; n != nil; n = n.Parent() {
		if via := syntax.ViaOf(n); via != nil {
			places = append(places, via.Span)
		}
	}
	return places
}
