package ast

import "github.com/bpc/bpc/diag"

// A Chunk is a parsed file.
type Chunk struct {
	File *diag.File
	// Main takes varargs, and has _ENV as its one upvalue.
	Main *Function
	// Variables are all the local variables, in the order declared.
	Variables []*Variable
	// Repeats are the constant keys that a constructor has twice.
	Repeats []Repeat
}

// A Repeat is a key, and the earlier one whose value it replaces.
type Repeat struct {
	Key           string
	First, Second *Site
}

// A Variable is a local variable or a parameter.
type Variable struct {
	Name string
	// Slot is its index in its function's frame.
	Slot int
	// From and To are the offsets between which it is in scope.
	From, To int
	// Captured is set when a closure uses it, so that it must outlive the frame.
	Captured bool
	Const    bool
	// Value is the one expression that ever gives it a value, if there is one.
	Value Expr
}

// An Expr is an expression.
type Expr interface{ At() *Site }

// The expressions.
type (
	// Nil is the literal nil.
	Nil struct{ Site }
	// Bool is true or false.
	Bool struct {
		Site
		Value bool
	}
	// Int is an integer literal.
	Int struct {
		Site
		Value int64
	}
	// Float is a float literal.
	Float struct {
		Site
		Value float64
	}
	// String is a string literal, or a name that stands for one.
	String struct {
		Site
		Value string
		// Boxed is Value, converted once so that evaluating it allocates nothing.
		Boxed any
	}
	// Vararg is `...`.
	Vararg struct{ Site }
	// Local is a use of a variable of the running function.
	Local struct {
		Site
		Variable *Variable
	}
	// Upvalue is a use of a variable of an enclosing function.
	Upvalue struct {
		Site
		Variable *Variable
		Index    int
	}
	// Index is t[k], t.k or a global name, which is a field of _ENV.
	Index struct {
		Site
		Object, Key Expr
		Global      bool
	}
	// Call is f(…) or, with a Method, f:method(…).
	Call struct {
		Site
		Callee Expr
		Method *String
		Args   []Expr
	}
	// Paren keeps one value of a call or of `...`.
	Paren struct {
		Site
		Inner Expr
	}
	// Unary is an operator with one operand.
	Unary struct {
		Site
		Op      Op
		Operand Expr
	}
	// Binary is an operator with two operands, other than `..`.
	Binary struct {
		Site
		Op          Op
		Left, Right Expr
	}
	// Concat is a chain of `..`.
	Concat struct {
		Site
		Parts []Expr
	}
	// Table is a table constructor.
	Table struct {
		Site
		Fields []Field
		// Items counts the fields that have no key.
		Items int
	}
	// Function is a function's definition.
	Function struct {
		Site
		Params []*Variable
		Vararg bool
		// Slots is the size of its frame.
		Slots    int
		Captures []Capture
		Body     *Block
		// Returns counts its return statements.
		Returns int
	}
)

// A Field is an entry of a constructor; an item of the sequence has no Key.
type Field struct{ Key, Value Expr }

// A Capture says where a new closure finds an upvalue: in a slot of the frame
// that makes it, or among that frame's upvalues.
type Capture struct {
	Index   int
	InFrame bool
}

// Op is an operator.
type Op uint8

// The operators. Those up to BitNot can have a metamethod of their own name.
const (
	Add Op = iota
	Sub
	Mul
	Mod
	Pow
	Div
	FloorDiv
	Negate
	BitAnd
	BitOr
	BitXor
	ShiftLeft
	ShiftRight
	BitNot
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	And
	Or
	Not
	Length
	Join
)

// A Block is a list of statements with a scope of its own.
type Block struct{ Stmts []Stmt }

// A Stmt is a statement. A *Call is one too.
type Stmt interface{ At() *Site }

// The statements.
type (
	// Declare is `local`.
	Declare struct {
		Site
		Variables []*Variable
		Values    []Expr
		// Close is the one marked <close>.
		Close *Variable
		// Recursive is set for `local function`, whose variable exists before its value.
		Recursive bool
	}
	// Assign is an assignment, or a `function` statement.
	Assign struct {
		Site
		Targets, Values []Expr
	}
	// Do is a bare block.
	Do struct {
		Site
		Body *Block
	}
	// If has a block for each condition, and one more if it has an `else`.
	If struct {
		Site
		Conds  []Expr
		Blocks []*Block
	}
	// Loop is `while` or, with no Cond, `repeat`, whose body ends by testing `until`.
	Loop struct {
		Site
		Cond Expr
		Body *Block
	}
	// Count is the numeric `for`. Step may be nil.
	Count struct {
		Site
		Variable          *Variable
		Start, Stop, Step Expr
		Body              *Block
	}
	// Iterate is the generic `for`.
	Iterate struct {
		Site
		Variables []*Variable
		Values    []Expr
		Body      *Block
	}
	// Return is `return`.
	Return struct {
		Site
		Values []Expr
		// Tail is set when it is one call, and nothing is left to close after it.
		Tail *Call
	}
	// Break is `break`.
	Break struct{ Site }
	// Goto jumps to the statement at an index of an enclosing block.
	Goto struct {
		Site
		Block *Block
		Index int
	}
)
