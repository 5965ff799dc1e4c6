package decode

import (
	"cmp"
	"fmt"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

// An explainer asks the schema what is wrong with each misfit, and words the answer.
type explainer struct {
	engine blueprint.Engine
	// top is the value that was decoded, and topType its type.
	top     *syntax.Node
	topType *shape.Type
	misfits map[*syntax.Node]bool
	// standsFor is the decoder's.
	standsFor map[*syntax.Node]string
	// variants spares a search for the tag of an object that holds many misfits.
	variants map[*syntax.Node]*shape.Type
	problems []diag.Diagnostic
}

// explain says what is wrong with the misfits in top, a value of the named type.
func (d *decoder) explain(top *syntax.Node, name string) []diag.Diagnostic {
	if len(d.misfits) == 0 {
		return d.refusal
	}
	e := &explainer{engine: d.engine, top: top, topType: shape.Named(name, d.engine), problems: d.refusal, standsFor: d.standsFor}
	e.misfits, e.variants = map[*syntax.Node]bool{}, map[*syntax.Node]*shape.Type{}
	var once []*syntax.Node
	for _, n := range d.misfits {
		if !e.misfits[n] {
			e.misfits[n], once = true, append(once, n)
		}
	}
	for i := 0; i < len(once) && !e.full(); i++ {
		e.misfit(once[i])
	}
	if e.full() {
		last := &e.problems[maxProblems]
		*last = diag.Diagnostic{
			Rule: "limit-exceeded", Span: last.Span, Pointer: last.Pointer,
			Message: fmt.Sprintf("more than %d things do not fit the format; bpc lists no more", maxProblems),
			Help:    "fix those, and check again",
		}
		return e.problems[:maxProblems+1]
	}
	if len(e.problems) == 0 && syntax.Whole(top) {
		// The decoder's verdict stands, should the schema ever fail to see why.
		e.report(syntax.Problem(once[0], "invalid-value", "this does not fit the Blueprint format"))
	}
	return e.problems
}

func (e *explainer) full() bool { return len(e.problems) > maxProblems }

func (e *explainer) misfit(n *syntax.Node) {
	declared := e.typeAt(n)
	if !syntax.ReadsAsObject(n) {
		e.value(n, declared)
		return
	}
	if declared == nil || len(declared.Fields) == 0 {
		return // it lies in something that is refused as a whole
	}
	if e.builtMisfit(n, declared) || e.bareFlow(n, declared) {
		return
	}
	t := e.variant(declared, n)
	if e.isEarlyLet(declared, n) {
		e.earlyLet(n)
	}
	faults := e.validate(n, t)
	if t.Tag != "" && t == declared {
		if faults.missing {
			e.missingTag(n, t)
		}
	} else if faults.missing || faults.unknown {
		e.keys(n, t)
	}
	for _, v := range faults.values {
		if !e.full() {
			e.value(v.node, v.want)
		}
	}
}

// bareFlow deals with a file that holds a flow node and no Blueprint around it.
func (e *explainer) bareFlow(n *syntax.Node, t *shape.Type) bool {
	if t.Name != "Blueprint" || n.Get("flow") != nil || shape.Newest("Node").Of(n).Name == "Node" {
		return false
	}
	if notation(n) == syntax.Lua {
		e.report(syntax.Problem(n, "wrong-type", "the script returns a flow, not a Blueprint")).
			help("return it inside the Blueprint's table: `return { id = \"…\", flow = …, agents = { … } }`")
		return true
	}
	e.report(syntax.Problem(n.Get("kind"), "wrong-type", "this is a flow, not a Blueprint")).
		help("put it under `flow`, beside an `id` and the `agents` that its steps call")
	return true
}

// typeAt returns the type of the place where n stands, or nil.
func (e *explainer) typeAt(n *syntax.Node) *shape.Type {
	switch n {
	case e.top:
		return e.topType
	case nil:
		return nil
	}
	return e.typeOf(n.Parent()).Child(cmp.Or(e.standsFor[n], n.Key))
}

// typeOf returns the type of the container n itself, or nil.
func (e *explainer) typeOf(n *syntax.Node) *shape.Type {
	t, known := e.variants[n]
	if !known {
		t = e.variant(e.typeAt(n), n)
		e.variants[n] = t
	}
	return t
}

// variant is t.Of(n), but a `let` that comes too early is still checked, as the `assign` that it stands for.
func (e *explainer) variant(t *shape.Type, n *syntax.Node) *shape.Type {
	if e.isEarlyLet(t, n) {
		return t.Variant("assign")
	}
	return t.Of(n)
}

// A problem is a diagnostic that is being worded.
type problem struct{ *diag.Diagnostic }

func (e *explainer) report(d diag.Diagnostic) problem {
	e.problems = append(e.problems, d)
	return problem{&e.problems[len(e.problems)-1]}
}

func (p problem) help(format string, args ...any) problem {
	p.Help = fmt.Sprintf(format, args...)
	return p
}

// How sure a fix is.
const (
	safe  = true
	guess = false
)

// fix returns what offers an edit, if one could be made: p.fix(…)(edit.Key(…)).
func (p problem) fix(isSafe bool, title string) func(diag.Edit, bool) {
	return func(e diag.Edit, ok bool) {
		if ok {
			p.Fixes = append(p.Fixes, diag.Fix{Title: title, Safe: isSafe, Edits: []diag.Edit{e}})
		}
	}
}
