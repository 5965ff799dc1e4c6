package link

import (
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// includeAgent makes the Agent of a `$agent_md`: the file's keys, then the siblings over them.
// It stands where the reference was written, and only what the file gave lies in the file.
func (l *linker) includeAgent(ref *Reference, depth int) {
	var members []*syntax.Node
	ref.FromFile = l.agentOf(ref, depth)
	if ref.FromFile != nil {
		for _, member := range ref.FromFile.Children {
			member = syntax.Clone(member)
			syntax.SetVia(member, ref.via())
			members = append(members, member)
		}
	} else {
		for _, key := range []string{"name", "profile", "lints"} {
			members = append(members, made(key, syntax.Invalid, "", ref.Name.Span))
		}
	}
	members = slices.Insert(members, 1, l.defaultKind(ref.Name.Span),
		made("spec", syntax.Null, "", ref.Name.Span), made("meta", syntax.Null, "", ref.Name.Span))

	var siblings []*syntax.Node
	declared := depth == 2 && ref.Written.Parent().Key == "agents"
	for _, sibling := range ref.Written.Children {
		if sibling == ref.Name {
			continue
		}
		siblings = append(siblings, sibling)
		// A slip such as `sepc` leaves `spec` out too, so that it is one mistake and not two.
		// Outside `agents` any key is legal, and so no slip.
		members = slices.DeleteFunc(members, func(member *syntax.Node) bool {
			_, slip := near.Suggest(sibling.Key, []string{member.Key})
			return slip && declared || member.Key == sibling.Key
		})
	}
	ref.Value = new(*ref.Written)
	syntax.Adopt(ref.Value, append(members, siblings...))
}

// agentOf returns the Agent that the file of ref gives, or nil.
func (l *linker) agentOf(ref *Reference, depth int) *syntax.Node {
	f := l.open(ref)
	if f == nil {
		return nil
	}
	if f.agent == nil {
		f.agent = readAgent(f.File)
		for _, d := range f.agent.problems {
			l.reportInFile(ref, d)
		}
		l.doc.Comments = append(l.doc.Comments, f.agent.comments...)
	}
	if !l.spend(ref.Name, max(len(f.Text), f.agent.text), f.agent.nodes) {
		return nil
	}
	if depth+f.agent.height > syntax.MaxDepth {
		l.reportTooDeep(ref)
		return nil
	}
	return f.agent.root
}

func (l *linker) reportTooDeep(ref *Reference) {
	d := syntax.TooDeep(syntax.Mark(ref.Name))
	d.Pointer = ref.Written.Pointer()
	l.report(d, "the file's front matter counts towards the depth: flatten it")
}

var agentKinds = []blueprint.AgentKind{
	blueprint.AgentLua, blueprint.AgentRustFn, blueprint.AgentBlock, blueprint.AgentSubprocess, blueprint.AgentOperator,
}

// defaultKind returns the `kind` of an agent that gives none. It is unknown
// where `default_agent_kind` is at fault, which the decoder reports.
func (l *linker) defaultKind(at diag.Span) *syntax.Node {
	if l.kind == nil {
		l.kind = new(declaredKind(l.written))
	}
	if *l.kind == "" {
		return made("kind", syntax.Invalid, "", at)
	}
	return made("kind", syntax.String, string(*l.kind), at)
}

func declaredKind(root *syntax.Node) blueprint.AgentKind {
	const key = "default_agent_kind"
	switch n := root.Get(key); {
	case n.Is(syntax.String) && slices.Contains(agentKinds, blueprint.AgentKind(n.Text)):
		return blueprint.AgentKind(n.Text)
	case n != nil || root.Partial || slices.ContainsFunc(root.Children, func(m *syntax.Node) bool { return near.Typo(m.Key, key) }):
		return ""
	}
	return blueprint.AgentOperator
}

// made returns a member that no one wrote, placed at what gave rise to it.
func made(key string, kind syntax.Kind, text string, at diag.Span) *syntax.Node {
	return &syntax.Node{Kind: kind, Text: text, Span: at, Key: key, KeySpan: at}
}
