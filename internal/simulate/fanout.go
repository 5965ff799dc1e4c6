package simulate

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

func (p *play) fanout(n *blueprint.Fanout, ctx *Value) (*Value, *Failure) {
	items, f := p.eval(n.Items, ctx)
	switch {
	case f != nil:
		return nil, f
	case n.Join == "":
		return nil, unreadable(n.Src)
	case items.Kind != syntax.Array:
		return nil, fail(TypeError, n.Items.Source(), "a fanout needs a list of items, and this is %s", describe(items)).
			blame(items).in(n.Items).of("fanout")
	case n.Join.PicksOne() && len(items.Items) == 0:
		return nil, fail(TypeError, n.Items.Source(), "the join `%s` needs at least one item, and this list is empty", n.Join).
			in(n.Items).of("fanout")
	}
	join := p.gather
	if n.Join.PicksOne() {
		join = p.pick
	}
	joined, f := join(n, ctx, items.Items)
	if f != nil {
		return nil, f
	}
	return p.write(n.Out, ctx, joined)
}

// lane runs lane i, and returns its final ctx or its own failure. A failure that no join takes is fatal.
func (p *play) lane(n *blueprint.Fanout, ctx *Value, items []*Value, i int) (end *Value, own, fatal *Failure) {
	ctx, fatal = p.write(n.Bind, ctx, items[i])
	if fatal != nil {
		return nil, nil, fatal
	}
	p.note(Event{Kind: EventLane, Node: n, Count: i + 1, Value: items[i]})
	end, own = p.framed(Frame{n, i}, n.Body, ctx)
	if own != nil && own.Aborted() {
		return nil, nil, own
	}
	return end, own, nil
}

func (p *play) catchLane(n *blueprint.Fanout, i int, f *Failure) {
	p.Caught = append(p.Caught, f)
	p.note(Event{Kind: EventLaneFailed, Node: n, Count: i + 1, Failure: f})
}

// gather runs every lane of an `all` or an `all_settled`.
func (p *play) gather(n *blueprint.Fanout, ctx *Value, items []*Value) (*Value, *Failure) {
	results := make([]*Value, len(items))
	for i := range items {
		end, own, fatal := p.lane(n, ctx, items, i)
		switch {
		case fatal != nil:
			return nil, fatal
		case n.Join == blueprint.JoinAll && own != nil:
			return nil, own
		case n.Join == blueprint.JoinAll:
			results[i] = end
		case own != nil:
			p.catchLane(n, i, own)
			results[i] = emptyObject.with("status", text("rejected")).with("reason", text(own.Error()))
		default:
			results[i] = emptyObject.with("status", text("fulfilled")).with("value", end)
		}
	}
	p.note(Event{Kind: EventJoin, Node: n, Count: len(items)})
	return list(results), nil
}

// pick runs the lanes of an `any` or a `race` in order, up to the one that ends first. If that
// lane of an `any` fails, the others end in order, and as many more are run as it takes.
func (p *play) pick(n *blueprint.Fanout, ctx *Value, items []*Value) (*Value, *Failure) {
	first := min(max(p.oracle.First(n, len(items), p.frames), 1), len(items)) - 1
	ends := make([]*Value, 0, first+1)
	// lastToFail is the failure that ends the fanout if no lane of an `any` succeeds.
	var lastToFail *Failure
	winner := -1
	for i := 0; i < len(items) && winner < 0; i++ {
		end, own, fatal := p.lane(n, ctx, items, i)
		if fatal != nil {
			return nil, fatal
		}
		ends = append(ends, end)
		switch {
		case i >= first && own == nil:
			winner = i
		case i == first && n.Join == blueprint.JoinRace:
			return nil, own
		case i == first:
			winner = firstToSucceed(ends)
		}
		lastToFail = own
		if own != nil && (winner >= 0 || i < len(items)-1) {
			p.catchLane(n, i, own)
		}
	}
	if winner < 0 {
		return nil, lastToFail
	}
	p.note(Event{Kind: EventJoin, Node: n, Count: len(items), Winner: winner + 1})
	return ends[winner], nil
}

func firstToSucceed(ends []*Value) int {
	for i, end := range ends {
		if end != nil {
			return i
		}
	}
	return -1
}
