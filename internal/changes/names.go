package changes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

func (c *comparison) placement() {
	was, now := c.old.Compiled.Placement, c.new.Compiled.Placement
	if was == now {
		return
	}
	folder := func(p placement.ProjectionPlacement) string {
		return "<" + p.RootPreference().String() + ">/" + p.DirTemplate()
	}
	// A template may be spelt with more slashes and lead to the same folder.
	if was.RootPreference() == now.RootPreference() && was.TargetDir("", "{task_id}") == now.TargetDir("", "{task_id}") {
		return
	}
	c.restate("projection_placement")
	c.tell(report.Change{
		Kind: fileMoved, Breaking: true, Span: syntax.Mark(cmp.Or(c.new.Settings.Get("projection_placement"), c.new.ID.Src)),
		Message: fmt.Sprintf("the outputs now go to %s, not %s", code(folder(now)), code(folder(was))),
	})
}

// ownerOf returns the agent whose step a name resolves to, and whether there is one.
func ownerOf(names *claims.StepNaming, name string) (agent string, ok bool) {
	for _, claim := range names.ClaimsOn(name) {
		if claim.Fate == claims.Stands {
			return claim.Ref, true
		}
	}
	return "", false
}

// names tells the step names that no longer lead to the same agent's step.
func (c *comparison) names() {
	seen := map[string]bool{}
	for _, entry := range c.old.Compiled.Names.Entries() {
		for _, claim := range entry.Claims {
			if claim.Fate != claims.Stands || seen[claim.Name] {
				continue
			}
			seen[claim.Name] = true
			if owner, resolves := ownerOf(c.new.Compiled.Names, claim.Name); !resolves || owner != c.successor(entry.Ref) {
				c.nameRemoved(entry, claim.Name, owner)
			}
		}
	}
}

// nameRemoved tells of a name of an entry that now has another owner, or none.
func (c *comparison) nameRemoved(entry *claims.Entry, name, owner string) {
	published := entry.Declared && entry.Canonical == name
	what := "step name"
	if published {
		what = "`projection_name`"
	}
	agent := c.successor(entry.Ref)
	change := report.Change{
		Kind: nameRemoved, Breaking: published, Subject: name, Span: c.placeInNew(c.old.steps[entry.Ref][0]),
		Message: fmt.Sprintf("the %s %s no longer leads to the output of %s", what, syntax.Quote(name), syntax.Quote(entry.Ref)),
	}
	if owner == "" && (c.new.steps[agent] == nil || name == entry.Ref) {
		change.Message = fmt.Sprintf("the %s %s is gone, so no output can be looked up by it", what, syntax.Quote(name))
	} else if owner != "" {
		change.Message += ", but to that of " + syntax.Quote(owner)
	} else if now := c.new.Compiled.Names.Entry(agent); now != nil && (published || agent != entry.Ref) {
		change.Message += ", which is now " + syntax.Quote(now.Canonical)
	}
	if declared := c.new.agents[agent]; published && declared != nil {
		change.Span = syntax.Mark(cmp.Or(declared.Get("meta").Get("projection_name"), declared))
		if owner == "" && c.new.steps[agent] != nil {
			c.restate("agents", agent, "meta", "projection_name")
		}
	}
	var causes []*edit
	if published && owner != "" {
		causes = slices.Concat(c.settingsUnder("agents", agent, "meta", "projection_name"),
			c.settingsUnder("agents", owner, "meta", "projection_name"))
	}
	c.tell(change, causes...)
}
