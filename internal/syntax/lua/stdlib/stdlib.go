// Package stdlib is the part of Lua 5.4's standard library that reaches nothing
// outside the interpreter but the clock. Package sandbox has the rest.
package stdlib

import (
	"fmt"

	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

type (
	value     = interp.Value
	args      = interp.Args
	functions = map[string]interp.Native
)

// Open sets the library's globals.
func Open(in *interp.Interp) {
	openBase(in)
	for _, library := range []struct {
		name string
		open func(*interp.Interp) *interp.Table
	}{{"string", openString}, {"table", openTable}, {"math", openMath},
		{"utf8", openUTF8}, {"os", openTime}, {"coroutine", openCoroutine}} {
		in.SetField(in.Globals, library.name, library.open(in).Value())
	}
}

func newLibrary(in *interp.Interp, members functions) *interp.Table {
	return in.Register(in.NewTable(0, len(members)), members)
}

// leaveOut adds functions that the engine has and bpc lacks. No pcall catches their
// error: the script would go on to build something that the engine does not.
func leaveOut(in *interp.Interp, t *interp.Table, library string, names ...string) *interp.Table {
	for _, name := range names {
		in.SetField(t, name, in.NewFunction(name, func(args) []value {
			in.Halt(&interp.Error{
				Plain:   true,
				Message: fmt.Sprintf("bpc's Lua does not have `%s.%s`, so it cannot run this script", library, name),
				Help:    "the engine has it; to have the script checked, do without it",
			})
			return nil
		}))
	}
	return t
}

func openCoroutine(in *interp.Interp) *interp.Table {
	return leaveOut(in, in.NewTable(0, 0), "coroutine", "close", "create", "isyieldable", "resume", "running", "status", "wrap", "yield")
}

// maxResults is about the size of Lua's own stack.
const maxResults = 1_000_000
