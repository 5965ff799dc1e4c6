package symexec

import (
	"math"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A block is some nodes of a loop's body that take effect together: the body itself, an arm, or the like.
type block struct {
	// ran is when they have, in one at least of the rounds that are not followed.
	ran Cond
	// everyRound is set if they do in each, and repeats if they may do so more than once in one.
	everyRound, repeats bool
}

// A loopWrite is a write that outlasts a round.
type loopWrite struct {
	node  blueprint.Node
	path  blueprint.Path
	block *block
}

// A havocker makes a ctx stand for what any number of rounds may have made of it.
//
// It keeps what a round cannot undo: a path stays set, holds a value that one of its writers can
// give, and is written along with the others of its block. A counter moves by its own steps only.
type havocker struct {
	*executor
	before *symbolic.Value
	rounds *symbolic.Value
	// writes are by the first key of their path.
	writes map[string][]*loopWrite
	all    []*loopWrite
	broken bool
}

// mostRivals is the most writes under one key whose order is thought about.
const mostRivals = 32

// havoc sets the ctx to what it may be after some rounds of body, one at least.
func (x *executor) havoc(body blueprint.Node, rounds *symbolic.Value) {
	h := &havocker{executor: x, before: x.Ctx, rounds: rounds, writes: map[string][]*loopWrite{}}
	h.collect(body, &block{ran: always, everyRound: true})
	// A parent is written before what is under it, and a value before it is counted up.
	slices.SortStableFunc(h.all, func(v, w *loopWrite) int {
		return 2*(len(v.path.Keys)-len(w.path.Keys)) + rank(v) - rank(w)
	})
	// written has, for each path, the runs in which one of its writers so far has run.
	written := map[string]Cond{}
	for _, w := range h.all {
		x.Refuel(fuelPerNode / 8)
		lasts, name := w.block.ran, w.path.String()
		step, counts := increment(w)
		switch {
		case h.mayBeUndone(w, counts):
			lasts = x.And(lasts, x.ChoiceBeside(lasts))
		case !counts && written[name] != never:
			lasts = x.And(lasts, x.Or(written[name].Not(), x.ChoiceBeside(lasts)))
		}
		if counts {
			h.countUp(w, step, lasts)
		} else {
			written[name] = x.Or(written[name], w.block.ran)
			x.overwrite(lasts, w.path, x.Written(h.value(w, nil), w.node))
		}
	}
	if h.broken {
		x.scramble()
	}
}

func rank(w *loopWrite) int {
	if _, counts := increment(w); counts {
		return 1
	}
	return 0
}

// overwrite writes v in some runs, with no check.
func (x *executor) overwrite(runs Cond, path blueprint.Path, v *symbolic.Value) {
	x.Ctx = x.Choose(runs, x.Store(x.Ctx, path.Keys, v, func(*symbolic.Value, int) {}), x.Ctx)
}

func (h *havocker) collect(n blueprint.Node, in *block) {
	inner := func(repeats bool) *block {
		return &block{ran: h.And(in.ran, h.Choice()), repeats: in.repeats || repeats}
	}
	switch n := n.(type) {
	case *blueprint.Seq:
		for _, child := range n.Children {
			h.collect(child, in)
		}
	case *blueprint.Branch:
		then, otherwise := h.arms(in)
		h.collect(n.Then, then)
		h.collect(n.Else, otherwise)
	case *blueprint.Try:
		body, catch := h.arms(in)
		h.collect(n.Body, body)
		if n.ErrAt != nil {
			h.add(n, n.ErrAt, catch)
		}
		h.collect(n.Catch, catch)
	case *blueprint.Loop:
		h.add(n, n.Counter, in)
		h.collect(n.Body, inner(true))
	case *blueprint.Fanout:
		h.add(n, n.Out, in)
	case *blueprint.Step:
		h.add(n, n.Out, in)
	case *blueprint.Assign:
		h.add(n, n.At, in)
	default:
		h.broken = true
	}
}

// arms returns two blocks, of which one at least has run if in has.
func (h *havocker) arms(in *block) (_, _ *block) {
	first := h.Choice()
	second := h.Or(first.Not(), h.Choice())
	return &block{ran: h.And(in.ran, first), repeats: in.repeats}, &block{ran: h.And(in.ran, second), repeats: in.repeats}
}

func (h *havocker) add(n blueprint.Node, target blueprint.Expr, in *block) {
	path, ok := Destination(target)
	if !ok {
		h.broken = true
		return
	}
	w := &loopWrite{n, path, in}
	h.all, h.writes[firstKey(path)] = append(h.all, w), append(h.writes[firstKey(path)], w)
}

// firstKey is "" for `$`, since no key is empty in that sense: a real one gets a prefix.
func firstKey(path blueprint.Path) string {
	if len(path.Keys) == 0 {
		return ""
	}
	return "." + path.Keys[0]
}

// rivals returns the writes that overlap a path, or false if there may be too many to go through.
func (h *havocker) rivals(path blueprint.Path) ([]*loopWrite, bool) {
	near := h.all
	if len(path.Keys) > 0 && h.writes[""] == nil {
		near = h.writes[firstKey(path)]
	}
	if len(near) > mostRivals*mostRivals {
		return nil, false
	}
	return slices.DeleteFunc(slices.Clone(near), func(w *loopWrite) bool { return !w.path.Overlaps(path) }), true
}

// mayBeUndone reports whether a later write may have replaced w's: that of a parent, or of a count's own path.
func (h *havocker) mayBeUndone(w *loopWrite, counts bool) bool {
	rivals, all := h.rivals(w.path)
	return !all || slices.ContainsFunc(rivals, func(rival *loopWrite) bool {
		return len(rival.path.Keys) < len(w.path.Keys) || counts && rank(rival) == 0
	})
}

// increment returns what w adds to its own path, if it is `x = x + 1` or the like.
func increment(w *loopWrite) (step float64, ok bool) {
	assign, _ := w.node.(*blueprint.Assign)
	if assign == nil {
		return 0, false
	}
	e, _ := assign.Value.(*blueprint.Binary)
	if e == nil || e.Op != blueprint.OpAdd && e.Op != blueprint.OpSub {
		return 0, false
	}
	l, r := e.LHS, e.RHS
	if _, swapped := l.(*blueprint.Lit); swapped && e.Op == blueprint.OpAdd {
		l, r = r, l
	}
	own, _ := l.(*blueprint.PathExpr)
	by, _ := r.(*blueprint.Lit)
	if own == nil || by == nil || !own.Path.Equal(w.path) || !by.Value.Is(syntax.Number) {
		return 0, false
	}
	step = syntax.Float(by.Value)
	if e.Op == blueprint.OpSub {
		step = -step
	}
	// Adding a fraction many times is rounded otherwise than one product.
	return step, step == math.Trunc(step) && math.Abs(step) < math.MaxInt16
}

func (h *havocker) countUp(w *loopWrite, step float64, lasts Cond) {
	times := h.rounds
	if _, most := times.Bounds(); !w.block.everyRound || lasts != always {
		if w.block.repeats {
			most = math.Inf(1)
		}
		times = h.NumberBetween(1, most)
		if !w.block.repeats {
			h.assume(h.And(lasts, h.Less(h.rounds, times)))
		}
	}
	if step != 1 {
		times = h.Arithmetic(blueprint.OpMul, times, h.Number(step))
	}
	start := h.Present(h.Lookup(h.Ctx, w.path.Keys, h.Path))
	h.overwrite(lasts, w.path, h.Written(h.Arithmetic(blueprint.OpAdd, start, times), w.node))
}

var anyList = types.Of(types.Array)

// value returns something that stands for all that w may write. copying has the paths that are being traced back.
func (h *havocker) value(w *loopWrite, copying []blueprint.Path) *symbolic.Value {
	switch n := w.node.(type) {
	case *blueprint.Step:
		if h.MaySkip[n] {
			return h.Choose(h.Choice(), h.skipped(h.NewSymbol(nil).Value()), h.answer(n))
		}
		return h.answer(n)
	case *blueprint.Try:
		return h.ErrorText()
	case *blueprint.Loop:
		return h.NumberBetween(0, float64(n.Max))
	case *blueprint.Fanout:
		if n.Join.PicksOne() {
			return h.NewSymbol(nil).Value()
		}
		return h.NewSymbol(anyList).Value()
	}
	switch e := w.node.(*blueprint.Assign).Value.(type) {
	case *blueprint.Lit:
		return h.Literal(e.Value)
	case *blueprint.PathExpr:
		return h.copyOf(e.Path, copying)
	case *blueprint.Extern:
		return h.NewSymbol(nil).Value()
	case *blueprint.BadExpr:
		return h.Unreadable()
	case *blueprint.Unary:
		if e.Op == blueprint.OpLen {
			return h.NumberBetween(0, math.Inf(1))
		}
	case *blueprint.Binary:
		if e.Op.IsArithmetic() {
			return h.NumberBetween(math.Inf(-1), math.Inf(1), h.NewSymbol(nil).Value())
		}
	}
	return h.Boolean(h.Choice())
}

// copyOf returns something that stands for all that a path may hold in those rounds.
func (h *havocker) copyOf(path blueprint.Path, copying []blueprint.Path) *symbolic.Value {
	if slices.ContainsFunc(copying, path.Equal) {
		return nil
	}
	const longestChain = 4
	rivals, all := h.rivals(path)
	counter, _ := Destination(h.Node.(*blueprint.Loop).Counter)
	if !all || len(rivals) > mostRivals || len(copying) == longestChain || len(path.Keys) < len(counter.Keys) && counter.HasPrefix(path) {
		return h.TopValue()
	}
	if path.Equal(counter) {
		return h.NumberBetween(0, float64(h.Node.(*blueprint.Loop).Max))
	}
	v := h.Present(h.Lookup(h.before, path.Keys, h.Path))
	for _, w := range rivals {
		if len(w.path.Keys) > len(path.Keys) {
			return h.TopValue()
		}
		other := h.Present(h.Lookup(h.value(w, append(slices.Clip(copying), path)), path.Keys[len(w.path.Keys):], h.Path))
		if v == nil {
			v = other
		} else if other != nil {
			v = h.Choose(h.Choice(), other, v)
		}
	}
	if v == nil && copying == nil {
		return h.Unreadable()
	}
	return v
}
