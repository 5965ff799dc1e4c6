package rules

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/link"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// The checks in this file are the parts of ignored-setting that look into free-form values.

// checkMergeKeys finds `<<` where any key is taken. Elsewhere it is an error already.
func (p *Pass) checkMergeKeys() {
	inFrontMatter := func(ref link.Reference) bool { return ref.FromFile.Get("profile").Get("extras").Is(syntax.Object) }
	format, _ := syntax.FormatOfName(p.File.Name)
	if (format != syntax.YAML || !strings.Contains(p.File.Text, "<<")) && !slices.ContainsFunc(p.References, inFrontMatter) {
		return
	}
	refused := map[string]bool{}
	for _, d := range p.Problems {
		refused[d.Pointer] = true
	}
	perAgent := p.Blueprint.Hints.Src.Get("per_agent")
	syntax.Walk(p.Blueprint.Src, func(n *syntax.Node) bool {
		if n.Key != "<<" || syntax.KeyFormatOf(n) != syntax.YAML || n.KeySpan.Text() != "<<" || n.Parent() == perAgent {
			return true
		}
		if sources := mergedObjects(n); sources != nil && !refused[n.Pointer()] {
			f := p.ReportKey(n, "the engine does not merge `<<`: it is an ordinary key here, so what it holds is not used").
				Helped("write the keys out; an alias can still stand for the whole value of each")
			if edits, ok := edit.Replace(n.Parent(), merged(n, sources)); ok {
				f.Guess("write the keys out", edits...)
			}
		}
		return true
	})
}

// mergedObjects returns what other YAML readers would merge for the member, or nil if they would refuse it.
func mergedObjects(merge *syntax.Node) []*syntax.Node {
	if merge.Kind == syntax.Object {
		return []*syntax.Node{merge}
	}
	if slices.ContainsFunc(merge.Children, func(n *syntax.Node) bool { return n.Kind != syntax.Object }) {
		return nil
	}
	return merge.Children
}

// merged drafts the object that holds merge as those readers see it: its own keys win, and then the earlier source.
func merged(merge *syntax.Node, sources []*syntax.Node) edit.Draft {
	object, seen := edit.Object(""), map[string]bool{}
	for _, source := range append([]*syntax.Node{merge.Parent()}, sources...) {
		for _, member := range source.Children {
			if member != merge && !seen[member.Key] {
				seen[member.Key], object.Items = true, append(object.Items, edit.From(member.Key, member))
			}
		}
	}
	return object
}

const (
	submitFormatKey = "submit_format"
	fileSubmitKey   = "allow_file_submit"
)

var submitKeys = []string{submitFormatKey, fileSubmitKey}

// checkSubmitSettings looks at each block of context that reaches an agent.
func (p *Pass) checkSubmitSettings() {
	b := p.Blueprint
	p.checkSubmitContext(b.DefaultAgentCtx, nil)
	for _, meta := range b.Metas {
		p.checkSubmitContext(meta.Ctx, nil)
	}
	for _, d := range p.dispatches {
		p.checkSubmitContext(d.LiteralInput().Get(blueprint.StepMetaKey).Get("inline"), d.Agent)
	}
	for _, a := range b.Agents {
		var own *syntax.Node
		if a.Meta != nil {
			own = a.Meta.Ctx
		}
		p.checkSubmitContext(own, a)
		if a.Kind != blueprint.AgentOperator {
			continue
		}
		for _, key := range submitKeys {
			misplaced := a.Spec.Get(key)
			if misplaced == nil && a.Profile != nil {
				misplaced = a.Profile.Extras.Get(key)
			}
			if misplaced != nil && own.Get(key) == nil {
				p.ReportKey(misplaced, "the engine does not look for `%s` here", key).
					Helped("move it to the agent's `meta.ctx`, in the Blueprint").About(a)
			}
		}
	}
}

func (p *Pass) checkSubmitContext(ctx *syntax.Node, a *blueprint.Agent) {
	if !ctx.Is(syntax.Object) {
		return
	}
	formats := []string{string(blueprint.SubmitJSON), string(blueprint.SubmitText)}
	for _, n := range ctx.Children {
		switch {
		case n.Kind == syntax.Null || n.Kind == syntax.Invalid: // null takes back a shared setting
		case n.Key == submitFormatKey && (n.Kind != syntax.String || !slices.Contains(formats, n.Text)):
			p.Report(n, "the engine ignores this `submit_format`: it knows only %s", syntax.QuoteList(formats, "and")).About(a).
				Helped("write one of them, or remove the key").suggestAmong(n, formats...)
		case n.Key == fileSubmitKey && n.Kind != syntax.Bool:
			f := p.Report(n, "the engine ignores this `allow_file_submit`, which is %s: only the boolean `true` allows it", n.Kind).
				About(a).
				Helped("write `true` or `false`, with no quotes")
			if slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(n.Text)) {
				if edits, ok := edit.Replace(n, edit.Draft{Kind: syntax.Bool, Text: "true"}); ok {
					f.Guess("change to `true`", edits...)
				}
			}
		default:
			for _, key := range submitKeys {
				if near.Typo(n.Key, key) && ctx.Get(key) == nil {
					p.ReportKey(n, "the engine does not read %s", syntax.Quote(n.Key)).suggestKey(n, key).About(a)
				}
			}
		}
	}
}

// checkMCPServers finds the tools of an `agent_block` agent whose server is never started.
func (p *Pass) checkMCPServers() {
	var wanted memo[*blueprint.String, []*blueprint.String]
	for _, a := range p.Blueprint.Agents {
		// Beside a script, such a tool is an error.
		if a.Kind != blueprint.AgentBlock || p.specShapeOf(a) == nil || a.Spec.Get("script_path").Is(syntax.String) {
			continue
		}
		b := p.bindingOf(a)
		tools := grantedTools(a, b)
		if b.unknown || len(tools) == 0 {
			continue
		}
		names, declared := serverNames(a.Spec.Get("mcp_servers"))
		left := mostRelated
		for _, tool := range wanted.get(tools[0], func() []*blueprint.String { return firstOfEachServer(tools) }) {
			server, _ := serverOf(tool.Text)
			if declared[server] {
				continue
			}
			from := len("mcp__")
			f := p.ReportWithin(tool.Src, from, from+len(server), "%s has no MCP server %s, so it does not get this tool",
				agentCalled(a), syntax.Quote(server)).
				Helped("add a server of that `name` to the agent's `spec.mcp_servers`").About(a)
			if meant, ok := near.Suggest(server, names); ok {
				f.suggestWithin(tool.Src, from, from+len(server), meant)
			}
			left--
			if left == 0 {
				break
			}
		}
	}
}

func serverNames(servers *syntax.Node) (names []string, declared map[string]bool) {
	if !servers.Is(syntax.Array) {
		return nil, nil
	}
	declared = map[string]bool{}
	for _, server := range servers.Children {
		if name := server.Get("name"); name.Is(syntax.String) {
			names, declared[name.Text] = append(names, name.Text), true
		}
	}
	return names, declared
}

// serverOf returns the S of a tool named mcp__S__x.
func serverOf(tool string) (server string, ok bool) {
	rest, isMCP := strings.CutPrefix(tool, "mcp__")
	server, _, hasName := strings.Cut(rest, "__")
	return server, isMCP && hasName
}

func firstOfEachServer(tools []*blueprint.String) []*blueprint.String {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(tools), func(tool *blueprint.String) bool {
		server, ok := serverOf(tool.Text)
		skip := !ok || seen[server]
		seen[server] = seen[server] || ok
		return skip
	})
}

var (
	frontMatterKeys = []string{"description", "model", "effort", "tools", "worker_binding", "lints"}
	// foreignKeys are near one of those, and mean something else in agent files or in English.
	foreignKeys = []string{"mode", "modes", "modal", "links", "lines", "lists", "limits"}
)

// checkFrontMatterKeys finds the misspelt keys of agent files, which are stored in `profile.extras` and never read.
func (p *Pass) checkFrontMatterKeys() {
	if len(p.References) == 0 {
		return
	}
	files := map[*syntax.Node]*syntax.Node{}
	for _, ref := range p.References {
		files[ref.Value] = ref.FromFile
	}
	for _, a := range p.Blueprint.Agents {
		file := files[a.Src]
		extras := file.Get("profile").Get("extras")
		if !extras.Is(syntax.Object) {
			continue
		}
		for _, member := range extras.Children {
			meant := meantInFrontMatter(member.Key)
			// An operator with no runner has an error that points at this key.
			if meant == "" || meant == "worker_binding" && a.Kind == blueprint.AgentOperator && p.bindingOf(a).backend() == "" {
				continue
			}
			if !isSet(file.Get(meant)) && !isSet(file.Get("profile").Get(meant)) && extras.Get(meant) == nil {
				p.ReportKey(member, "nothing reads %s in an agent file's front matter", syntax.Quote(member.Key)).
					suggestKey(member, meant).About(a)
			}
		}
	}
}

// meantInFrontMatter returns the key that is read and that key is a slip for, or "".
func meantInFrontMatter(key string) string {
	if key == "tool" {
		return "tools"
	}
	i := slices.IndexFunc(frontMatterKeys, func(read string) bool { return near.Typo(key, read) })
	if i >= 0 && !slices.Contains(foreignKeys, key) {
		return frontMatterKeys[i]
	}
	return ""
}

func isSet(n *syntax.Node) bool {
	return n != nil && n.Kind != syntax.Null && (n.Kind != syntax.Array || len(n.Children) > 0)
}
