package ide

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

// declareAgent offers to declare the agent that a step or an audit names: from its Markdown file, if it has one.
func (v *View) declareAgent(d *diag.Diagnostic) *Action {
	if d.Rule != "unresolved-agent-ref" && d.Rule != "unresolved-audit-agent" {
		return nil
	}
	missing := syntax.Find(v.result.Value, d.Pointer)
	if !missing.Is(syntax.String) {
		return nil
	}
	title, first := "declare the agent "+syntax.Quote(missing.Text), edit.Str("name", missing.Text)
	if file, found := v.agentFile(missing.Text); found {
		title, first = title+" from "+syntax.Quote(file), edit.Str("$agent_md", file)
	}
	agent := edit.Object("", append([]edit.Draft{first}, v.newAgent(missing.Text)...)...)
	edits, ok := edit.Append(v.result.Value, []string{symbols.Agent.ListKey()}, agent)
	if !ok {
		return nil
	}
	return &Action{Title: title, Edits: edits}
}

// newAgent drafts what runs an agent, in a way that the engine accepts: the Blueprint's
// first operator if there is a runner for it, else a function of the host.
func (v *View) newAgent(name string) []edit.Draft {
	b := v.result.Blueprint
	runner := slices.IndexFunc(b.Runners, func(r *blueprint.NamedRunner) bool {
		return r.Name != nil && r.Runner != nil &&
			(r.Runner.Backend == blueprint.BackendWSOperator || r.Runner.Backend == blueprint.BackendWSClaudeCode)
	})
	if runner < 0 || len(b.Operators) == 0 || b.Operators[0].Name == nil {
		return []edit.Draft{edit.Str("kind", "rust_fn"), edit.Object("spec", edit.Str("fn_id", name)).Inlined()}
	}
	members := []edit.Draft{edit.Str("kind", "operator"), edit.Object("spec", edit.Str("operator_ref", b.Operators[0].Name.Text)).Inlined()}
	if name := b.Runners[runner].Name.Text; !b.DefaultRunner.Is(name) {
		members = append(members, edit.Str("runner_ref", name))
	}
	return members
}

// mostAgentFiles is how many Markdown files are read in search of one agent.
const mostAgentFiles = 200

// agentFile looks for the Markdown file that declares an agent, beside the Blueprint's other
// agent files and in the usual folders. It returns the path that `$agent_md` knows it by.
func (v *View) agentFile(name string) (file string, found bool) {
	if v.host.List == nil || v.host.Read == nil {
		return "", false
	}
	var folders []string
	for _, ref := range v.result.References {
		if written := unquoted(ref.Path).Text(); strings.HasSuffix(filepath.ToSlash(ref.File.Name), written) {
			folders = append(folders, path.Dir(written))
		}
	}
	type candidate struct{ root, file string }
	var named, others []candidate
	for _, folder := range firstOfEach(append(folders, "agents", ".", ".claude/agents"), path.Clean) {
		for _, root := range v.referenceRoots() {
			for _, entry := range v.host.List(filepath.Join(root, filepath.FromSlash(folder))) {
				if c := (candidate{root, path.Join(folder, entry)}); project.IsMarkdown(entry) && strings.HasPrefix(entry, name+".") {
					named = append(named, c)
				} else if project.IsMarkdown(entry) {
					others = append(others, c)
				}
			}
		}
	}
	// Of two files with one path, the engine finds only that in the first root.
	all := firstOfEach(append(named, others...), func(c candidate) string { return c.file })
	for _, c := range all[:min(len(all), mostAgentFiles)] {
		if f := v.host.Read(filepath.Join(c.root, filepath.FromSlash(c.file))); f != nil {
			if head := v.frontMatter(f, strings.IndexByte(f.Text, '\n')+1); head != nil && textAt(yaml.Parse(head).Root, "name") == name {
				return c.file, true
			}
		}
	}
	return "", false
}
