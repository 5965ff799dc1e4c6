package compiler

import (
	"strings"

	"github.com/bpc/bpc/diag"
)

const (
	directive = "bpc:ignore"
	gap       = " \t"
	// nameEnds are the characters that end a rule's name.
	nameEnds = " \t\r\n,:;()[]#"
)

// An ignore is a directive such as `# bpc:ignore unused-agent, agent-md-size because…`.
type ignore struct {
	// span is the part of the comment that the directive and its reason take up.
	span, comment diag.Span
	// alone is set when nothing but the comment stands on its line.
	alone bool
	// follows is set when another part of the comment comes first.
	follows bool
	names   []*ignoredName
}

// An ignoredName is `rule`, or `rule[marked]` for only the findings that mark that text.
type ignoredName struct {
	span, rule diag.Span
	marked     string
	// used is set once it has silenced a finding, and refused once it has met one that it cannot.
	used, refused bool
}

// parseIgnores returns the directives of a comment. To its language, a line such as
// `# bpc:ignore a # pragma: b` is one comment, but to the tools that read it, it is two.
func parseIgnores(comment diag.Span) (found []*ignore) {
	text := comment.Text()
	if !strings.Contains(text, directive) {
		return nil
	}
	marker := "#"
	if strings.HasPrefix(text, "--") {
		marker = "--"
	}
	// A comment that has a closer, as `--[[ … ]]` does, cannot be cut into parts.
	opened := strings.TrimPrefix(text, "--[")
	if marker == "--" && opened != text && strings.HasPrefix(strings.TrimLeft(opened, "="), "[") {
		return parseLongComment(comment)
	}
	for start := 0; start < len(text); {
		end := nextMarker(text, start, marker)
		if ig := parseIgnore(comment.File.Span(comment.Start+start, comment.Start+end)); ig != nil {
			ig.comment, ig.follows, found = comment, start > 0, append(found, ig)
		}
		start = end
	}
	return found
}

// nextMarker returns where the next part of a comment starts, or its end. The `#12` of a reason starts none.
func nextMarker(text string, start int, marker string) int {
	for at := start + 1; at < len(text); at++ {
		rest, isMarker := strings.CutPrefix(text[at:], marker)
		if isMarker && strings.ContainsAny(text[at-1:at], gap) && (rest == "" || rest[0] < '0' || rest[0] > '9') {
			return at
		}
	}
	return len(text)
}

// parseLongComment leaves the later lines of a comment out of its directive.
func parseLongComment(comment diag.Span) []*ignore {
	ig := parseIgnore(comment)
	if ig == nil {
		return nil
	}
	ig.comment = comment
	text := comment.Text()
	if lineEnd := strings.IndexAny(text, "\r\n"); lineEnd >= 0 && strings.Trim(text[lineEnd:], " \t\r\n-]=") != "" {
		ig.span = comment.File.Span(comment.Start+strings.Index(text, directive), comment.Start+lineEnd)
	}
	return []*ignore{ig}
}

// parseIgnore is nil for any other text. What follows the last name is the author's reason.
func parseIgnore(span diag.Span) *ignore {
	rest, ok := strings.CutPrefix(strings.TrimLeft(span.Text(), "#-[="+gap), directive)
	if !ok || rest != "" && !strings.ContainsAny(rest[:1], nameEnds) {
		return nil
	}
	ig := &ignore{span: span}
	for more := true; more; {
		rest = strings.TrimLeft(rest, ":"+gap)
		if name := parseName(span.File.Span(span.End-len(rest), span.End)); name != nil {
			ig.names, rest = append(ig.names, name), rest[name.span.End-name.span.Start:]
		}
		rest, more = strings.CutPrefix(strings.TrimLeft(rest, gap), ",")
	}
	return ig
}

// parseName returns the name that rest starts with, or nil.
func parseName(rest diag.Span) *ignoredName {
	text := rest.Text()
	length := strings.IndexAny(text, nameEnds)
	if length < 0 {
		length = len(text)
	}
	if length == 0 {
		return nil
	}
	name := &ignoredName{rule: rest.File.Span(rest.Start, rest.Start+length)}
	name.span = name.rule
	if inside, opened := strings.CutPrefix(text[length:], "["); opened {
		// An unclosed or empty bracket must not widen the name to every finding.
		marked, _, closed := strings.Cut(inside, "]")
		name.marked, name.span.End = marked, name.span.End+len("[")+len(marked)
		if closed {
			name.span.End++
		}
		if marked == "" {
			name.rule = name.span
		}
	}
	return name
}
