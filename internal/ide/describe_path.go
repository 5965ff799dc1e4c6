package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
)

func (v *View) describePath(p *page, a *access) {
	p.heading("path", a.Path.String())
	if a.writes {
		v.describeWrite(p, a)
		return
	}
	fact := v.result.Flow.At(a.PathExpr).Lookup(a.Path)
	var writers []string
	for _, n := range fact.Writers {
		writers = append(writers, nodeCalled(n)+" ("+v.where(targetSpan(n, a.Path))+")")
	}
	if len(writers) > 0 {
		p.add("Written by %s.", prose(listed(slices.Compact(writers), flatten)))
	}
	if given := v.defaultAt(a.Path); given != nil && fact.FromLaunch {
		p.add("Passed by the launch, or by default %s.", jsonOf(given))
	} else if fact.FromLaunch {
		p.add("Passed by the launch.")
	}
	if fact.Presence != dataflow.Unset {
		describeType(p, fact)
	}
	switch {
	case fact.Presence == dataflow.Unknown && len(writers) > 0:
		p.add("Set only if what was written has this key.")
	case fact.Presence == dataflow.Unknown:
		p.add("Set only if the launch passes it.")
	case fact.Presence == dataflow.MaybeSet:
		p.add("**May be unset** here.")
	case fact.Presence == dataflow.Set:
		p.add("Always set here.")
	default:
		p.add("**Never set** here.")
	}
}

func describeType(p *page, fact dataflow.Fact) {
	kinds := []string{"any value"}
	if len(fact.Kinds) > 0 {
		kinds = kinds[:0]
		for _, kind := range fact.Kinds {
			kinds = append(kinds, kind.String())
		}
	}
	var values codes
	for _, value := range fact.Values {
		values = append(values, string(jsonOf(value)))
	}
	if len(values) == 0 {
		p.add("Type: %s.", strings.Join(kinds, " or "))
	} else {
		p.add("Type: %s. Values: %s.", strings.Join(kinds, " or "), values)
	}
}

func (v *View) describeWrite(p *page, a *access) {
	p.add("Written here by %s.", prose(nodeCalled(a.node)))
	var readers []string
	for _, read := range v.index().accesses {
		related := !read.writes && read.Path.Overlaps(a.Path)
		if related && slices.Contains(v.result.Flow.Writers(read.PathExpr), a.node) {
			readers = append(readers, nodeCalled(read.node)+" ("+v.where(read.span())+")")
		}
	}
	if len(readers) > 0 {
		p.add("Read by %s.", prose(listed(slices.Compact(readers), flatten)))
	}
}
