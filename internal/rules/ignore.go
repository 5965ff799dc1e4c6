package rules

import "github.com/bpc/bpc/blueprint"

// Hides reports whether f may keep other rules from finding what a comment is there for.
func (f *Finding) Hides() bool {
	switch Named(f.Rule) {
	case unresolvedAgentRef, unresolvedAuditAgent, boundAgentResolution, verdictChannelMismatch, verdictValueNotInContract, dslNilHole, dslUnknownKey:
		return true
	}
	return false
}

// Sought reports whether a run on these facts would have found r's mistake. Some rules need an option.
func (f *Facts) Sought(r *Rule) bool {
	switch r {
	case unusedIgnore:
		return false
	case flowNodeRenamed:
		return f.Engine.Has(blueprint.FeatureLet)
	case ctxRootOutput:
		return f.Engine.Has(blueprint.FeatureCtxRoot)
	case missingInput:
		return f.LaunchKnown
	case projectionRootSeedMissing:
		return f.WorkDir != nil || f.ProjectRoot != nil
	}
	return r.Standing != OptIn && r.Standing != OptInInfo
}

// The driver raises this one, since it must see every other finding first.
var unusedIgnore = &Rule{
	Name: "unused-ignore", Category: Style,
	Summary: "A `bpc:ignore` comment silences nothing.",
	Why: "`# bpc:ignore RULE, RULE` in YAML or front matter, and `-- bpc:ignore RULE` in Lua, silence those rules on the line " +
		"that the comment ends or, if it stands alone, on the next. A reason may follow the names. A comment that has outlived " +
		"its finding would hide the next mistake there, so remove it. No comment silences what the engine refuses. Comments in " +
		"agent files and Lua modules may serve other Blueprints, so only their rule names are checked.",
	Bad:  plannerExample(plainPlanner).with("ref: planner", "ref: planner # bpc:ignore step-naming-ambiguous"),
	Good: plannerExample(plainPlanner),
}
