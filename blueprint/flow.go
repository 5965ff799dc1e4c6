package blueprint

import "math"

// A Node is a node of the flow: *Step, *Seq, *Branch, *Fanout, *Loop, *Try,
// *Assign or *BadNode. No Node or Expr in a model is nil, but for Try.ErrAt.
type Node interface {
	Source() *Value
	node()
}

// A Step dispatches the agent Ref on In, and writes its output to Out.
type Step struct {
	Part
	Ref     *String
	In, Out Expr
}

// A Seq runs its children in order.
type Seq struct {
	Part
	Children []Node
}

// A Branch runs Then or Else.
type Branch struct {
	Part
	Cond       Expr
	Then, Else Node
}

// Join says how a Fanout gathers its lanes. It is empty when it could not be read.
type Join string

// The joins.
const (
	JoinAll        Join = "all"
	JoinAny        Join = "any"
	JoinRace       Join = "race"
	JoinAllSettled Join = "all_settled"
)

// PicksOne reports whether the join gives the ctx of one lane, and not a list.
func (j Join) PicksOne() bool { return j == JoinAny || j == JoinRace }

// A Fanout runs Body for each of Items, in a lane with its own copy of the ctx.
type Fanout struct {
	Part
	Items, Bind Expr
	Body        Node
	Join        Join
	Out         Expr
}

// A Loop runs Body while Cond holds, at most Max times.
type Loop struct {
	Part
	Counter, Cond Expr
	Body          Node
	Max           uint32
}

// A Try runs Catch if Body fails, with Body's writes undone.
type Try struct {
	Part
	Body, Catch Node
	// ErrAt may be nil.
	ErrAt Expr
}

// An Assign writes Value to At. It is the node `assign` or, with Let set, `let`.
type Assign struct {
	Part
	At, Value Expr
	Let       bool
}

// A BadNode stands for nodes that could not be read: they may do anything.
// Its Src is the parent when nothing was written.
type BadNode struct{ Part }

func (*Step) node()    {}
func (*Seq) node()     {}
func (*Branch) node()  {}
func (*Fanout) node()  {}
func (*Loop) node()    {}
func (*Try) node()     {}
func (*Assign) node()  {}
func (*BadNode) node() {}

// An Expr is an expression: *PathExpr, *Lit, *Binary, *Unary, *Logic, *Extern or *BadExpr.
type Expr interface {
	Source() *Value
	expr()
}

// Op is the tag of a Binary, Unary or Logic expression.
type Op string

// The operations.
const (
	OpEq     Op = "eq"
	OpNe     Op = "ne"
	OpLt     Op = "lt"
	OpLte    Op = "lte"
	OpGt     Op = "gt"
	OpGte    Op = "gte"
	OpAdd    Op = "add"
	OpSub    Op = "sub"
	OpMul    Op = "mul"
	OpDiv    Op = "div"
	OpMod    Op = "mod"
	OpIn     Op = "in"
	OpNot    Op = "not"
	OpExists Op = "exists"
	OpLen    Op = "len"
	OpAnd    Op = "and"
	OpOr     Op = "or"
)

// IsArithmetic reports whether the operation takes two numbers and gives one.
func (op Op) IsArithmetic() bool {
	return op == OpAdd || op == OpSub || op == OpMul || op == OpDiv || op == OpMod
}

// Apply does arithmetic as the engine does. The result is not finite where the engine fails.
func (op Op) Apply(x, y float64) float64 {
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpDiv:
		return x / y
	default:
		return x - float64(math.Floor(x/y)*y) // the conversion forbids a fused multiply-add
	}
}

// A PathExpr reads, or as a target writes, a place in the ctx.
type PathExpr struct {
	Part
	Path Path
	// At is the path's string. Where the format takes a bare string, it is also Src.
	At *Value
}

// A Lit is a literal value, all of which was read.
type Lit struct {
	Part
	Value *Value
}

// A Binary is a comparison, arithmetic, or `in` with the needle on the left.
type Binary struct {
	Part
	Op       Op
	LHS, RHS Expr
}

// A Unary is `not`, `exists` or `len`.
type Unary struct {
	Part
	Op  Op
	Arg Expr
}

// A Logic is `and` or `or`.
type Logic struct {
	Part
	Op   Op
	Args []Expr
}

// An Extern calls a function that the host registers.
type Extern struct {
	Part
	Ref  *String
	Args []Expr
}

// A BadExpr stands for an expression that could not be read: it may read or
// write anything. Its Src is the parent when nothing was written.
type BadExpr struct{ Part }

func (*PathExpr) expr() {}
func (*Lit) expr()      {}
func (*Binary) expr()   {}
func (*Unary) expr()    {}
func (*Logic) expr()    {}
func (*Extern) expr()   {}
func (*BadExpr) expr()  {}
