package builders

var joins = []string{"all", "any", "race", "all_settled"}

// Flow lists the members of flow_dsl, which scripts usually call F.
var Flow = []Builder{
	{Name: "p", Usage: `F.p(path)`, Type: "fun(path: string): Expr", Kind: "path",
		Doc: "The value at a path of the ctx, such as `$.plan`, or that place to write to."},
	{Name: "lit", Usage: `F.lit(value)`, Type: "fun(value: any): Expr", Kind: "lit", Doc: "A literal value."},
	{Name: "raw", Usage: `F.raw(table)`, Type: "fun(table: table): Expr",
		Doc: "An expression value made of a table in the engine's shape, unchecked."},
	{Name: "unwrap", Usage: `F.unwrap(x)`, Type: "fun(x: any): table",
		Doc: "The plain table of an expression value, or of `F.lit(x)`, for use in a node written by hand."},
	{Name: "all", Usage: `F.all{x, …}`, Type: "fun(list: any[]): Expr", Kind: "and", Doc: "True when every expression in the list is."},
	{Name: "any", Usage: `F.any{x, …}`, Type: "fun(list: any[]): Expr", Kind: "or", Doc: "True when some expression in the list is."},
	{Name: "call_extern", Usage: `F.call_extern(name, args?)`, Type: "fun(name: string, args?: any[]): Expr", Kind: "call_extern",
		Doc: "The result of a function that the host has registered."},
	{Name: "obj", Usage: `F.obj()`, Type: "fun(): table", Doc: "An empty JSON object. A bare `{}` becomes an empty list."},
	{Name: "EMPTY_OBJECT_MARKER_KEY", Usage: `F.EMPTY_OBJECT_MARKER_KEY`, Type: "string",
		Doc: "The one key of the table that `F.obj()` returns."},
	{Name: "seq", Usage: `F.seq{node, …}`, Type: "fun(nodes: Node[]): Node", Kind: "seq",
		Doc: "Runs the nodes in order. The list ends at its first `nil`."},
	{Name: "step", Usage: `F.step{agent, input, out}`, Kind: "step", Doc: "Dispatches an agent and stores its answer.", Keys: []Key{
		{Name: "agent", Engine: "ref", Holds: AgentName, Required: true, Doc: "The name of the agent to dispatch."},
		{Name: "input", Engine: "in", Holds: Expression, Required: true, Doc: "What the agent is given."},
		{Name: "out", Engine: "out", Holds: Expression, Required: true, Doc: "Where the answer is written: an `F.p(…)`."},
		{Name: "id", Holds: Text, Doc: "A label for readers of the script. It is left out of the Blueprint."},
	}},
	{Name: "branch", Usage: `F.branch{cond, on_true, on_false}`, Kind: "branch", Doc: "Runs one of two nodes.", Keys: []Key{
		{Name: "cond", Engine: "cond", Holds: Expression, Required: true, Doc: "The condition, which must give a boolean."},
		{Name: "on_true", Engine: "then", Holds: Node, Required: true, Doc: "The node to run when `cond` is true."},
		{Name: "on_false", Engine: "else", Holds: Node, Required: true,
			Doc: "The node to run when `cond` is false; `F.seq{}` does nothing."},
	}},
	{Name: "loop_", Usage: `F.loop_{counter, cond, body, max}`, Kind: "loop", Doc: "Repeats a node while a condition holds.", Keys: []Key{
		{Name: "counter", Engine: "counter", Holds: Expression, Required: true,
			Doc: "Where the number of finished rounds is kept: an `F.p(…)`."},
		{Name: "cond", Engine: "cond", Holds: Expression, Required: true, Doc: "Tested before each round."},
		{Name: "body", Engine: "body", Holds: Node, Required: true, Doc: "The node to repeat."},
		{Name: "max", Engine: "max", Holds: Integer, Required: true, Doc: "The most rounds, as an integer."},
	}},
	{Name: "fanout", Usage: `F.fanout{items, bind, body, join, out}`, Kind: "fanout",
		Doc: "Runs a node once for each item of a list, each on its own copy of the ctx.", Keys: []Key{
			{Name: "items", Engine: "items", Holds: Expression, Required: true, Doc: "The list to run over."},
			{Name: "bind", Engine: "bind", Holds: Expression, Required: true, Doc: "Where each lane finds its item: an `F.p(…)`."},
			{Name: "body", Engine: "body", Holds: Node, Required: true, Doc: "The node that each lane runs."},
			{Name: "join", Engine: "join", Required: true, Values: joins, Doc: "Which lanes are waited for."},
			{Name: "out", Engine: "out", Holds: Expression, Required: true, Doc: "Where the joined result is written: an `F.p(…)`."},
		}},
	{Name: "assign", Usage: `F.assign{at, value}`, Kind: "assign",
		Doc: "Writes a value to the ctx. The node is a `let` if the engine has that.", Keys: []Key{
			{Name: "at", Engine: "at", Holds: Expression, Required: true, Doc: "Where to write: an `F.p(…)`."},
			{Name: "value", Engine: "value", Holds: Expression, Required: true, Doc: "What to write."},
		}},
	{Name: "try_", Usage: `F.try_{body, catch, err_at?}`, Kind: "try",
		Doc: "Runs a node and, if it fails, undoes its writes and runs another.", Keys: []Key{
			{Name: "body", Engine: "body", Holds: Node, Required: true, Doc: "The node to try."},
			{Name: "catch", Engine: "catch", Holds: Node, Required: true, Doc: "The node to run if `body` fails."},
			{Name: "err_at", Engine: "err_at", Holds: Expression, Doc: "Where the error's text is written: an `F.p(…)`."},
		}},
}

// Methods lists the methods of an expression value.
var Methods = []Builder{
	{Name: "eq", Usage: `e:eq(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "eq", Doc: "True when `e` equals `x`."},
	{Name: "ne", Usage: `e:ne(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "ne", Doc: "True when `e` differs from `x`."},
	{Name: "lt", Usage: `e:lt(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "lt", Doc: "True when `e` is less than `x`."},
	{Name: "lte", Usage: `e:lte(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "lte", Doc: "True when `e` is at most `x`."},
	{Name: "gt", Usage: `e:gt(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "gt", Doc: "True when `e` is greater than `x`."},
	{Name: "gte", Usage: `e:gte(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "gte", Doc: "True when `e` is at least `x`."},
	{Name: "And", Usage: `e:And(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "and", Doc: "True when both `e` and `x` are."},
	{Name: "Or", Usage: `e:Or(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "or", Doc: "True when `e` or `x` is."},
	{Name: "Not", Usage: `e:Not()`, Type: "fun(self: Expr): Expr", Kind: "not", Doc: "True when `e` is not."},
	{Name: "exists", Usage: `e:exists()`, Type: "fun(self: Expr): Expr", Kind: "exists", Doc: "True when the path `e` holds a value."},
	{Name: "len", Usage: `e:len()`, Type: "fun(self: Expr): Expr", Kind: "len", Doc: "The length of `e`."},
	{Name: "contains", Usage: `e:contains(x)`, Type: "fun(self: Expr, x: any): Expr", Kind: "in",
		Doc: "True when the list `e` holds `x`."},
}
