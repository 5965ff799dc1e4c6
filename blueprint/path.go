package blueprint

import (
	"slices"
	"strings"
)

// A Path is a place in the ctx. The zero value is `$`, the whole of it.
type Path struct {
	Keys []string
	// Ctx is set when the root is spelt `ctx` and not `$`. A run treats them
	// alike, but the engine's compiler compares paths as printed.
	Ctx bool
}

// A PathError says why a path is malformed.
type PathError struct {
	// Start and End are the offsets of the offending bytes in the path.
	Start, End int
	Reason     string
	// IntoList is set if the path has an index or a wildcard, as if it could look inside a list.
	IntoList bool
}

func (e *PathError) Error() string { return e.Reason }

// ParsePath reads a path such as `$.plan.parts["notes.md"]`. Its error is a
// *PathError. It accepts the root `ctx`, which only engines with FeatureCtxRoot do.
func ParsePath(text string) (Path, error) {
	var p Path
	at := 1
	switch {
	case text == "ctx" || strings.HasPrefix(text, "ctx.") || strings.HasPrefix(text, "ctx["):
		p.Ctx, at = true, 3
	case !strings.HasPrefix(text, "$"):
		return Path{}, &PathError{Start: 0, End: len(text), Reason: "a path starts with `$`"}
	}
	for at < len(text) {
		if text[at] == '.' {
			at++
			if at == len(text) || text[at] == '.' {
				return Path{}, &PathError{Start: at - 1, End: min(at+1, len(text)), Reason: "a key must follow `.`"}
			}
		} else if text[at] != '[' {
			return Path{}, &PathError{Start: at, End: keyEnd(text, at), Reason: "`.` or `[` must come before this key"}
		}
		end := keyEnd(text, at)
		key := text[at:end]
		if key == "" {
			var err *PathError
			if key, end, err = bracketKey(text, at); err != nil {
				return Path{}, err
			}
		}
		p.Keys, at = append(p.Keys, key), end
	}
	return p, nil
}

func keyEnd(text string, at int) int {
	for at < len(text) && text[at] != '.' && text[at] != '[' {
		at++
	}
	return at
}

// bracketKey reads the `["key"]` at text[at].
func bracketKey(text string, at int) (key string, end int, err *PathError) {
	rest, quoted := strings.CutPrefix(text[at:], `["`)
	if !quoted {
		inside, _, _ := strings.Cut(text[at+1:], "]")
		reason := "a key in brackets goes in double quotes: `[\"key\"]`"
		intoList := inside != "" && strings.Trim(inside, "0123456789*:-") == ""
		if intoList {
			reason = "a path cannot look inside a list: there are no indices or wildcards"
		}
		return "", 0, &PathError{Start: at, End: min(at+len(inside)+2, len(text)), Reason: reason, IntoList: intoList}
	}
	key, after, closed := strings.Cut(rest, `"`)
	switch {
	case !closed:
		return "", 0, &PathError{Start: at, End: len(text), Reason: "this `[\"` is never closed by `\"]`"}
	case !strings.HasPrefix(after, "]"):
		return "", 0, &PathError{Start: at + len(key) + 2, End: at + len(key) + 3,
			Reason: "`]` must follow this quote, which ends the key: there are no escapes"}
	case key == "":
		return "", 0, &PathError{Start: at, End: at + 4, Reason: "a key cannot be empty"}
	}
	return key, at + len(key) + 4, nil
}

// String returns the normal form: dots, and brackets only for a key that holds `.`, `[` or `]`.
func (p Path) String() string {
	var out strings.Builder
	if p.Ctx {
		out.WriteString("ctx")
	} else {
		out.WriteByte('$')
	}
	for _, key := range p.Keys {
		if strings.ContainsAny(key, ".[]") {
			out.WriteString(`["` + key + `"]`)
		} else {
			out.WriteByte('.')
			out.WriteString(key)
		}
	}
	return out.String()
}

// Equal reports whether p and q are the same place at run time.
func (p Path) Equal(q Path) bool { return slices.Equal(p.Keys, q.Keys) }

// HasPrefix reports whether p is parent or lies under it.
func (p Path) HasPrefix(parent Path) bool {
	return len(p.Keys) >= len(parent.Keys) && slices.Equal(p.Keys[:len(parent.Keys)], parent.Keys)
}

// Overlaps reports whether either path is the other or lies under it, so that a write to one changes both.
func (p Path) Overlaps(q Path) bool { return p.HasPrefix(q) || q.HasPrefix(p) }

// Child returns the path of keys under p.
func (p Path) Child(keys ...string) Path {
	return Path{Keys: slices.Concat(p.Keys, keys), Ctx: p.Ctx}
}
