package link

import (
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

const (
	invalidAgent = "invalid-agent-md"
	fence        = "---"
)

// An agentFile is what an agent's Markdown gives.
type agentFile struct {
	// root holds `name`, `profile` and perhaps `lints`; it is nil if nothing could be read.
	root     *syntax.Node
	problems []diag.Diagnostic
	comments []diag.Span
	// What each use of root adds to a tree.
	nodes, text, height int
}

func readAgent(f *diag.File) *agentFile {
	a := new(agentFile)
	front, prompt, ok := a.split(f)
	if !ok {
		return a
	}
	doc := yaml.ParseRange(f, front.Start, front.End)
	a.comments = doc.Comments
	for _, d := range doc.Problems {
		if d.Rule == "syntax-error" {
			d.Rule, d.Message = invalidAgent, "the front matter is not valid YAML: "+d.Message
		}
		a.problems = append(a.problems, d)
	}
	matter := doc.Root
	switch {
	case doc.Garbled || matter.Kind == syntax.Invalid || matter.Kind == syntax.Array && syntax.Unclosed(matter):
		return a
	case matter.Kind != syntax.Object && matter.Kind != syntax.Null:
		a.refuse(syntax.Mark(matter), "the front matter is "+matter.Kind.String()+", not `key: value` lines",
			"start it with `name: …`, with a space after the colon")
		return a
	}
	opening := f.Span(0, len(fence))
	members := []*syntax.Node{a.name(matter, opening), profile(matter, prompt, opening)}
	if lints := matter.Get("lints"); lints != nil && lints.Kind != syntax.Null {
		members = append(members, lints)
	}
	a.root = made("", syntax.Object, "", opening)
	syntax.Adopt(a.root, members)
	a.measure(a.root, 0)
	return a
}

func (a *agentFile) refuse(at diag.Span, message, help string) {
	a.problems = append(a.problems, diag.Diagnostic{Rule: invalidAgent, Span: at, Message: message, Help: help})
}

// split finds the front matter and the prompt. As for the engine, only LF and CRLF end a line.
func (a *agentFile) split(f *diag.File) (front, prompt diag.Span, ok bool) {
	start := len(fence) + lineEnd(f.Text, len(fence))
	if !strings.HasPrefix(f.Text, fence) || start == len(fence) {
		line := f.Text[:strings.IndexAny(f.Text+"\n", "\r\n")]
		help := "start it with a line `---`, then `name: …` and the other settings, then another line `---`"
		if strings.HasPrefix(f.Text, fence+"\r") {
			help = "its lines end in a lone CR: save it with LF or CRLF"
		} else if strings.HasPrefix(strings.TrimSpace(f.Text), fence) {
			help = "the very first line must be `---`, with no blank line or space before it and nothing after it"
		}
		a.refuse(f.Span(0, len(line)), "the agent file does not start with front matter", help)
		return front, prompt, false
	}
	length := strings.Index(f.Text[start-1:], "\n"+fence)
	if length < 0 {
		a.refuse(f.Span(0, len(fence)), "the front matter is never closed",
			"put a line `---` between the settings and the prompt, with no space before it")
		return front, prompt, false
	}
	if limit := source.Limit(syntax.YAML); length > limit {
		a.refuse(f.Span(0, len(fence)), "the front matter is larger than bpc's limit for YAML",
			"see that a line `---` closes it before the prompt")
		a.problems[0].Rule = "limit-exceeded"
		return front, prompt, false
	}
	after := start + length + len(fence)
	return f.Span(start, start+length), f.Span(after+lineEnd(f.Text, after), len(f.Text)), true
}

// lineEnd returns the length of the line end at an offset, or 0.
func lineEnd(text string, at int) int {
	for _, end := range []string{"\n", "\r\n"} {
		if strings.HasPrefix(text[min(at, len(text)):], end) {
			return len(end)
		}
	}
	return 0
}

func (a *agentFile) name(matter *syntax.Node, opening diag.Span) *syntax.Node {
	switch name := matter.Get("name"); {
	case name.Is(syntax.String) || name.Is(syntax.Invalid):
		return name
	case syntax.Unclosed(name): // the syntax error is the mistake
	case name.Is(syntax.Null):
		a.refuse(name.KeySpan, "the agent's `name` has no value", "give the name that steps call this agent by")
	case name != nil:
		a.refuse(syntax.Mark(name), "the agent's `name` must be a string, but this is "+name.Kind.String(), "put it in quotes")
	case !matter.Partial:
		a.refuseNameless(matter, opening)
	}
	return made("name", syntax.Invalid, "", opening)
}

func (a *agentFile) refuseNameless(matter *syntax.Node, opening diag.Span) {
	const message = "the front matter has no `name`"
	for _, member := range matter.Children {
		if _, slip := near.Suggest(member.Key, []string{"name"}); slip {
			a.refuse(member.KeySpan, message, "did you mean `name`?")
			if e, ok := edit.Key(member, "name"); ok {
				a.problems[len(a.problems)-1].Fixes = []diag.Fix{{Title: "change to `name`", Edits: []diag.Edit{e}}}
			}
			return
		}
	}
	a.refuse(opening, message,
		"add a line `name: …` with the name that steps call this agent by; a `name` beside `$agent_md` is not enough")
}

func (a *agentFile) measure(n *syntax.Node, depth int) {
	a.nodes++
	a.text += len(n.Key) + len(n.Text)
	if n.Kind == syntax.Array || n.Kind == syntax.Object {
		a.height = max(a.height, depth+1)
	}
	for _, child := range n.Children {
		a.measure(child, depth+1)
	}
}
