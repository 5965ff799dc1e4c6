// Package pattern matches Lua's patterns, and reports the work that it does as it
// goes: backtracking can take time beyond any bound.
package pattern

import (
	"strings"
)

// The limits of Lua's own matcher.
const (
	maxCaptures = 32
	maxDepth    = 200
)

// A Host pays for a Matcher's work and raises its errors. Neither method need return.
type Host interface {
	Spend(steps int)
	Errorf(format string, args ...any)
}

// A Capture is a part of the subject or, if Position is set, the offset Start.
type Capture struct {
	Start, End int
	Position   bool
}

const unfinished = -1

// A Matcher matches one pattern against one subject. A leading ^ is its caller's to remove.
type Matcher struct {
	Host             Host
	Subject, Pattern string

	captures []Capture
	depth    int
}

// At returns the end of the match that starts at an offset, or -1.
func (m *Matcher) At(start int) int {
	m.captures, m.depth = m.captures[:0], 0
	return m.match(start, 0)
}

// Count returns the number of captures in the last match.
func (m *Matcher) Count() int { return len(m.captures) }

// Capture returns a capture of the last match, counted from 0.
func (m *Matcher) Capture(i int) Capture {
	if m.captures[i].End == unfinished {
		m.Host.Errorf("unfinished capture")
	}
	return m.captures[i]
}

// match matches the pattern from p on against the subject from s on.
func (m *Matcher) match(s, p int) int {
	m.depth++
	if m.depth > maxDepth {
		m.Host.Errorf("pattern too complex")
	}
	for done := false; !done && s >= 0 && p < len(m.Pattern); {
		m.Host.Spend(1)
		s, p, done = m.item(s, p)
	}
	m.depth--
	return s
}

// item matches one item and returns where to go on. If it is done, it has matched all the rest too.
func (m *Matcher) item(s, p int) (subject, pattern int, done bool) {
	rest := m.Pattern[p:]
	switch {
	case strings.HasPrefix(rest, "()"):
		return m.open(Capture{s, s, true}, p+2), 0, true
	case rest[0] == '(':
		return m.open(Capture{s, unfinished, false}, p+1), 0, true
	case rest[0] == ')':
		return m.close(s, p+1), 0, true
	case rest == "$":
		if s < len(m.Subject) {
			s = -1
		}
		return s, 0, true
	case strings.HasPrefix(rest, "%b"):
		return m.balanced(s, rest[2:]), p + 4, false
	case strings.HasPrefix(rest, "%f"):
		s, p = m.frontier(s, p+2)
		return s, p, false
	case len(rest) > 1 && rest[0] == '%' && '0' <= rest[1] && rest[1] <= '9':
		return m.again(s, int(rest[1]-'0')), p + 2, false
	}
	return m.repeated(s, p)
}

func (m *Matcher) repeated(s, p int) (subject, pattern int, done bool) {
	end := m.classEnd(p)
	class, suffix := m.Pattern[p:end], m.Pattern[end:min(end+1, len(m.Pattern))]
	if !m.accepts(class, s) {
		if suffix == "*" || suffix == "?" || suffix == "-" {
			return s, end + 1, false
		}
		return -1, 0, true
	}
	switch suffix {
	case "?":
		if matched := m.match(s+1, end+1); matched >= 0 {
			return matched, 0, true
		}
		return s, end + 1, false
	case "+":
		return m.longest(class, s+1, end+1), 0, true
	case "*":
		return m.longest(class, s, end+1), 0, true
	case "-":
		return m.shortest(class, s, end+1), 0, true
	}
	return s + 1, end, false
}

func (m *Matcher) longest(class string, s, p int) int {
	end := s
	for m.accepts(class, end) {
		end++
	}
	for ; end >= s; end-- {
		if matched := m.match(end, p); matched >= 0 {
			return matched
		}
	}
	return -1
}

func (m *Matcher) shortest(class string, s, p int) int {
	for ; ; s++ {
		if matched := m.match(s, p); matched >= 0 || !m.accepts(class, s) {
			return matched
		}
	}
}

func (m *Matcher) open(c Capture, p int) int {
	count := len(m.captures)
	if count == maxCaptures {
		m.Host.Errorf("too many captures")
	}
	m.captures = append(m.captures, c)
	matched := m.match(c.Start, p)
	if matched < 0 {
		m.captures = m.captures[:count]
	}
	return matched
}

func (m *Matcher) close(s, p int) int {
	i := len(m.captures) - 1
	for i >= 0 && m.captures[i].End != unfinished {
		i--
	}
	if i < 0 {
		m.Host.Errorf("invalid pattern capture")
	}
	m.captures[i].End = s
	matched := m.match(s, p)
	if matched < 0 {
		m.captures[i].End = unfinished
	}
	return matched
}

// again matches the text of an earlier capture.
func (m *Matcher) again(s, n int) int {
	if n < 1 || n > len(m.captures) || m.captures[n-1].End == unfinished {
		m.Host.Errorf("invalid capture index %%%d", n)
	}
	c := m.captures[n-1]
	m.Host.Spend((c.End - c.Start) / 64)
	if c.Position || !strings.HasPrefix(m.Subject[s:], m.Subject[c.Start:c.End]) {
		return -1
	}
	return s + c.End - c.Start
}

func (m *Matcher) balanced(s int, pair string) int {
	if len(pair) < 2 {
		m.Host.Errorf("malformed pattern (missing arguments to '%%b')")
	}
	if !strings.HasPrefix(m.Subject[s:], pair[:1]) {
		return -1
	}
	for open, i := 1, s+1; i < len(m.Subject); i++ {
		m.Host.Spend(1)
		switch m.Subject[i] {
		case pair[1]:
			open--
			if open == 0 {
				return i + 1
			}
		case pair[0]:
			open++
		}
	}
	return -1
}

func (m *Matcher) frontier(s, p int) (subject, pattern int) {
	if !strings.HasPrefix(m.Pattern[p:], "[") {
		m.Host.Errorf("missing '[' after '%%f' in pattern")
	}
	end := m.classEnd(p)
	var before, after byte
	if s > 0 {
		before = m.Subject[s-1]
	}
	if s < len(m.Subject) {
		after = m.Subject[s]
	}
	if set := m.Pattern[p:end]; inSet(set, before) || !inSet(set, after) {
		return -1, end
	}
	return s, end
}
