package rules

import (
	"maps"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/types"
)

var unusedInput = &Rule{
	Name: "unused-input", Category: Style,
	Summary: "The `launch_schema` declares a key that the flow never reads.",
	Why: "Callers pass it for nothing: either a step was meant to read it, or it is left over. A read of its parent, or of " +
		"anything under it, counts. `work_dir` and `project_root` are exempt, since the engine itself reads them.",
	Examples: func() (bad, good Example) {
		return declaredLaunch("type: object", "required: [issue]", "properties:", "  issue: {type: string}", "  dry_run: {type: boolean}"),
			declaredIssue
	},
	Check: func(p *Pass) {
		schema := p.Blueprint.LaunchSchema
		if !schema.Usable() || p.mayLackReads() {
			return
		}
		launch, reads := schema.Type(), readsOf(p.Blueprint.Flow)
		// A key may also be read through a copy, such as the ctx of a lane that won. Only the analysis knows, which costs more.
		if reads.misses(launch) {
			for _, in := range p.Flow.Inputs() {
				reads.add(in.Path)
			}
			p.reportUnread(types.Field{Type: launch}, blueprint.Path{}, reads)
		}
	},
}

// mayLackReads reports whether a mistake that reading found may have kept a read out of the model.
func (p *Pass) mayLackReads() bool {
	return p.readerRaised(dslLuaOperator, dslExprInLiteral) || slices.ContainsFunc(p.Problems, func(d diag.Diagnostic) bool {
		r := p.catalogue.named(d.Rule)
		return r != nil && r.Hides > HidesNothing
	})
}

// A readTree holds the paths that a flow reads, key by key.
type readTree struct {
	// whole is set if the path itself is read, and with it all under it.
	whole bool
	under map[string]*readTree
}

func readsOf(flow blueprint.Node) *readTree {
	root := &readTree{}
	blueprint.Walk(flow, func(n blueprint.Node) bool {
		blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
			if read, ok := e.(*blueprint.PathExpr); ok {
				root.add(read.Path)
			}
			return true
		})
		return true
	})
	return root
}

func (t *readTree) add(path blueprint.Path) {
	for _, key := range path.Keys {
		if t.under == nil {
			t.under = map[string]*readTree{}
		}
		if t.under[key] == nil {
			t.under[key] = &readTree{}
		}
		t = t.under[key]
	}
	t.whole = true
}

// misses reports whether the reads leave out a key that a type declares.
func (t *readTree) misses(declared *types.Type) bool {
	return !t.whole && slices.ContainsFunc(declared.Keys(), func(key string) bool {
		return t.under[key] == nil || t.under[key].misses(declared.Member(key).Type)
	})
}

// reportUnread reports the declared keys under parent, which is at path, that the reads do not reach.
func (p *Pass) reportUnread(parent types.Field, path blueprint.Path, reads *readTree) {
	if reads.whole {
		return
	}
	declared, top := parent.Type.Keys(), len(path.Keys) == 0
	meant := meantByStrays(parent.Type, declared, reads)
	for _, key := range declared {
		field := parent.Type.Member(key)
		switch {
		case reads.under[key] != nil:
			p.reportUnread(field, path.Child(key), reads.under[key])
		case meant[key], top && (key == "work_dir" || key == "project_root"):
		case field.Src.Key != key && misspeltInRequired(parent.Type, key, reads):
		case !top && !encloses(parent.Src, field.Src):
			// It is declared through a `$ref`, which other keys may share.
		default:
			report := p.ReportKey
			if field.Src.Key != key {
				report = p.Report // only `required` names it
			}
			report(field.Src, "the launch's %s is declared, but never read", shownPath(path.Child(key))).
				Helped("read it in the flow, or remove it from the `launch_schema`")
		}
	}
}

// meantByStrays returns the declared keys that an undeclared read is one slip away from. That slip has its own finding.
func meantByStrays(t *types.Type, declared []string, reads *readTree) map[string]bool {
	meant, index := map[string]bool{}, near.NewIndex(declared)
	for _, key := range slices.Sorted(maps.Keys(reads.under)) {
		if t.Member(key).Presence != types.Absent {
			continue
		}
		for _, name := range index.Typos(key) {
			meant[name] = true
		}
	}
	return meant
}

// misspeltInRequired reports whether a key that only `required` names is one slip away from an optional one that is read.
// The warning at that read tells of it.
func misspeltInRequired(t *types.Type, key string, reads *readTree) bool {
	const mostCompared = 64
	return len(reads.under) <= mostCompared && slices.ContainsFunc(slices.Collect(maps.Keys(reads.under)), func(name string) bool {
		return near.Typo(key, name) && t.Member(name).Presence == types.Optional
	})
}
