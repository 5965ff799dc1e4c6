// Package interp runs parsed Lua 5.4 by walking its tree. Every value remembers
// the expression that made it, and all work is paid for from a budget.
//
// A Lua error is a panic with an *Error, which Protect recovers. Running out of
// budget is one too, but only Run recovers it.
package interp

import (
	"context"
	"fmt"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// The budgets of one run.
const (
	// MaxSteps is about a second of work. A step is a statement, an operation, or as
	// much of a library function's work.
	MaxSteps = 50_000_000
	// MaxMemory bounds the bytes of all strings, tables and closures ever made.
	MaxMemory = 256 << 20
	// MaxCalls bounds the calls in progress.
	MaxCalls = 20_000
	// MaxHostCalls bounds those that the host makes, as pcall, require and
	// metamethods do. Lua's own limit is the same.
	MaxHostCalls = 200
	// MaxNesting bounds the calls, blocks and operations in progress, and so Go's stack.
	MaxNesting = 120_000
)

// What things take, in bytes.
const (
	valueSize   = 32
	entrySize   = 2 * valueSize
	tableSize   = 80
	closureSize = 64
	stringSize  = 24
)

// Cancellation is noticed after at most this many steps.
const stepsPerCheck = 1 << 14

// An Interp is one Lua state. It is not safe for concurrent use.
type Interp struct {
	Globals *Table
	// StringMeta is the metatable of all strings.
	StringMeta *Table
	// Watcher, if set, is shown the operators that ignore metatables.
	Watcher Watcher

	ctx   context.Context
	names map[*diag.File]string

	fuel, spent int // steps until the next check, and up to that check
	memory      int

	state
	stack   []Value
	frames  []frame
	results []Value

	// What the last statement to leave its block early left behind.
	jump     *ast.Goto
	returned int // where its values start on the stack
	tail     *ast.Call

	buffers   buffers
	addresses map[any]int
	halted    bool
	// protected counts the calls of Protect that are in progress.
	protected int
}

// state is what a call changes, and what its end or its failure restores.
type state struct {
	base      int // of the running function's slots on the stack
	upvalues  []*Value
	varargs   []Value
	nesting   int
	hostCalls int
	handler   Value // of the innermost xpcall
	statement ast.Stmt
}

// A frame is a call in progress.
type frame struct {
	// site is the call; tail is the last call that has taken its place since.
	site, tail *ast.Site
	native     bool
	// hosted is set when a library function made the call, at its own site.
	hosted bool
}

// A Watcher is told of `==`, `~=`, `and`, `or` and `not` with a table for an
// operand. It returns the result, which it may give another site. An operand that
// was not evaluated is nil.
type Watcher func(e ast.Expr, left, right, result Value) Value

// New returns a state with no globals.
func New(ctx context.Context) *Interp {
	in := &Interp{ctx: ctx, names: map[*diag.File]string{}, addresses: map[any]int{}}
	in.Globals, in.StringMeta = new(Table), new(Table)
	return in
}

// Spend pays for steps of work, before it is done.
func (in *Interp) Spend(steps int) {
	in.fuel -= steps
	if in.fuel < 0 {
		in.refuel()
	}
}

// Steps returns the work done so far.
func (in *Interp) Steps() int { return in.spent - in.fuel }

// Renew starts the budgets again, for reading a finished script's result.
func (in *Interp) Renew() { in.fuel, in.spent, in.memory = 0, 0, 0 }

func (in *Interp) refuel() {
	steps := in.Steps()
	if in.ctx.Err() != nil {
		in.Halt(&Error{Limit: true, Message: "the script was stopped before it finished"})
	}
	if steps > MaxSteps {
		in.Exceed(fmt.Sprintf("the script is still running after %d million steps", MaxSteps/1_000_000), "look for a loop that never ends")
	}
	in.fuel = min(stepsPerCheck, MaxSteps-steps)
	in.spent = steps + in.fuel
}

// Allocate pays for bytes of memory, before they are taken.
func (in *Interp) Allocate(bytes int) {
	if bytes > MaxMemory-in.memory {
		in.Exceed(fmt.Sprintf("the script makes more than %d MiB of strings, tables and functions", MaxMemory>>20),
			"look for a string or a table that grows without end")
	}
	in.memory += bytes
	in.Spend(1 + bytes/32)
}

// NewString returns a string that has just been built, and pays for it.
func (in *Interp) NewString(s string) Value {
	in.Allocate(stringSize + len(s))
	return String(s)
}

// Substring returns a string whose bytes belong to another.
func (in *Interp) Substring(s string) Value {
	in.Allocate(stringSize)
	return String(s)
}

// Append is append for a list whose length a script decides. A long one is paid for as it grows.
func (in *Interp) Append(list []Value, v Value) []Value {
	const short = 256
	if n := len(list); n >= short && n == cap(list) {
		in.Allocate(2 * n * valueSize)
		list = append(make([]Value, 0, 2*n), list...)
	}
	return append(list, v)
}

// Exceed ends the run for passing one of bpc's limits.
func (in *Interp) Exceed(what, help string) {
	in.Halt(&Error{Limit: true, Message: what + ", which is bpc's limit", Help: help})
}

func (in *Interp) nest() {
	in.nesting++
	if in.nesting > MaxNesting {
		in.tooDeep(MaxNesting, "calls, blocks and operations")
	}
}

func (in *Interp) tooDeep(limit int, what string) {
	in.Exceed(fmt.Sprintf("the script nests more than %d %s", limit, what), "look for a function that calls itself without end")
}

// Site returns the call being made or, if there is none, the statement being run.
func (in *Interp) Site() *ast.Site {
	if n := len(in.frames); n > 0 && in.frames[n-1].native {
		return in.frames[n-1].site
	}
	if in.statement == nil {
		return nil
	}
	return in.statement.At()
}

// Visit makes site, if it is known, the place of what Go does once the script has ended.
func (in *Interp) Visit(site *ast.Site) {
	if site != nil {
		in.statement = site
	}
}

// Caller returns the call of the script's function that is running, or nil at the top of a file.
func (in *Interp) Caller() *ast.Site {
	for i := len(in.frames) - 1; i >= 0; i-- {
		switch f := in.frames[i]; {
		case f.native:
		case f.hosted:
			return f.tail
		default:
			return f.site
		}
	}
	return nil
}

// Load returns the function that runs a chunk in an environment. Lua's messages call the chunk name.
func (in *Interp) Load(chunk *ast.Chunk, name string, env Value) Value {
	in.names[chunk.File] = name
	in.Allocate(closureSize + valueSize)
	return Value{ref: &Function{code: chunk.Main, upvalues: []*Value{&env}}}
}

// Address returns what stands for v's address. It is the same in every run.
func (in *Interp) Address(v Value) string {
	s, _ := v.AsString()
	in.Spend(10 + len(s)/16)
	if in.addresses[v.ref] == 0 {
		in.Allocate(entrySize)
		in.addresses[v.ref] = len(in.addresses) + 1
	}
	return fmt.Sprintf("0x%08x", in.addresses[v.ref]*16)
}
