package yaml

import (
	"net/url"
	"strings"
	"unicode/utf8"
)

const coreTag = "tag:yaml.org,2002:"

func isNameChar(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}

func isURIChar(c byte, verbatim bool) bool {
	return isNameChar(c) || strings.IndexByte(";/?:@&=+$.%!~*'()", c) >= 0 || verbatim && strings.IndexByte(",[]", c) >= 0
}

// nameEnd returns the end of the anchor or alias at p, or -1 if it is malformed.
func (s *scanner) nameEnd(p int) int {
	end := p + 1
	for isNameChar(s.at(end)) {
		end++
	}
	if end == p+1 || !s.endsWord(end) && !s.oneOf(end, "?:,]}%@`") {
		return -1
	}
	return end
}

// tagAt returns the full name and the end of the tag at p, or -1 if it is malformed.
func (s *scanner) tagAt(p int) (tag string, end int) {
	verbatim := s.at(p+1) == '<'
	prefix, start := "", p+2
	if !verbatim {
		for start = p + 1; isNameChar(s.at(start)); {
			start++
		}
		start++
		if s.at(start-1) != '!' {
			start = p + 1
		}
		prefix = s.prefix(s.src[p:start])
		if prefix == "" {
			return "", -1
		}
	}
	for end = start; isURIChar(s.at(end), verbatim); {
		end++
	}
	suffix, ok := unescapeURI(s.src[start:end])
	if verbatim {
		ok = ok && s.at(end) == '>'
		end++
	}
	switch {
	case !ok || !s.endsWord(end) && (len(s.closers) == 0 || s.at(end) != ','):
		return "", -1
	case end == p+1:
		return "!", end
	case suffix == "":
		return "", -1
	}
	return prefix + suffix, end
}

func unescapeURI(text string) (string, bool) {
	text, err := url.PathUnescape(text)
	return text, err == nil && utf8.ValidString(text)
}

// prefix returns what a tag's handle stands for, or "".
func (s *scanner) prefix(handle string) string {
	if prefix, ok := s.handles[handle]; ok {
		return prefix
	}
	switch handle {
	case "!":
		return "!"
	case "!!":
		return coreTag
	}
	return ""
}

// declare records a %TAG line, and reports whether it is well formed.
func (s *scanner) declare(handle, prefix string) bool {
	const longest = 1024 // it is copied into every tag that uses it
	name := strings.TrimSuffix(handle[1:], "!")
	if handle[0] != '!' || handle[len(handle)-1] != '!' || s.handles[handle] != "" || len(prefix) > longest ||
		strings.ContainsFunc(name, func(r rune) bool { return r > '~' || !isNameChar(byte(r)) }) ||
		strings.ContainsFunc(prefix, func(r rune) bool { return r > '~' || !isURIChar(byte(r), true) }) {
		return false
	}
	if s.handles == nil {
		s.handles = map[string]string{}
	}
	prefix, ok := unescapeURI(prefix)
	s.handles[handle] = prefix
	return ok
}

// prop reads the anchor or tag at the cursor into *p. It reports false, and does
// not move, if there is none, or it is malformed, or *p has one of its kind.
func (s *scanner) prop(p **props) bool {
	c := s.at(s.pos)
	if c != '&' && c != '!' {
		return false
	}
	var next props
	if *p != nil {
		next = **p
	}
	end := -1
	if c == '&' && next.anchor == "" {
		end = s.nameEnd(s.pos)
		if end >= 0 {
			next.anchor = s.src[s.pos+1 : end]
		}
	} else if c == '!' && next.tag == "" {
		next.tag, end = s.tagAt(s.pos)
		next.tagStart, next.tagEnd = s.pos, end
	}
	if end < 0 {
		return false
	}
	*p, s.pos = new(next), end
	return true
}
