package decode

import (
	"cmp"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// node reads the flow node at key.
func (o *object) node(key string) blueprint.Node {
	return o.nodeOf(key, cmp.Or(o.take(key, required), o.misspeltFor(key, syntax.Object)))
}

// nodeOf reads n, which is the value of key, an item of it, or nil.
func (o *object) nodeOf(key string, n *syntax.Node) blueprint.Node {
	if n.Is(syntax.Object) {
		return o.flowNode(n)
	}
	return &blueprint.BadNode{Part: o.bad(key, n)}
}

func (o *object) bad(key string, n *syntax.Node) blueprint.Part {
	if n != nil {
		o.wrong(key, n)
	}
	return blueprint.Part{Src: cmp.Or(n, o.part.Src), Unread: []string{"*"}}
}

func (d *decoder) flowNode(n *syntax.Node) blueprint.Node {
	var part blueprint.Part
	o := d.open(n, &part)
	var node blueprint.Node
	var home *blueprint.Part
	switch kind := o.tag("kind"); kind {
	case "step":
		v := &blueprint.Step{Ref: o.str("ref", required), In: o.expr("in"), Out: o.expr("out")}
		node, home = v, &v.Part
	case "seq":
		v := &blueprint.Seq{Children: o.children()}
		node, home = v, &v.Part
	case "branch":
		v := &blueprint.Branch{Cond: o.expr("cond"), Then: o.node("then"), Else: o.node("else")}
		node, home = v, &v.Part
	case "fanout":
		v := &blueprint.Fanout{Items: o.expr("items"), Bind: o.expr("bind"), Body: o.node("body"), Out: o.expr("out")}
		v.Join = blueprint.Join(o.enum("join", required, "all", "any", "race", "all_settled").String())
		node, home = v, &v.Part
	case "loop":
		v := &blueprint.Loop{Counter: o.expr("counter"), Cond: o.expr("cond"), Body: o.node("body")}
		if most := o.unsigned("max", required, 32); most != nil {
			v.Max = uint32(*most)
		}
		node, home = v, &v.Part
	case "try":
		v := &blueprint.Try{Body: o.node("body"), Catch: o.node("catch")}
		if errAt := o.take("err_at", nullable); errAt != nil {
			v.ErrAt = o.exprOf("err_at", errAt)
		}
		node, home = v, &v.Part
	case "assign", "let":
		v := &blueprint.Assign{At: o.assignTarget(kind == "let"), Value: o.expr("value"), Let: kind == "let"}
		node, home = v, &v.Part
	default:
		o.unknownVariant("kind")
		return &blueprint.BadNode{Part: part}
	}
	o.close()
	*home = part
	if try, ok := node.(*blueprint.Try); ok && try.ErrAt == nil && try.Unknown("err_at") {
		try.ErrAt = &blueprint.BadExpr{Part: o.bad("err_at", nil)}
	}
	return node
}

func (o *object) children() []blueprint.Node {
	list := cmp.Or(o.typed("children", required, syntax.Array), o.misspeltFor("children", syntax.Array))
	var children []blueprint.Node
	if list == nil || list.Partial {
		// What was lost could have stood anywhere; first, it excuses every read.
		children = append(children, o.nodeOf("children", nil))
	}
	if list != nil {
		children = slices.Grow(children, len(list.Children))
		for _, item := range list.Children {
			if o.flooded() {
				return append(children, o.nodeOf("children", nil))
			}
			children = append(children, o.nodeOf("children", item))
		}
	}
	return children
}

// assignTarget reads `at`, which is any Expr for an engine without `let`. With `let`,
// it is a path string or, for `assign` only, a `path` expression.
func (o *object) assignTarget(let bool) blueprint.Expr {
	n := o.take("at", required)
	if !o.engine.Has(blueprint.FeatureLet) && (let || n.Is(syntax.String)) {
		o.misfit(o.part.Src)
	}
	if n.Is(syntax.String) {
		if path, ok := o.path("at", n); ok {
			return &blueprint.PathExpr{Part: blueprint.Part{Src: n}, Path: path, At: n}
		}
	}
	if let && n != nil {
		return &blueprint.BadExpr{Part: o.bad("at", n)}
	}
	target := o.exprOf("at", n)
	if op := n.Get("op"); o.engine.Has(blueprint.FeatureLet) && op.Is(syntax.String) && op.Text != "path" {
		o.misfit(n)
		o.unread("at")
		return &blueprint.BadExpr{Part: blueprint.Part{Src: n, Unread: []string{"*"}}}
	}
	return target
}

func (o *object) path(key string, n *syntax.Node) (blueprint.Path, bool) {
	path, err := blueprint.ParsePath(n.Text)
	switch {
	case err != nil:
		o.wrong(key, n)
	case !o.affords(path, n):
		o.unread(key)
		return path, false
	case path.Ctx && !o.engine.Has(blueprint.FeatureCtxRoot):
		o.misfit(o.part.Src)
	}
	return path, err == nil
}

// expr reads the expression at key.
func (o *object) expr(key string) blueprint.Expr { return o.exprOf(key, o.take(key, required)) }

func (o *object) exprOf(key string, n *syntax.Node) blueprint.Expr {
	if n.Is(syntax.Object) {
		return o.expression(n)
	}
	return &blueprint.BadExpr{Part: o.bad(key, n)}
}

func (d *decoder) expression(n *syntax.Node) blueprint.Expr {
	var part blueprint.Part
	o := d.open(n, &part)
	var expr blueprint.Expr
	var home *blueprint.Part
	switch op := blueprint.Op(o.tag("op")); op {
	case "path":
		if at := o.typed("at", required, syntax.String); at != nil {
			if path, ok := o.path("at", at); ok {
				v := &blueprint.PathExpr{Path: path, At: at}
				expr, home = v, &v.Part
			}
		}
	case "lit":
		if value := o.value("value", required); !part.Unknown("value") {
			v := &blueprint.Lit{Value: value}
			expr, home = v, &v.Part
		}
	case blueprint.OpEq, blueprint.OpNe, blueprint.OpLt, blueprint.OpLte, blueprint.OpGt, blueprint.OpGte,
		blueprint.OpAdd, blueprint.OpSub, blueprint.OpMul, blueprint.OpDiv, blueprint.OpMod:
		v := &blueprint.Binary{Op: op, LHS: o.expr("lhs"), RHS: o.expr("rhs")}
		expr, home = v, &v.Part
	case blueprint.OpIn:
		v := &blueprint.Binary{Op: op, LHS: o.expr("needle"), RHS: o.expr("haystack")}
		expr, home = v, &v.Part
	case blueprint.OpNot, blueprint.OpExists, blueprint.OpLen:
		v := &blueprint.Unary{Op: op, Arg: o.expr("arg")}
		expr, home = v, &v.Part
	case blueprint.OpAnd, blueprint.OpOr:
		v := &blueprint.Logic{Op: op, Args: o.args()}
		expr, home = v, &v.Part
	case "call_extern":
		v := &blueprint.Extern{Ref: o.str("ref", required), Args: o.args()}
		expr, home = v, &v.Part
	default:
		o.unknownVariant("op")
		return &blueprint.BadExpr{Part: part}
	}
	o.close()
	if expr == nil {
		return &blueprint.BadExpr{Part: part}
	}
	*home = part
	return expr
}

func (o *object) args() []blueprint.Expr {
	list := o.typed("args", required, syntax.Array)
	var args []blueprint.Expr
	if list == nil || list.Partial {
		args = append(args, o.exprOf("args", nil))
	}
	if list != nil {
		for _, item := range list.Children {
			if o.flooded() {
				return append(args, o.exprOf("args", nil))
			}
			args = append(args, o.exprOf("args", item))
		}
	}
	return args
}
