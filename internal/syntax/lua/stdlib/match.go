package stdlib

import (
	"strings"

	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/pattern"
)

// matcher returns the matcher of a call's subject and pattern, and whether the pattern is anchored.
func matcher(a args) (*pattern.Matcher, bool) {
	a.Spend(8)
	subject := a.String(1)
	text, anchored := strings.CutPrefix(a.String(2), "^")
	return &pattern.Matcher{Host: a.Interp, Subject: subject, Pattern: text}, anchored
}

// capture returns a capture of the last match, counted from 0. With none, the whole match is the first.
func capture(in *interp.Interp, m *pattern.Matcher, i, start, end int) value {
	if i == m.Count() {
		return in.Substring(m.Subject[start:end])
	}
	c := m.Capture(i)
	if c.Position {
		return interp.Int(c.Start + 1)
	}
	return in.Substring(m.Subject[c.Start:c.End])
}

func appendCaptures(results []value, in *interp.Interp, m *pattern.Matcher, start, end int) []value {
	for i := range max(1, m.Count()) {
		results = append(results, capture(in, m, i, start, end))
	}
	return results
}

// search is string.find, which returns positions, and string.match.
func search(a args, positions bool) []value {
	m, anchored := matcher(a)
	from := offsetFrom(a.OptInt(3, 1), len(m.Subject))
	if text := a.String(2); positions && from <= len(m.Subject) {
		a.Spend(len(text) / 16)
		if a.Get(4).Truthy() || !strings.ContainsAny(text, "^$*+?.([%-") {
			return findPlain(a, m.Subject, text, from)
		}
	}
	for start := from; start <= len(m.Subject) && (start == from || !anchored); start++ {
		end := m.At(start)
		switch {
		case end < 0:
		case !positions:
			return appendCaptures(a.Return(), a.Interp, m, start, end)
		case m.Count() == 0:
			return a.Return(interp.Int(start+1), interp.Int(end))
		default:
			return appendCaptures(a.Return(interp.Int(start+1), interp.Int(end)), a.Interp, m, start, end)
		}
	}
	return a.Return(value{})
}

func findPlain(a args, subject, text string, from int) []value {
	at := strings.Index(subject[from:], text)
	if at < 0 {
		a.Spend((len(subject) - from) / 8)
		return a.Return(value{})
	}
	a.Spend(at / 8)
	return a.Return(interp.Int(from+at+1), interp.Int(from+at+len(text)))
}

func stringGmatch(a args) []value {
	m, _ := matcher(a)
	m.Pattern = a.String(2) // here a ^ stands for itself
	start, last, site := offsetFrom(a.OptInt(3, 1), len(m.Subject)), -1, a.Site()
	a.Allocate(1024)
	return a.Return(a.NewFunction("for iterator", func(a args) []value {
		for ; start <= len(m.Subject); start++ {
			if end := m.At(start); end >= 0 && end != last {
				results := appendCaptures(a.Return(), a.Interp, m, start, end)
				for i := range results {
					results[i].Site = site
				}
				start, last = end, end
				return results
			}
		}
		return nil
	}))
}

func stringGsub(a args) []value {
	m, anchored := matcher(a)
	most := a.OptInt(4, int64(len(m.Subject))+1)
	if with := a.Get(3); with.AsTable() == nil && !with.IsFunction() {
		if _, ok := a.Text(with); !ok {
			a.Expected(3, "string/function/table")
		}
	}
	out := a.NewBuffer()
	count, copied, last := int64(0), 0, -1
	for start := 0; count < most && start <= len(m.Subject); {
		if end := m.At(start); end >= 0 && end != last {
			out.Add(m.Subject[copied:start])
			replace(a, out, m, start, end)
			count, start, copied, last = count+1, end, end, end
		} else {
			start++
		}
		if anchored {
			break
		}
	}
	out.Add(m.Subject[copied:])
	return a.Return(out.Value(), interp.Int(count))
}

// replace adds what takes the place of one match.
func replace(a args, out *interp.Buffer, m *pattern.Matcher, start, end int) {
	var v value
	switch with := a.Get(3); {
	case with.IsFunction():
		v = a.Call1(with, appendCaptures(make([]value, 0, 4), a.Interp, m, start, end)...)
	case with.AsTable() != nil:
		v = a.Index(with, capture(a.Interp, m, 0, start, end))
	default:
		expand(a, out, m, start, end)
		return
	}
	text, ok := a.Text(v)
	if !v.Truthy() {
		text = m.Subject[start:end]
	} else if !ok {
		a.Errorf("invalid replacement value (a %s)", v.Type())
	}
	out.Add(text)
}

func expand(a args, out *interp.Buffer, m *pattern.Matcher, start, end int) {
	for template := a.String(3); ; template = template[1:] {
		var text string
		var escaped bool
		text, template, escaped = strings.Cut(template, "%")
		out.Add(text)
		switch {
		case !escaped:
			return
		case strings.HasPrefix(template, "%"):
			out.Add("%")
		case template == "" || template[0] < '0' || template[0] > '9':
			a.Errorf("invalid use of '%%' in replacement string")
		case template[0] == '0':
			out.Add(m.Subject[start:end])
		case int(template[0]-'0') > max(1, m.Count()):
			a.Errorf("invalid capture index %%%c", template[0])
		default:
			text, _ = a.Text(capture(a.Interp, m, int(template[0]-'1'), start, end))
			out.Add(text)
		}
	}
}
