package decode

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

func (e *explainer) wrongType(n *syntax.Node, want *shape.Type) {
	wanted := want.String()
	if len(want.Fields) > 0 && want.Title == n.Key {
		wanted = "an object" // and not "`verdict` must be a verdict"
	}
	p := e.report(syntax.Problem(n, "wrong-type", "%s must be %s, but %s", nameOf(n), wanted, found(n)))
	if via := syntax.ViaOf(n); via != nil && syntax.FormatOf(n) == syntax.Text {
		p.Span, p.Related = via.Span, p.Related[min(1, len(p.Related)):] // the fault is the reference's, not the file's
	}
	switch {
	case n.Parent() == nil:
		p.help("a Blueprint is an object with at least an `id` and a `flow`")
	case n.Kind == syntax.Null:
		e.adviseOnNull(p, n)
	case adviseInLua(p, n, want):
	case want.Name == "Expr":
		adviseOnExpr(p, n)
	case want.Name == "Node" && n.Kind == syntax.Array && len(n.Children) == 0:
		p.help("to do nothing, write `%s`", emptySeq(n))
	case want.Name == "Node" && n.Kind == syntax.Array:
		p.help("to run several nodes, make them the `children` of a `seq`")
	case want.Name == "Agent" && syntax.FormatOf(n) == syntax.Text:
		p.help("to read an agent from a file, write `$agent_md` in place of `$file`")
	case want.Name == "Agent" && namesMarkdown(n):
		p.help("to read the agent from this file, give its name as the key `$agent_md` of an object")
	case want.Name == "Runner" && n.Kind == syntax.String:
		p.help("an agent picks a named runner with `runner_ref`; this key takes an object with a `backend`")
	case want.Name == "Version":
		p.help(versionHelp)
	case want.Path:
		adviseOnPath(p, n)
	case want.Takes(syntax.String) && len(want.Enum) == 0:
		adviseOnString(p, n)
	case want.Takes(syntax.Array) && want.Elem.Takes(n.Kind):
		adviseOnList(p, n, want.Elem)
	case want.Elem != nil && n.Kind == syntax.Array && notation(n) == syntax.Lua && len(n.Children) == 0:
		p.help("Lua's `{}` becomes a list, which the engine refuses here: leave the key out")
	case want.Takes(syntax.Bool) && n.Kind == syntax.String:
		if meant := truths[strings.ToLower(n.Text)]; meant != "" {
			p.help("write `%s`, with no quotes", meant).fix(guess, "change to `"+meant+"`")(replace(n, meant))
		}
	case want.Takes(syntax.Number) && n.Kind == syntax.String && isDigits(n.Text) && len(n.Text) < len(want.Max):
		meant := strings.TrimLeft(n.Text[:len(n.Text)-1], "0") + n.Text[len(n.Text)-1:]
		p.help("write just `%s`", meant).fix(guess, "change to `"+meant+"`")(replace(n, meant))
	case want.Name == "Lints":
		p.help("give each rule's name as a key, with `allow`, `warn` or `deny` as its value")
	case len(want.Fields) > 0:
		p.help("write %s", outlineOf(want))
	}
}

// outlineOf says how an object of type t is written.
func outlineOf(t *shape.Type) string {
	if t.Tag != "" {
		return "an object whose `" + t.Tag + "` is " + t.Child(t.Tag).String()
	}
	var required []string
	for _, f := range t.Fields {
		if f.Required {
			required = append(required, f.Key)
		}
	}
	if required == nil {
		return "an object, with keys such as `" + t.Fields[0].Key + "`"
	}
	return "an object with " + syntax.List(required, "and")
}

// adviseOnList helps with n, which stands where a list of item should.
func adviseOnList(p problem, n *syntax.Node, item *shape.Type) {
	switch {
	case n.Kind == syntax.Object && len(n.Children) == 0:
		p.help("write an empty list")
	case n.Kind == syntax.Object && item.Field("name") != nil && item.Field(n.Children[0].Key) == nil:
		p.help("write a list, and give each %s its name as the key `name`", item.Title)
	case n.Key == "argv" && strings.Contains(n.Text, " "):
		p.help("no shell splits it: make the program and each argument an item of a list")
	case strings.Contains(n.Text, ","):
		p.help("write a list, with an item for each part between the commas")
	default:
		p.help("write it as a list, even for one item")
	}
}

var truths = map[string]string{"true": "true", "yes": "true", "on": "true", "false": "false", "no": "false", "off": "false"}

func (e *explainer) adviseOnNull(p problem, n *syntax.Node) {
	switch f := e.typeOf(n.Parent()).Field(n.Key); {
	case f == nil:
		p.help("give it a value, or remove it")
	case f.Type.Name == "Node":
		p.help("to do nothing, write `%s`", emptySeq(n))
	case f.Type.Name == "Expr" && !isTarget(n):
		p.help("for the value null, write `%s`", literal(n, "null"))
	case f.Required:
		p.help("give it a value")
	default:
		p.help("give it a value, or leave the key out")
	}
}

// isTarget reports whether the expression n says where a node writes.
func isTarget(n *syntax.Node) bool {
	return slices.Contains([]string{"out", "at", "bind", "counter", "err_at"}, n.Key)
}

func adviseOnExpr(p problem, n *syntax.Node) {
	switch {
	case isPath(n):
		// The bare word `ctx` could as well be meant as text.
		p.help("a path goes in a `path` expression: `%s`", pathExpr(n, n.Text)).
			fix(n.Text != "ctx", "make it a `path` expression")(edit.PathExpr(n))
	case adviseOnCondition(p, n):
	case isTarget(n) || n.Kind == syntax.String && strings.HasPrefix(n.Text, "$."):
		p.help("write a `path` expression, such as `%s`", pathExpr(n, "$.result"))
	case n.Kind == syntax.Bool || n.Kind == syntax.Number:
		p.help("a fixed value goes in a `lit` expression: `%s`", literal(n, numeral(n)))
	default:
		p.help("a fixed value goes in a `lit` expression: `%s`", literal(n, "…"))
	}
}

func adviseOnPath(p problem, n *syntax.Node) {
	at := n.Get("at")
	if !isPath(at) {
		p.help("write it as a plain string, such as \"$.done\"")
		return
	}
	p.help("write it as a plain string: %s", syntax.Quote(at.Text))
	// The text that goes must hold no comment or anchor.
	op := n.Get("op")
	if op.Is(syntax.String) && op.Text == "path" && len(n.Children) == 2 &&
		notation(n) != syntax.Lua && !strings.ContainsAny(n.Span.Text(), "#&") {
		p.fix(safe, "make it a plain string")(replace(n, edit.Quote(syntax.FormatOf(n), at.Text, at.Span.Text())))
	}
}

func adviseOnString(p problem, n *syntax.Node) {
	switch {
	case n.Kind == syntax.Number || n.Kind == syntax.Bool:
		p.help("put it in quotes")
		if written := n.Span.Text(); !strings.ContainsAny(written, `"'\`) {
			p.fix(guess, "put it in quotes")(replace(n, `"`+written+`"`))
		}
	case n.Get("$file") != nil:
		p.help("`$file` takes a file's name, and must be the only key of its object")
	case len(n.Children) == 1 && isFileKey(n.Children[0].Key):
		p.help("did you mean `$file`?").fix(guess, "change to `$file`")(edit.Key(n.Children[0], "$file"))
	case n.Get("op") != nil:
		p.help("this is fixed before the run, so no expression can give it")
	case notation(n) == syntax.YAML && !strings.Contains(n.Span.Text(), "\n"):
		p.help("if it is meant as text, put it in quotes: YAML reads `{…}`, `[…]` and `a: b` as structure")
	}
}

func isFileKey(key string) bool {
	_, slip := near.Suggest(key, []string{"$file"})
	return slip || key == "$ref" || key == "$include"
}
