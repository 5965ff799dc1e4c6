package lua_test

import (
	"context"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax/lua"
)

// A lateCancel is cancelled once it has been asked some number of times.
type lateCancel struct {
	context.Context
	left int
}

func (c *lateCancel) Err() error {
	if c.left--; c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestARunCanBeCancelledAtAnyPoint(t *testing.T) {
	f := &diag.File{Text: `local F = require "flow_dsl" return { flow = F.seq {} }`}
	for looks := 0; ; looks++ {
		ctx := &lateCancel{t.Context(), looks}
		doc := lua.Eval(ctx, f, lua.Options{})
		if cancelled := ctx.left < 0; doc.Garbled != cancelled {
			t.Fatalf("cancelled after %d looks: %v, but it ended with %s", looks, cancelled, found(doc))
		} else if !cancelled {
			return
		}
	}
}
