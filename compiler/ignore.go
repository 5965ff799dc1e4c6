package compiler

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// An ignore is a comment such as `# bpc:ignore unused-agent, agent-md-size because…`.
type ignore struct {
	comment diag.Span
	// alone is set when nothing else stands on the comment's line.
	alone bool
	names []*ignoredName
}

type ignoredName struct {
	span diag.Span
	// used is set once it has silenced a finding, and refused once it has met one that it cannot.
	used, refused bool
}

// A target is one rule on one line.
type target struct {
	file *diag.File
	line int
	rule string
}

type ignores struct {
	all      []*ignore
	byTarget map[target][]*ignoredName
}

func readIgnores(comments []diag.Span) *ignores {
	s := &ignores{byTarget: map[target][]*ignoredName{}}
	if !slices.ContainsFunc(comments, func(c diag.Span) bool { return parseIgnore(c) != nil }) {
		return s
	}
	// Going backwards lets a run of comment lines share the line that follows it.
	var below target
	belowStart := 0
	for _, comment := range slices.Backward(comments) {
		file := comment.File
		first, last := file.Position(comment.Start).Line, file.Position(comment.End).Line
		alone := blank(file.Text[file.Line(first).Start:comment.Start]) && blank(file.Text[comment.End:max(comment.End, file.Line(last).End)])
		at := target{file: file, line: first}
		if alone {
			if at.line = last + 1; below.file == file && belowStart == at.line {
				at = below
			}
			below, belowStart = at, first
		}
		if ig := parseIgnore(comment); ig != nil {
			ig.alone = alone
			s.all = append(s.all, ig)
			for _, name := range ig.names {
				at.rule = name.span.Text()
				s.byTarget[at] = append(s.byTarget[at], name)
			}
		}
	}
	return s
}

func blank(text string) bool { return strings.TrimLeft(text, " \t\r\n") == "" }

// parseIgnore is nil for any other comment. What follows the last name is the author's reason.
func parseIgnore(comment diag.Span) *ignore {
	const gap, stops = " \t", " \t\r\n,:;()]#"
	rest, ok := strings.CutPrefix(strings.TrimLeft(comment.Text(), "#-[="+gap), "bpc:ignore")
	if !ok || rest != "" && !strings.ContainsAny(rest[:1], stops) {
		return nil
	}
	ig := &ignore{comment: comment}
	for more := true; more; {
		rest = strings.TrimLeft(rest, ":"+gap)
		start, length := comment.End-len(rest), strings.IndexAny(rest, stops)
		if length < 0 {
			length = len(rest)
		}
		if length > 0 {
			ig.names = append(ig.names, &ignoredName{span: comment.File.Span(start, start+length)})
		}
		rest, more = strings.CutPrefix(strings.TrimLeft(rest[length:], gap), ",")
	}
	return ig
}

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
		for _, name := range s.byTarget[target{place.File, place.File.Position(place.Start).Line, f.Rule}] {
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
