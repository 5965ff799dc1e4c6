package rules

import (
	"strings"

	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

func placedAt(template string) Example {
	return plannerExample(plainPlanner + "\nprojection_placement:\n  dir_template: " + template)
}

var invalidProjectionPlacement = &Rule{
	Name: "invalid-projection-placement", Category: Correctness, Standing: Refused,
	Summary: "`projection_placement` names no root, or a folder that is not the task's own below it.",
	Why: "Each step's output is written to `<root>/<dir_template>/<name>.md`. `root` must be `work_dir` or `project_root`. " +
		"`dir_template` must hold `{task_id}`, so that tasks do not overwrite each other's files, and must stay below the " +
		"root: no leading `/` and no `..` segment.",
	Examples: func() (bad, good Example) {
		return placedAt("out/ctx"), placedAt("out/{task_id}/ctx")
	},
	Check: func(p *Pass) {
		for _, e := range p.PlacementErrors {
			if e.Kind == placement.InvalidRoot {
				root := p.Blueprint.ProjectionPlacement.Root.Src
				p.Report(root, "`root` is %s, which is neither `work_dir` nor `project_root`", syntax.Quote(e.Text)).
					Helped("write `work_dir` or `project_root`; the launch says which folders those are").
					suggestAmong(root, "work_dir", "project_root")
			} else {
				p.reportDirTemplate(e.Kind, p.Blueprint.ProjectionPlacement.DirTemplate.Src)
			}
		}
	},
}

func (p *Pass) reportDirTemplate(kind placement.ErrorKind, n *syntax.Node) {
	switch kind {
	case placement.EmptyDirTemplate:
		p.Report(n, "`dir_template` is empty").
			Helped("write a folder with `{task_id}` in it, or leave the key out for `%s`", placement.DefaultDirTemplate)
	case placement.MissingTaskIdPlaceholder:
		f := p.Report(n, "`dir_template` has no `{task_id}`, so all tasks would share one folder").
			Helped("add it, as in %s", syntax.Quote(strings.TrimRight(n.Text, "/")+"/{task_id}"))
		for h := range braced(n.Text) {
			if _, ok := near.Suggest(h.name, []string{"task_id"}); ok {
				f.Span = syntax.Within(n, h.from, h.to)
				f.Helped("did you mean `{task_id}`?").guessText(n, n.Text[:h.from]+"{task_id}"+n.Text[h.to:])
				break
			}
		}
	case placement.AbsolutePath:
		p.ReportWithin(n, 0, 1, "`dir_template` starts with `/`, but it must lie below the root").
			Helped("remove the `/`; the launch's `work_dir` or `project_root` comes before the template").
			guessText(n, strings.TrimLeft(n.Text, "/"))
	default:
		at := strings.Index("/"+n.Text+"/", "/../")
		p.ReportWithin(n, at, at+2, "`dir_template` has a `..` segment, but it must lie below the root").
			Helped("remove the `..`, and choose the outer folder with `root` or in the launch")
	}
}
