package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// describePath tells of all the reads and writes that one piece of text stands for.
func (v *View) describePath(p *page, accesses []symbols.Access) {
	p.heading("path", accesses[0].Path.String())
	reads := slices.DeleteFunc(slices.Clone(accesses), func(a symbols.Access) bool { return a.Writes })
	// A gate, say, reads the path that the author wrote as a stage's `out`.
	if writes := slices.DeleteFunc(slices.Clone(accesses), func(a symbols.Access) bool { return !a.Writes }); len(writes) > 0 {
		v.describeWrites(p, writes)
		reads = slices.DeleteFunc(reads, isGenerated)
	}
	if len(reads) > 0 {
		v.describeReads(p, reads)
	}
}

// isGenerated reports whether an access is that of a node which a pipeline adds to the author's stages.
func isGenerated(a symbols.Access) bool {
	_, isStep := a.Node.(*blueprint.Step)
	return !isStep && stageOf(a.Node) == nil && syntax.MakerOf(a.Node.Source()) != nil
}

// isLaneItem reports whether an access is the read by which the one agent of a fanout stage gets its item.
func isLaneItem(a symbols.Access) bool {
	maker := syntax.MakerOf(a.Node.Source())
	return !a.Writes && maker.Is(syntax.OptionLane) && maker.Lane == ""
}

// A reading is what some reads of one path find, taken together.
type reading struct {
	writers []blueprint.Node
	// fromLaunch is set if a launch could give the value, and isInput if `bpc inputs` counts on that.
	fromLaunch, isInput bool
	// presences are those that any of the reads has.
	presences map[dataflow.Presence]bool
	// found are the facts of the reads that may find a value.
	found []dataflow.Fact
	// faults are the reads at which some run fails, and misses is set if one fails for finding nothing.
	faults    []symbols.Access
	misses    bool
	unreached bool
}

func (v *View) read(reads []symbols.Access) reading {
	flow := v.result.Flow
	reached := slices.DeleteFunc(slices.Clone(reads), func(a symbols.Access) bool { return !flow.At(a.PathExpr).Reached() })
	inputs := inputReads(flow)
	r := reading{presences: map[dataflow.Presence]bool{}, unreached: len(reached) == 0}
	if r.unreached {
		reached = reads
	}
	for _, a := range reached {
		fact := flow.At(a.PathExpr).Lookup(a.Path)
		for _, fault := range flow.Faults {
			if fault.Expr == blueprint.Expr(a.PathExpr) {
				r.faults, r.misses = append(r.faults, a), r.misses || fault.Kind <= dataflow.Impossible
			}
		}
		r.writers, r.fromLaunch, r.presences[fact.Presence] = append(r.writers, fact.Writers...), r.fromLaunch || fact.FromLaunch, true
		r.isInput = r.isInput || inputs[a.PathExpr]
		if fact.Presence != dataflow.Unset {
			r.found = append(r.found, fact)
		}
	}
	return r
}

// inputReads returns the reads that `bpc inputs` lists.
func inputReads(flow *dataflow.Flow) map[*blueprint.PathExpr]bool {
	reads := map[*blueprint.PathExpr]bool{}
	for _, in := range flow.Inputs() {
		for _, reader := range in.Readers {
			reads[reader.Expr] = !in.Written
		}
	}
	return reads
}

func (v *View) describeReads(p *page, reads []symbols.Access) {
	r, path := v.read(reads), reads[0].Path
	var writers []string
	for _, n := range r.writers {
		writers = append(writers, nodeCalled(n)+" ("+p.where(targetSpan(n, path))+")")
	}
	if len(writers) > 0 {
		p.add("Written by %s.", sentenceOf(writers))
	}
	switch given := v.defaultAt(path); {
	case given != nil && r.isInput:
		p.add("Passed by the launch, or by default %s.", jsonOf(given))
	case given != nil && r.fromLaunch:
		p.add("By default %s.", jsonOf(given))
	case r.isInput && !r.misses && len(r.found) > 0:
		p.add("Passed by the launch.")
	}
	if len(r.found) > 0 {
		describeType(p, r.found)
	}
	p.add(r.presence())
	for _, a := range r.faults {
		for _, d := range v.result.Diagnostics {
			if encloses(a.At.Span, d.Span) {
				p.addOnce("**%s**: %s", d.Rule, prose(sentence(d)))
			}
		}
	}
	if r.unreached {
		p.add("No run gets here.")
	}
}

// presence says whether the path is set.
func (r *reading) presence() string {
	only := func(presence dataflow.Presence) bool { return len(r.presences) == 1 && r.presences[presence] }
	switch {
	case only(dataflow.Unset):
		return "**Never set** here."
	case r.misses && len(r.writers) == 0 && !r.presences[dataflow.Set] && !r.presences[dataflow.MaybeSet]:
		return "**Not set** here, unless the launch passes it."
	case r.presences[dataflow.Unset], r.presences[dataflow.MaybeSet], r.misses:
		return "**May be unset** here."
	case only(dataflow.Set):
		return "Always set here."
	case !r.fromLaunch:
		return "Set only if what was written has this key."
	case len(r.writers) > 0:
		return "Set only if it was written, or the launch passes it."
	}
	return "Set only if the launch passes it."
}

// sentence returns a diagnostic's message and its help.
func sentence(d diag.Diagnostic) string {
	return strings.TrimSuffix(strings.ReplaceAll(d.Message+"; "+d.Help, "`", ""), "; ")
}

func sentenceOf(items []string) prose {
	return prose(listed(firstOfEach(items, func(item string) string { return item }), flatten))
}

// describeType tells what the values of some facts can be, with what their schemas say of them.
func describeType(p *page, facts []dataflow.Fact) {
	var kinds []string
	var values codes
	anyKind, allKnown := false, true
	for _, fact := range facts {
		anyKind, allKnown = anyKind || len(fact.Kinds) == 0, allKnown && len(fact.Values) > 0
		kinds = append(kinds, kindsOf(fact)...)
		for _, value := range fact.Values {
			values = append(values, string(jsonOf(value)))
		}
	}
	if anyKind {
		kinds = []string{"any value"}
	}
	kinds, values = firstOfEach(kinds, strings.Clone), firstOfEach(values, strings.Clone)
	if !allKnown {
		p.addOnce("Type: %s.", prose(strings.Join(kinds, " or ")))
	} else {
		p.addOnce("Type: %s. Values: %s.", prose(strings.Join(kinds, " or ")), values)
	}
	for _, fact := range facts {
		p.addOnce("%s", prose(descriptionOfType(fact.Declared)))
	}
}

// kindsOf words the kinds of a fact. A schema may know more, such as what a list holds.
func kindsOf(fact dataflow.Fact) (kinds []string) {
	// A guard may have left fewer kinds than the schema allows.
	if t := fact.Declared; t != nil && fact.Values == nil && len(fact.Kinds) == 1 && t.Kinds == types.KindsOf(fact.Kinds[0]) {
		return []string{t.String()}
	}
	for _, kind := range fact.Kinds {
		kinds = append(kinds, kind.String())
	}
	return kinds
}

func (v *View) describeWrites(p *page, writes []symbols.Access) {
	var writers, readers []string
	own := map[blueprint.Node]bool{}
	for _, w := range writes {
		writers, own[w.Node] = append(writers, nodeCalled(w.Node)), true
	}
	p.add("Written here by %s.", sentenceOf(writers))
	for _, read := range v.places().Accesses {
		related := !read.Writes && read.Path.Overlaps(writes[0].Path)
		if related && slices.ContainsFunc(v.result.Flow.Writers(read.PathExpr), func(n blueprint.Node) bool { return own[n] }) {
			readers = append(readers, nodeCalled(read.Node)+" ("+p.where(textSpan(read.At))+")")
		}
	}
	if len(readers) > 0 {
		p.add("Read by %s.", sentenceOf(readers))
	}
}

// describeStage tells of the stages with an id, or of those that one text declares, and of the path that they write.
func (v *View) describeStage(p *page, at occurrence) {
	p.heading("stage", at.text)
	var writes []symbols.Access
	for _, a := range v.places().Accesses {
		stage := stageOf(a.Node)
		if !a.Writes || stage == nil || stage.ID != at.text || a.Lane == a.Node.Source() ||
			!slices.Contains(at.symbols, stageSymbol(stage.IDSpan)) {
			continue
		}
		writes = append(writes, a)
		if stage.Fixes != nil {
			p.addOnce("It runs before each retry of stage %s.", code(stage.Fixes.ID))
		} else if stage.Fixer != nil {
			p.addOnce("It is retried, max %d, each time after stage %s.", stage.Retries, code(stage.Fixer.ID))
		}
	}
	if reads := v.readsThrough(at.literal); !at.defines && len(reads) > 0 {
		v.describePath(p, reads)
		return
	}
	for len(writes) > 0 {
		path := writes[0].Path
		v.describePath(p, slices.DeleteFunc(slices.Clone(writes), func(a symbols.Access) bool { return !a.Path.Equal(path) }))
		writes = slices.DeleteFunc(writes, func(a symbols.Access) bool { return a.Path.Equal(path) })
	}
}

// readsThrough returns the reads of the author's own stages and lanes that the `B.from` with this id stands for.
func (v *View) readsThrough(id diag.Span) (reads []symbols.Access) {
	for _, a := range v.places().Accesses {
		if !a.Writes && !isGenerated(a) && id.File != nil && encloses(a.At.Span, id) && (reads == nil || a.Path.Equal(reads[0].Path)) {
			reads = append(reads, a)
		}
	}
	return reads
}
