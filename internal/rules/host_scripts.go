package rules

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

var blockExample = operatorExample.with("variant: claude}", "variant: agent-block}\n    meta:\n      ctx: {block: planner}")

var invalidBlockName = &Rule{
	Name: "invalid-block-name", Category: Correctness,
	Needs:   engineHas(blueprint.FeatureAgentBlock),
	Summary: "An `agent-block` runner is to run a block whose name it refuses.",
	Why: "An operator agent whose runner has the variant `agent-block` runs the block of its own name or, from engine 0.30, " +
		"the one in `meta.ctx.block`. The step fails if that name is empty, starts with `.`, or holds `/`, `\\` or `..`.",
	Examples: func() (bad, good Example) {
		return blockExample.with("block: planner", "block: blocks/planner"), blockExample
	},
	Check: func(p *Pass) {
		for _, a := range p.Blueprint.Agents {
			runner := p.bindingOf(a).runner
			if a.Kind != blueprint.AgentOperator || runner == nil || runner.Backend != blueprint.BackendWSOperator ||
				!runner.Variant.Is("agent-block") || a.Name == nil || metaUnknown(a, "ctx") {
				continue
			}
			name, help := p.blockOf(a)
			if name == nil {
				continue
			}
			if fault := faultOfBlockName(name.Text); fault != "" {
				p.Report(name, "%s cannot name a block, since it %s, so the step fails", syntax.Quote(name.Text), fault).
					Relate(runner.Variant.Src, "this runs the block").Helped("%s", help).About(a)
			}
		}
	},
}

// blockOf returns the string that names an agent's block, or nil if shared context may name it.
func (p *Pass) blockOf(a *blueprint.Agent) (name *syntax.Node, help string) {
	if !p.Engine.Has(blueprint.FeatureNamedBlock) {
		return a.Name.Src, "rename the agent after its block"
	}
	switch {
	case a.Meta != nil && a.Meta.Ctx.Get("block").Is(syntax.String):
		return a.Meta.Ctx.Get("block"), "write the block's name alone, and not a path"
	case a.Meta != nil && a.Meta.MetaRef != nil, p.Blueprint.DefaultAgentCtx.Get("block") != nil:
		return nil, ""
	}
	return a.Name.Src, "rename the agent after its block, or name the block in `meta.ctx.block`"
}

func faultOfBlockName(name string) string {
	switch {
	case name == "":
		return "is empty"
	case name[0] == '.':
		return "starts with `.`"
	}
	for _, part := range []string{"/", `\`, ".."} {
		if strings.Contains(name, part) {
			return "holds `" + part + "`"
		}
	}
	return ""
}

func scriptExample(file string) Example {
	e := plannerExample("\nagents:\n  - name: planner\n    kind: agent_block\n    spec: {script_path: " + file + "}")
	e.Files = map[string]string{"plan.lua": "bus.emit(\"worker_result\", { ok = true, response = _PROMPT })\n"}
	return e
}

var missingScript = &Rule{
	Name: "missing-script", Category: Suspicious, Standing: Pedantic,
	Needs:   func(f *Facts) bool { return f.Files != nil },
	Summary: "An `agent_block` agent's `spec.script_path` names no file here.",
	Why: "The engine opens the script only when the step runs, and from its own working folder. bpc looks from the Blueprint's " +
		"folder, each folder of the project above it, the include folders and `spec.project_root`. The rule is pedantic because " +
		"the script may exist only where the engine runs. Nothing is said of a path outside the project.",
	Examples: func() (bad, good Example) {
		return scriptExample("planner.lua"), scriptExample("plan.lua")
	},
	Check: func(p *Pass) {
		var missing memo[[2]string, bool]
		for _, a := range p.Blueprint.Agents {
			script, root := a.Spec.Get("script_path"), ""
			if a.Kind != blueprint.AgentBlock || !script.Is(syntax.String) {
				continue
			}
			if n := a.Spec.Get("project_root"); n.Is(syntax.String) {
				root = n.Text
			}
			if missing.get([2]string{script.Text, root}, func() bool { return p.scriptIsMissing(script.Text, root) }) {
				p.Report(script, "there is no file %s in this project", syntax.Quote(script.Text)).About(a).
					Helped("correct the path; if only the engine's machine has the script, allow this rule for the agent")
			}
		}
	},
}

// scriptIsMissing reports whether the file is in none of the places that may be looked at, and there is such a place.
func (p *Pass) scriptIsMissing(script, root string) (missing bool) {
	places := []string{script}
	if !filepath.IsAbs(script) {
		places = nil
		for _, folder := range p.scriptFolders() {
			places = append(places, filepath.Join(folder, script), filepath.Join(folder, root, script))
		}
		if filepath.IsAbs(root) {
			places = []string{filepath.Join(root, script)}
		}
	}
	for _, place := range slices.Compact(places) {
		switch _, err := p.Files.ReadFile(place, 0); {
		case errors.Is(err, fs.ErrNotExist), errors.Is(err, source.ErrFolder):
			missing = true
		case !errors.Is(err, source.ErrOutside):
			return false
		}
	}
	return missing
}

// scriptFolders are those that the engine may be run in.
func (p *Pass) scriptFolders() []string {
	folders := slices.Clone(p.Includes)
	folder, err := p.Files.RealPath(filepath.Dir(p.File.Name))
	for above := ""; err == nil && folder != above; above, folder = folder, filepath.Dir(folder) {
		folders = append(folders, folder)
	}
	return folders
}
