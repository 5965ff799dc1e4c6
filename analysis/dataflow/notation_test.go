package dataflow_test

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
)

// The tests write flows as Go statements:
//
//	a.b = c                          assigns $.c to $.a.b; ctx is $, and a raw string is JSON
//	out = name(in)                   a step; see contracts and schemas for the agents that have one
//	if c { } else { }                a branch
//	loop(n, 3, cond, func() { })     a loop with the counter $.n
//	try(func() { }, func() { }, e)   a try; e may be left out
//	out = all(item, list, func() {}) a fanout; also any, race and all_settled
//	defaults(`{}`)                   default_init_ctx
//	launch(`{}`)                     launch_schema
//	broken()                         a node, or an expression, that cannot be read

type object = map[string]any

var contracts = map[string]object{
	"gate":   {"channel": "body", "values": []string{"PASS", "BLOCKED"}},
	"triage": {"channel": "body", "values": []string{"bug", "docs", "other"}},
	"yesno":  {"channel": "body", "values": []string{"true", "false"}},
	"review": {"channel": "part", "values": []string{"PASS", "BLOCKED"}},
}

var schemas = map[string]string{
	"score": `{"type": "integer", "minimum": 0, "maximum": 2}`,
	"info":  `{"required": ["ok"], "properties": {"ok": {"type": "boolean"}, "k": {"enum": [1, null]}}}`,
	"source": `{"oneOf": [{"required": ["kind", "k"], "properties": {"kind": {"const": "file"}, "k": {"const": 2}}},
		{"required": ["kind"], "properties": {"kind": {"const": "url"}}}]}`,
	"split":  `{"type": "array", "items": {"enum": [1, 2]}, "maxItems": 2}`,
	"name":   `{"type": "string", "minLength": 1, "not": {"const": "main"}}`,
	"rate":   `{"type": "number", "minimum": 0, "maximum": 1}`,
	"search": `{"type": "array", "items": {"required": ["path"], "properties": {"path": {"type": "string"}, "line": {"type": "integer"}}}}`,
}

type translator struct {
	blueprint object
	agents    map[string]bool
}

// compile compiles a flow for the newest engine, on a launch if that is not empty.
func compile(t testing.TB, flow, launch string) *compiler.Result {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p; func f() {\n"+flow+"\n}", parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	tr := translator{object{"id": "t"}, map[string]bool{}}
	tr.blueprint["flow"] = tr.node(file.Decls[0].(*ast.FuncDecl).Body)
	agents := []object{}
	for _, name := range slices.Sorted(maps.Keys(tr.agents)) {
		agent := object{"name": name, "kind": "rust_fn", "spec": object{"fn_id": name}, "verdict": contracts[name]}
		if schema := schemas[name]; schema != "" {
			agent["profile"] = object{"extras": object{"output_schema": json.RawMessage(schema)}}
		}
		agents = append(agents, agent)
	}
	tr.blueprint["agents"] = agents
	text, err := json.Marshal(tr.blueprint)
	if err != nil {
		t.Fatal(err)
	}
	return compileJSON(t, text, launch, blueprint.Engine{})
}

func compileJSON(t testing.TB, text []byte, launch string, engine blueprint.Engine) *compiler.Result {
	t.Helper()
	opts := compiler.Options{Engine: engine}
	if launch != "" {
		opts.Launch = readValue(t, launch)
	}
	result, err := compiler.Compile(t.Context(), "t.bp.json", text, opts)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func readValue(t testing.TB, text string) *blueprint.Value {
	t.Helper()
	value, problems := compiler.ReadValue("value.json", []byte(text))
	if value == nil {
		t.Fatalf("%s: %v", text, problems)
	}
	return value
}

// runFails are the rules that foresee a failure, and flowRules all that the corpus judges.
var (
	runFails = []string{"read-before-write", "maybe-unset-read", "lane-write-escapes", "try-write-rolled-back", "misspelt-read",
		"missing-input", "undeclared-input", "impossible-read", "type-mismatch", "write-target-not-path"}
	flowRules = slices.Concat(runFails, []string{"path-as-literal", "constant-condition", "loop-never-progresses", "fanout-item-unused", "analysis-incomplete"})
)

func raised(result *compiler.Result, rules []string) []diag.Diagnostic {
	return slices.DeleteFunc(slices.Clone(result.Diagnostics), func(d diag.Diagnostic) bool { return !slices.Contains(rules, d.Rule) })
}

func (tr *translator) node(s ast.Stmt) object {
	switch s := s.(type) {
	case *ast.BlockStmt:
		children := []object{}
		for _, child := range s.List {
			children = append(children, tr.node(child))
		}
		if len(children) == 1 {
			return children[0]
		}
		return object{"kind": "seq", "children": children}
	case *ast.IfStmt:
		return object{"kind": "branch", "cond": tr.expr(s.Cond), "then": tr.node(s.Body), "else": tr.node(s.Else)}
	case *ast.AssignStmt:
		return tr.write(tr.expr(s.Lhs[0]), s.Rhs[0])
	case *ast.ExprStmt:
		switch name, args := call(s.X); name {
		case "loop":
			return object{"kind": "loop", "counter": tr.expr(args[0]), "max": tr.expr(args[1])["value"], "cond": tr.expr(args[2]), "body": tr.body(args[3])}
		case "try":
			try := object{"kind": "try", "body": tr.body(args[0]), "catch": tr.body(args[1])}
			if len(args) > 2 {
				try["err_at"] = tr.expr(args[2])
			}
			return try
		case "defaults":
			tr.blueprint["default_init_ctx"] = tr.expr(args[0])["value"]
		case "launch":
			tr.blueprint["hints"] = object{"global": object{"launch_schema": tr.expr(args[0])["value"]}}
		default:
			return object{"kind": name}
		}
	}
	return object{"kind": "seq", "children": []object{}}
}

func (tr *translator) body(e ast.Expr) object { return tr.node(e.(*ast.FuncLit).Body) }

func call(e ast.Expr) (string, []ast.Expr) {
	if c, ok := e.(*ast.CallExpr); ok {
		return c.Fun.(*ast.Ident).Name, c.Args
	}
	return "", nil
}

func (tr *translator) write(target object, value ast.Expr) object {
	switch name, args := call(value); name {
	case "", "exists", "len", "in", "host", "broken":
		return object{"kind": "let", "at": target["at"], "value": tr.expr(value)}
	case "all", "any", "race", "all_settled":
		return object{"kind": "fanout", "join": name, "bind": tr.expr(args[0]), "items": tr.expr(args[1]), "body": tr.body(args[2]), "out": target}
	default:
		tr.agents[name] = true
		return object{"kind": "step", "ref": name, "in": tr.expr(append(args, ast.NewIdent("nil"))[0]), "out": target}
	}
}

var operators = map[token.Token]string{
	token.EQL: "eq", token.NEQ: "ne", token.LSS: "lt", token.LEQ: "lte", token.GTR: "gt", token.GEQ: "gte",
	token.ADD: "add", token.SUB: "sub", token.MUL: "mul", token.QUO: "div", token.REM: "mod", token.LAND: "and", token.LOR: "or",
}

func (tr *translator) expr(e ast.Expr) object {
	lit := func(text string) object { return object{"op": "lit", "value": json.RawMessage(text)} }
	switch e := e.(type) {
	case *ast.ParenExpr:
		return tr.expr(e.X)
	case *ast.BasicLit:
		return lit(strings.Trim(e.Value, "`"))
	case *ast.Ident:
		if _, err := strconv.ParseBool(e.Name); err == nil && len(e.Name) > 1 || e.Name == "nil" {
			return lit(strings.Replace(e.Name, "nil", "null", 1))
		}
		return object{"op": "path", "at": strings.TrimSuffix("$."+e.Name, ".ctx")}
	case *ast.SelectorExpr:
		return object{"op": "path", "at": tr.expr(e.X)["at"].(string) + "." + e.Sel.Name}
	case *ast.UnaryExpr:
		return object{"op": "not", "arg": tr.expr(e.X)}
	case *ast.BinaryExpr:
		if e.Op == token.LAND || e.Op == token.LOR {
			return object{"op": operators[e.Op], "args": []object{tr.expr(e.X), tr.expr(e.Y)}}
		}
		return object{"op": operators[e.Op], "lhs": tr.expr(e.X), "rhs": tr.expr(e.Y)}
	}
	switch name, args := call(e); name {
	case "in":
		return object{"op": name, "needle": tr.expr(args[0]), "haystack": tr.expr(args[1])}
	case "host":
		return object{"op": "call_extern", "ref": name, "args": []object{tr.expr(args[0])}}
	case "broken":
		return object{"op": name}
	default:
		return object{"op": name, "arg": tr.expr(args[0])}
	}
}
