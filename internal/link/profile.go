package link

import (
	"cmp"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/zeebo/blake3"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

var knownKeys = []string{"name", "description", "model", "effort", "tools", "worker_binding", "lints"}

func profile(matter *syntax.Node, prompt diag.Span, opening diag.Span) *syntax.Node {
	// setting returns a member that is a string, or may be one; the engine drops any other.
	setting := func(key string) *syntax.Node {
		if n := matter.Get(key); n.Is(syntax.String) || n.Is(syntax.Invalid) {
			return n
		}
		if matter.Partial {
			return made(key, syntax.Invalid, "", opening)
		}
		return nil
	}
	orNull := func(key string) *syntax.Node { return cmp.Or(setting(key), made(key, syntax.Null, "", opening)) }

	text := verbatim(prompt)
	syntax.SetKey(text, "system_prompt", prompt.File.Span(prompt.Start, prompt.Start), syntax.Computed)
	description := orNull("description")
	if description.Text != strings.TrimSpace(description.Text) {
		description = excerpt(description, 0, len(description.Text))
	}
	digest := blake3.Sum256([]byte(text.Text))
	members := []*syntax.Node{
		text, orNull("model"), orNull("effort"), tools(matter, opening), description, extras(matter, opening),
		made("version_hash", syntax.String, hex.EncodeToString(digest[:]), opening),
	}
	if binding := setting("worker_binding"); binding != nil {
		members = append(members, binding)
	}
	n := made("profile", syntax.Object, "", opening)
	syntax.Adopt(n, members)
	return n
}

// excerpt returns some bytes of the string n, less the space around them, under n's key.
func excerpt(n *syntax.Node, from, to int) *syntax.Node {
	text := strings.TrimSpace(n.Text[from:to])
	if text == n.Text {
		return syntax.Clone(n)
	}
	from += strings.Index(n.Text[from:to], text)
	part := &syntax.Node{Kind: syntax.String, Text: text, Span: syntax.Within(n, from, from+len(text)), Key: n.Key, KeySpan: n.KeySpan}
	if part.Span.Text() == text && !syntax.Shared(n) {
		syntax.SetFormat(part, syntax.Text)
	}
	return part
}

// tools reads a list, or one string with commas.
func tools(matter *syntax.Node, opening diag.Span) *syntax.Node {
	list := made("tools", syntax.Array, "", opening)
	written := matter.Get("tools")
	if written == nil {
		list.Partial = matter.Partial
		return list
	}
	list.Span, list.KeySpan, list.Partial = written.Span, written.KeySpan, !syntax.Whole(written)
	var names []*syntax.Node
	add := func(n *syntax.Node, from, to int) {
		if n.Kind == syntax.String && strings.TrimSpace(n.Text[from:to]) != "" && len(names) <= syntax.MaxNodes {
			name := excerpt(n, from, to)
			syntax.SetKey(name, "", diag.Span{}, syntax.Computed)
			names = append(names, name)
		}
	}
	if written.Kind == syntax.Array {
		for _, item := range written.Children {
			add(item, 0, len(item.Text))
		}
	}
	from := 0
	for name := range strings.SplitSeq(written.Text, ",") {
		add(written, from, from+len(name))
		from += len(name) + 1
	}
	syntax.Adopt(list, names)
	return list
}

// extras holds the keys that the engine has no use for.
func extras(matter *syntax.Node, opening diag.Span) *syntax.Node {
	members := slices.DeleteFunc(slices.Clone(matter.Children), func(m *syntax.Node) bool { return slices.Contains(knownKeys, m.Key) })
	if len(members) == 0 && !matter.Partial {
		return made("extras", syntax.Null, "", opening)
	}
	n := made("extras", syntax.Object, "", opening)
	n.Partial = matter.Partial
	syntax.Adopt(n, members)
	return n
}
