package lsp

import (
	"context"
	"runtime"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/syntax"
)

// A compileFunc is compiler.Compile, which tests wrap to stall it or make it panic.
type compileFunc func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error)

// pools bound the compiles that run at once. The document that the author is
// working in has a pool of its own, so it never waits for the others or the index.
type pools struct{ urgent, background pool }

// A pool has a slot for each compile that may run. Scripts also need one of
// fewer slots, since a runaway script takes all the memory that its limit allows.
type pool struct{ slots, scriptSlots chan struct{} }

func newPools() pools {
	cores := runtime.GOMAXPROCS(0)
	return pools{
		urgent:     pool{make(chan struct{}, 2), make(chan struct{}, 1)},
		background: pool{make(chan struct{}, cores), make(chan struct{}, min(max(cores/2, 1), 4))},
	}
}

type urgencyKey struct{}

// withUrgency chooses the pool of the compiles that are made under ctx.
func withUrgency(ctx context.Context, urgent bool) context.Context {
	return context.WithValue(ctx, urgencyKey{}, urgent)
}

// run does some work on a Blueprint when a slot is free. The only error is ctx's, and the work was then not done.
func (p pools) run(ctx context.Context, name string, work func()) error {
	chosen := p.background
	if urgent, _ := ctx.Value(urgencyKey{}).(bool); urgent {
		chosen = p.urgent
	}
	if syntax.NamedAsLua(name) {
		if err := acquire(ctx, chosen.scriptSlots); err != nil {
			return err
		}
		defer release(chosen.scriptSlots)
	}
	if err := acquire(ctx, chosen.slots); err != nil {
		return err
	}
	defer release(chosen.slots)
	if syntax.NamedAsLua(name) {
		defer collectIfMuchSince(allocated())
	}
	work()
	return nil
}

// bound returns a compile that waits for its slot.
func (p pools) bound(compile compileFunc) compileFunc {
	return func(ctx context.Context, name string, src []byte, opts compiler.Options) (result *compiler.Result, err error) {
		if cancelled := p.run(ctx, name, func() { result, err = compile(ctx, name, src, opts) }); cancelled != nil {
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
