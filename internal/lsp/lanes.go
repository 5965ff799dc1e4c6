package lsp

import (
	"context"
	"runtime"

	"github.com/bpc/bpc/compiler"
)

// A compileFunc is compiler.Compile, which tests wrap to stall it or make it panic.
type compileFunc func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error)

// lanes bound the compiles that run at once. The document that the author is
// working in has a lane of its own, so it never waits for the others or the index.
type lanes struct{ urgent, background lane }

// A lane has a slot for each compile that may run. Scripts also need one of
// fewer slots, since a runaway script takes all the memory that its limit allows.
type lane struct{ slots, scriptSlots chan struct{} }

func newLanes() lanes {
	cores := runtime.GOMAXPROCS(0)
	return lanes{
		urgent:     lane{make(chan struct{}, 2), make(chan struct{}, 1)},
		background: lane{make(chan struct{}, cores), make(chan struct{}, min(max(cores/2, 1), 4))},
	}
}

type urgencyKey struct{}

// withUrgency chooses the lane of the compiles that are made under ctx.
func withUrgency(ctx context.Context, urgent bool) context.Context {
	return context.WithValue(ctx, urgencyKey{}, urgent)
}

// run does some work on a Blueprint when a slot is free. The only error is ctx's, and the work was then not done.
func (l lanes) run(ctx context.Context, name string, work func()) error {
	chosen := l.background
	if urgent, _ := ctx.Value(urgencyKey{}).(bool); urgent {
		chosen = l.urgent
	}
	if isScript(name) {
		if err := acquire(ctx, chosen.scriptSlots); err != nil {
			return err
		}
		defer release(chosen.scriptSlots)
	}
	if err := acquire(ctx, chosen.slots); err != nil {
		return err
	}
	defer release(chosen.slots)
	if isScript(name) {
		defer collectIfMuchSince(allocated())
	}
	work()
	return nil
}

// bound returns a compile that waits for its slot.
func (l lanes) bound(compile compileFunc) compileFunc {
	return func(ctx context.Context, name string, src []byte, opts compiler.Options) (result *compiler.Result, err error) {
		if cancelled := l.run(ctx, name, func() { result, err = compile(ctx, name, src, opts) }); cancelled != nil {
			return nil, cancelled
		}
		return result, err
	}
}

// acquire takes one of a semaphore's slots, unless ctx ends first.
func acquire(ctx context.Context, slots chan<- struct{}) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case slots <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func release(slots <-chan struct{}) { <-slots }
