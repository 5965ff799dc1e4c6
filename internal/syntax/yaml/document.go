package yaml

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
)

// scan reads the one document between two offsets of f. It reports each mistake, and goes on.
func scan(f *diag.File, start, end int) *scanner {
	s := &scanner{report: report{file: f}, src: f.Text[:end]}
	s.items = make([]item, 0, min(2*strings.Count(s.src[start:], "\n")+2, (end-start)/8))
	s.checkCharacters(start)
	s.startLine(start)
	s.skip()
	s.codeFence()
	if s.header() || s.pos < len(s.src) {
		s.value(place{indent: -1, at: s.pos})
	}
	s.trailer()
	s.reportTabs()
	if len(s.items) == 0 && s.mistakes > 0 {
		s.push(item{start: start, end: start, form: broken})
	}
	return s
}

// checkCharacters reports the first character that libyaml refuses anywhere, even in a comment.
func (s *scanner) checkCharacters(start int) {
	for p, r := range s.src[start:] {
		if ' ' <= r && r <= '~' || r == '\n' || r == '\r' || r == '\t' || r == 0x85 || r >= 0xA0 && r != 0xFFFE && r != 0xFFFF {
			continue
		}
		p += start
		end := p + utf8.RuneLen(r)
		s.fail(p, end, fmt.Sprintf("YAML does not allow the invisible character U+%04X", r),
			fmt.Sprintf("remove it, or write it as `\\u%04X` inside double quotes", r)).guess("remove the character", p, end, "")
		s.quiet = 0
		return
	}
}

// codeFence reports a Markdown fence round the document, and reads on inside it.
func (s *scanner) codeFence() {
	const fence = "```"
	if !strings.HasPrefix(s.src[s.pos:], fence) {
		return
	}
	end := s.lineEnd(s.pos)
	s.fail(s.pos, end, "this line opens a Markdown code block, and is not YAML", "remove it, and the line that closes the block")
	if closing := strings.LastIndex(s.src, "\n"+fence); closing >= end {
		s.src = s.src[:closing+1]
	}
	s.pos = end
	s.skip()
}

// header reads the directives and the `---` that may come before the content, and
// reports whether there was a `---`.
func (s *scanner) header() bool {
	start, versioned := s.pos, false
	for ; s.pos == s.line && s.at(s.pos) == '%'; s.skip() {
		versioned = s.directive(versioned)
	}
	switch {
	case s.pos == s.line && s.marker(s.pos) && s.at(s.pos) == '-':
		s.pos += 3
		return true
	case s.pos == s.line && s.marker(s.pos):
		s.fail(s.pos, s.pos+3, "`...` ends a document, but none has begun", "remove this line")
		s.pos += 3
		s.skip()
	case s.pos > start && s.mistakes == 0:
		s.fail(start, s.textEnd(start), "a `%` line must be followed by a line `---`", "add `---` before the content").
			fix("add `---`", s.line, s.line, "---\n")
	}
	return false
}

// directive reads a `%` line, and returns whether the version has now been given.
func (s *scanner) directive(versioned bool) bool {
	start, end := s.pos, s.textEnd(s.pos)
	s.pos = end
	// libyaml reads the line break with the directive, and so takes tabs at the start of the next line.
	lineEnd := s.lineEnd(end)
	s.tabsUntil = s.pastBlanks(lineEnd + s.breakAt(lineEnd))
	words := strings.FieldsFunc(s.src[start:end], func(r rune) bool { return r == ' ' || r == '\t' })
	switch words[0] {
	case "%YAML":
		version, _, _ := strings.Cut(strings.Join(words[1:], " "), "#")
		if versioned || version != "1.1" && version != "1.2" {
			s.fail(start, end, "the engine reads one `%YAML` line, with the version 1.1 or 1.2", "remove this line")
		}
		return true
	case "%TAG":
		if len(words) != 3 || !s.declare(words[1], words[2]) {
			s.fail(start, end, "a `%TAG` line needs a new handle and a prefix", "write it as `%TAG !name! prefix`")
		}
	default:
		s.fail(start, end, "only `%YAML` and `%TAG` lines may start with `%`", "put the text in quotes, or start a comment with `#`")
	}
	return versioned
}

// trailer checks that nothing follows the content.
func (s *scanner) trailer() {
	ended := false
	for s.skip(); s.pos == s.line && s.marker(s.pos) && s.at(s.pos) == '.'; s.skip() {
		s.pos += 3
		ended = true
	}
	if s.pos >= len(s.src) || s.refusal != nil {
		return
	}
	start, end := s.pos, s.textEnd(s.pos)
	if !ended && !s.done() {
		s.fail(start, end, "this comes after the end of the file's one value", "remove it, or move it inside")
		s.garbled = true
		return
	}
	problem := s.fail(start, end, "a second YAML document starts here, and the engine reads only one",
		"remove it, or move it to a file of its own")
	if s.done() && strings.TrimSpace(s.src[start+3:]) == "" {
		problem.fix("remove the `---`", start, len(s.src), "")
	} else if len(s.items) > 0 {
		s.items[0].partial = true
	}
}

// tabWidth is a guess at the columns that a tab was meant for.
const tabWidth = 2

// checkTabs notes any tab in the indentation between from and the cursor.
func (s *scanner) checkTabs(from int) {
	from = max(from, s.tabsUntil)
	if from < s.pos && strings.IndexByte(s.src[from:s.pos], '\t') >= 0 {
		s.noteTabs(s.line, s.pos)
		if !s.endsLine(s.pos) && s.at(s.pos) != '#' {
			s.pad = strings.Count(s.src[s.line:s.pos], "\t") * (tabWidth - 1)
			s.garbled = true
			s.quiet = max(s.quiet, s.pos+1)
		}
	}
}

// noteTabs records white space whose tabs must become spaces.
func (s *scanner) noteTabs(start, end int) {
	const most = 10_000
	if n := len(s.tabs); n < most && (n == 0 || s.tabs[n-1].Span.End <= start) {
		spaces := strings.ReplaceAll(s.src[start:end], "\t", strings.Repeat(" ", tabWidth))
		s.tabs = append(s.tabs, diag.Edit{Span: s.span(start, end), NewText: spaces})
	}
}

// reportTabs gives one problem for all the tabs, since they are one habit.
func (s *scanner) reportTabs() {
	if len(s.tabs) == 0 {
		return
	}
	first := s.tabs[0].Span
	at := first.Start + strings.IndexByte(first.Text(), '\t')
	message := "this line is indented with a tab, which YAML does not allow"
	if len(s.tabs) > 1 {
		message = "this line and later ones are indented with tabs, which YAML does not allow"
	}
	if problem := s.add(at, at+1, message, "indent with spaces"); problem != nil {
		problem.Fixes = []diag.Fix{{Title: "replace the tabs with spaces", Safe: !s.garbled, Edits: s.tabs}}
	}
}
