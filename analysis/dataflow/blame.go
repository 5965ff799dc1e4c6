package dataflow

import (
	"maps"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/types"
)

var kindOfCause = map[symexec.Cause]FaultKind{
	symexec.WrongType: WrongType, symexec.ZeroDivisor: ZeroDivisor, symexec.Overflow: Overflow, symexec.NotBoolean: NotBoolean,
	symexec.NotList: NotList, symexec.NoItems: NoItems, symexec.BlockedWrite: BlockedWrite, symexec.BadTarget: BadTarget,
}

// A blamer explains how one run comes to fail.
type blamer struct {
	*analysis
	*suspect
	fault *Fault
	// model is the run. If it is nil, any run of failing will do.
	model   *symbolic.Model
	failing cond
	// coarse is set once a value that was not worked out is found to be at fault.
	coarse bool
}

// explain fills in why a suspect fails. It reports whether that rests on a value that was not worked out.
func (a *analysis) explain(fault *Fault, s *suspect, model *symbolic.Model) (coarse bool) {
	a.Refuel(fuelPerQuestion)
	b := &blamer{analysis: a, suspect: s, fault: fault, model: model, failing: a.And(s.Path, s.when)}
	fault.Expr, fault.Node = s.Expr, s.Node
	for arm := s.Arm; arm != nil; arm = arm.Outer() {
		if n := arm.Decision.Node; n != s.Node {
			fault.Way = append(fault.Way, Turn{n, arm.IsTaken()})
		}
	}
	slices.Reverse(fault.Way)
	switch {
	case s.misspelt != nil:
		fault.Kind, fault.Near, fault.Writers = Misspelt, s.misspelt.Near, s.misspelt.Writers
	case s.doubt != noDoubt && (s.Cause == symexec.Read || s.Cause == symexec.BlockedWrite):
		fault.Kind = map[doubt]FaultKind{afterExists: FoundMissing, afterOtherUse: UsedOtherwise}[s.doubt]
	case s.Cause == symexec.Read:
		b.explainRead(s.Expr.(*blueprint.PathExpr))
	default:
		b.explainOperation()
	}
	return b.coarse
}

// fuelPerQuestion is what describing one value may cost.
const fuelPerQuestion = 1 << 16

func (b *blamer) holds(c cond) bool {
	if b.model != nil {
		return b.model.Holds(c)
	}
	return b.Meets(b.failing, c)
}

// culprit returns what v is in the run.
func (b *blamer) culprit(v *symbolic.Value) symbolic.Alternative {
	var found symbolic.Alternative
	if b.model != nil {
		found = b.model.Resolve(v)
		found.When = b.failing
	} else if all := b.Alternatives(v, b.failing); len(all) > 0 {
		found = all[0]
	}
	b.coarse = b.coarse || found.Symbol.IsCoarse()
	return found
}

func (b *blamer) explainOperation() {
	b.fault.Kind = kindOfCause[b.Cause]
	for _, v := range b.Operands {
		if v != nil {
			b.culprit(v)
			b.fault.Got = append(b.fault.Got, b.describe(b.Alternatives(v, b.failing)))
		}
	}
	if b.Cause == symexec.BlockedWrite {
		path, _ := symexec.Destination(b.Expr)
		b.fault.Got[0].Path = blueprint.Path{Keys: path.Keys[:b.Depth], Ctx: path.Ctx}
	}
}

// holder returns the value that lacks the next key of a path, and how many keys lead to it.
func (b *blamer) holder(path blueprint.Path) (symbolic.Alternative, int) {
	v, depth := b.Ctx, 0
	for ; depth+1 < len(path.Keys); depth++ {
		next := b.Member(v, path.Keys[depth])
		if missing := b.Has(next, symbolic.Missing); b.holds(missing) {
			b.failing = b.And(b.failing, missing)
			break
		}
		v = next
	}
	holder := b.culprit(v)
	// An object that writes have added to lacks the key because what they were added to does.
	for under := holder; under.Value != nil; {
		base, isBuilt := under.Base()
		if !isBuilt {
			if under.Value.May(symbolic.Object) {
				holder.Symbol, holder.By = under.Symbol, firstNode(holder.By, under.By)
			}
			break
		}
		under = b.culprit(base)
	}
	return holder, depth
}

func firstNode(n, otherwise blueprint.Node) blueprint.Node {
	if n != nil {
		return n
	}
	return otherwise
}

func (b *blamer) explainRead(e *blueprint.PathExpr) {
	fault, at := b.fault, b.places.at(e.Path.Keys)
	if b.source != nil {
		fault.Kind, fault.Writers, fault.Barrier = b.obstacles(b.source, 1, b.Node)
		b.explainSometimes()
		return
	}
	holder, depth := b.holder(e.Path)
	got := b.describe([]symbolic.Alternative{holder})
	got.Path = blueprint.Path{Keys: e.Path.Keys[:depth], Ctx: e.Path.Ctx}
	fault.Got = []Fact{got}
	fault.Kind, fault.Writers, fault.Barrier = b.obstacles(at, depth+1, b.Node)
	key := e.Path.Keys[depth]
	isDeclared := got.Declared != nil && got.Declared.Member(key).Presence != types.Absent
	ofLaunch := holder.By == nil && (b.Launch != nil || holder.Symbol != nil && holder.Symbol.Value().May(symbolic.FromLaunch))
	unwritten := len(fault.Writers) == 0
	switch {
	case b.explainSometimes():
	case holder.By != nil && !b.awaitsWrite(holder), isDeclared, unwritten && (!ofLaunch || b.Launch == nil && !got.mayBeObject()):
		fault.Kind, fault.Writers, fault.Barrier = Impossible, nil, nil
		if !fault.Certain {
			fault.Kind = MaybeUnset // another round or lane finds it
		}
		b.suggest(e.Path, &got)
	case holder.By == nil && b.Launch == nil && unwritten:
		fault.Kind = Undeclared
		b.suggest(e.Path, &got)
	case holder.By == nil && b.Launch != nil && (unwritten || fault.Kind == WrittenLater && b.isInput(at)):
		fault.Kind, fault.Writers = NotPassed, nil
		if slip := b.misspelling(b.Failure); slip != nil {
			fault.Kind, fault.Near, fault.Writers = Misspelt, slip.Near, slip.Writers
		}
	}
	if fault.Kind == MaybeUnset && fault.Skips == nil {
		fault.Skips = b.skips(fault.Writers)
	}
}

// isInput reports whether a path that is written only later is still meant to come from the launch.
func (b *blamer) isInput(p *place) bool {
	_, isLoop := b.Node.(*blueprint.Loop)
	return !p.isOwn() || !isLoop && p.written().isWrittenBy(b.Node)
}

// explainSometimes makes the fault a MaybeUnset if other runs find the path there, and reports whether it has.
func (b *blamer) explainSometimes() bool {
	fault := b.fault
	if b.isSometimesWritten(b.Failure) && (fault.Kind != WrittenLater || len(fault.Writers) == 0 || !b.summarizesFirstRound()) {
		fault.Kind, fault.Barrier, fault.Writers = MaybeUnset, nil, b.writersOf(b.Alternatives(b.Operands[0], b.Path))
		fault.Skips = b.skips(fault.Writers)
		return true
	}
	if fault.Kind == MaybeUnset && b.source != nil {
		fault.Skips = b.skips(fault.Writers)
	}
	return false
}

// summarizesFirstRound reports whether the run fails in the first round of a loop, in a pass that also stands for later ones.
func (b *blamer) summarizesFirstRound() (found bool) {
	for frame := b.Frame; frame != nil && b.model != nil; frame = frame.Outer {
		if _, isLoop := frame.Node.(*blueprint.Loop); isLoop {
			if frame.Index > 0 || frame.Count != nil && b.model.Number(frame.Count) > 1 {
				return false
			}
			found = found || frame.Count != nil
		}
	}
	return found
}

// obstacles finds the writers that a read of p may mean, and what keeps them from the reader.
func (a *analysis) obstacles(
	p *place, depth int, reader blueprint.Node,
) (kind FaultKind, writers []blueprint.Node, barrier blueprint.Node) {
	order := []FaultKind{WrittenLater, LaneOnly, RolledBack, MaybeUnset}
	kind = WrittenLater
	for _, w := range p.writersFrom(depth) {
		k, b := a.outline.obstacle(w, reader, p.path())
		if slices.Index(order, k) > slices.Index(order, kind) {
			kind, writers, barrier = k, nil, b
		}
		if k == kind && !slices.Contains(writers, w) {
			writers = append(writers, w)
		}
	}
	return kind, writers, barrier
}

// awaitsWrite reports whether a holder lacks a key only because the fault's writers have not added it.
func (b *blamer) awaitsWrite(holder symbolic.Alternative) bool {
	if len(b.fault.Writers) == 0 || !holder.Value.May(symbolic.Object|symbolic.Null) {
		return false
	}
	made := b.outline.span(holder.By).first
	return b.fault.Kind != MaybeUnset || slices.ContainsFunc(b.fault.Writers, func(w blueprint.Node) bool {
		return b.outline.span(w).first > made
	})
}

// skips finds, for each writer, the outermost turn at which the run passes it by.
func (b *blamer) skips(writers []blueprint.Node) []Turn {
	if len(writers) == 0 {
		return nil
	}
	// took has the latest way that the run went at each node. For a loop, that is whether it had a round.
	took := map[blueprint.Node]*symexec.Decision{}
	for _, d := range b.Decisions[:b.Decided] {
		if d.Round == 0 && b.holds(d.Path) {
			took[d.Node] = d
		}
	}
	var turns []Turn
	for _, writer := range writers {
		var found *Turn
		for _, needed := range b.outline.turnsTo(writer) {
			if d := took[needed.Node]; d != nil && b.holds(d.Yes.Path) != needed.Taken {
				found = &Turn{needed.Node, !needed.Taken}
			}
		}
		if found != nil && !slices.Contains(turns, *found) {
			turns = append(turns, *found)
		}
	}
	if len(turns) > 0 && b.model != nil {
		b.fault.Routed = b.testedAt(took[turns[0].Node])
	}
	return turns
}

// testedAt returns the known value that the run has at the path which a decision compares, or nil.
func (b *blamer) testedAt(d *symexec.Decision) *blueprint.Value {
	if e, ok := blueprint.Input(d.Node).(*blueprint.Binary); ok {
		if read, ok := e.LHS.(*blueprint.PathExpr); ok {
			return b.model.Resolve(b.Lookup(d.Ctx, read.Path.Keys, d.Path)).Constant()
		}
	}
	return nil
}

// suggest finds what a read of a key that its holder cannot have was meant to be.
func (b *blamer) suggest(path blueprint.Path, holder *Fact) {
	if slip := b.misspelling(b.Failure); slip != nil {
		b.fault.Near, b.fault.Writers = slip.Near, slip.Writers
		return
	}
	if holder.Declared == nil {
		return
	}
	depth := len(holder.Path.Keys)
	if meant, ok := near.Suggest(path.Keys[depth], holder.Declared.Keys()); ok && meant != path.Keys[depth] {
		path.Keys = slices.Clone(path.Keys)
		path.Keys[depth], b.fault.Near = meant, &path
	}
}

// misspelling returns the Near and Writers of a read that is one slip away from a readable path, or nil.
func (a *analysis) misspelling(read *symexec.Failure) *Fault {
	const mostKeys = 8
	if a.spellings == nil {
		names := map[string]bool{}
		a.places.at(nil).addNames(names)
		a.spellings = near.NewIndex(slices.Sorted(maps.Keys(names)))
	}
	path := read.Expr.(*blueprint.PathExpr).Path
	for i, name := range path.Keys[:min(len(path.Keys), mostKeys)] {
		typos := a.spellings.Typos(name)
		if len(typos) == 0 || a.readable(&read.Point, path.Keys[:i+1]) != nil {
			continue
		}
		for _, meant := range typos {
			keys := slices.Clone(path.Keys)
			keys[i] = meant
			if known := a.readable(&read.Point, keys[:i+1]); known != nil && a.Lookup(read.Ctx, keys, read.Path).May(symbolic.AnyValue) {
				return &Fault{Near: &blueprint.Path{Keys: keys, Ctx: path.Ctx}, Writers: a.writersOf(known)}
			}
		}
	}
	return nil
}

// readable returns what a node or a default has put at keys, on some way to a point.
func (a *analysis) readable(at *symexec.Point, keys []string) []symbolic.Alternative {
	found := slices.DeleteFunc(a.Alternatives(a.Lookup(at.Ctx, keys, at.Path), at.Path), func(alt symbolic.Alternative) bool {
		return !a.isKnown(alt)
	})
	if len(found) == 0 {
		return nil
	}
	return found
}

// isKnown reports whether an alternative is set, and by more than the hope that an unknown value has the key.
func (a *analysis) isKnown(alt symbolic.Alternative) bool {
	if p := a.placeOf(alt); p != nil && p.preset != nil {
		return true
	}
	return alt.Value.May(symbolic.AnyValue) && !alt.Unchecked
}

// placeOf returns the path at which the launch passes an alternative, or nil.
func (a *analysis) placeOf(alt symbolic.Alternative) *place {
	if alt.Symbol == nil || !alt.Symbol.Value().May(symbolic.FromLaunch) {
		return nil
	}
	return a.places.ofSymbol(alt.Symbol)
}
