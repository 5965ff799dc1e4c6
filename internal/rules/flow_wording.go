package rules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/syntax"
)

// mostRelated is how many writers, or turns, one finding points at.
const mostRelated = 3

// shownPath writes a path for a message, cut if it is long.
func shownPath(path blueprint.Path) string { return shownExpr(&blueprint.PathExpr{Path: path}) }

func shownExpr(e blueprint.Expr) string { return "`" + phrase.Expr(e) + "`" }

// exprPlace is where a finding about an expression goes: in a path, at its text.
func exprPlace(e blueprint.Expr) *syntax.Node {
	if path, ok := e.(*blueprint.PathExpr); ok {
		return path.At
	}
	return e.Source()
}

// memberPlace is a node's member, or the node if a builder wrote none.
func memberPlace(n blueprint.Node, key string) *syntax.Node {
	return cmp.Or(n.Source().Get(key), n.Source())
}

// targetFor returns the target by which a writer gives path.
func targetFor(writer blueprint.Node, path blueprint.Path) blueprint.Expr {
	targets := blueprint.Targets(writer)
	for _, target := range targets {
		if e, ok := target.(*blueprint.PathExpr); ok && e.Path.Overlaps(path) {
			return e
		}
	}
	return targets[len(targets)-1]
}

// writerCalled names a node that writes. A try writes only its error.
func writerCalled(n blueprint.Node) string {
	if _, isTry := n.(*blueprint.Try); isTry && syntax.MakerOf(n.Source()) == nil {
		return "a failed `try`"
	}
	return phrase.Node(n)
}

// relateWriters points at where path is written; when says on what terms.
func (f *Finding) relateWriters(writers []blueprint.Node, path blueprint.Path, when string) *Finding {
	for _, w := range writers[:min(len(writers), mostRelated)] {
		target := targetFor(w, path)
		what := "it"
		if e, ok := target.(*blueprint.PathExpr); ok && !e.Path.Equal(path) {
			what = shownPath(e.Path)
		}
		// A stage and its retry write at one place.
		if at := exprPlace(target); !slices.ContainsFunc(f.Related, func(r diag.Related) bool { return r.Span == syntax.Mark(at) }) {
			f.Relate(at, "%s writes %s here%s", writerCalled(w), what, when)
		}
	}
	return f
}

// relateTurn points at what decides a turn.
func (f *Finding) relateTurn(t dataflow.Turn, message string) {
	at := memberPlace(t.Node, "kind")
	if cond := blueprint.Input(t.Node); cond != nil {
		at = exprPlace(cond)
	}
	f.Relate(at, "%s", message)
}

// describeTurn says when a run takes a turn, as a clause to follow "when".
func (p *Pass) describeTurn(t dataflow.Turn) string {
	maker := syntax.MakerOf(t.Node.Source())
	switch n := t.Node.(type) {
	case *blueprint.Branch:
		// A pipeline's author has seen no condition, so only one plain comparison is worth spelling out.
		if e, ok := n.Cond.(*blueprint.Binary); maker != nil && (!ok || e.Op != blueprint.OpEq) {
			if t.Taken {
				return maker.String() + " applies"
			}
			return maker.String() + " does not apply"
		}
		return p.describeOutcome(n.Cond, t.Taken)
	case *blueprint.Loop:
		if maker != nil {
			if t.Taken {
				return maker.String() + " runs"
			}
			return maker.String() + " is not needed"
		}
		if t.Taken {
			return p.describeOutcome(n.Cond, true)
		}
		return "the loop runs no round"
	case *blueprint.Try:
		if t.Taken {
			return "the `try` succeeds"
		}
		if step, ok := n.Body.(*blueprint.Step); ok {
			return writerCalled(step) + " fails"
		}
		return "the `try` fails"
	}
	return "a lane runs"
}

// A routeTest is an outcome of comparing a path with a literal.
type routeTest struct {
	read  *blueprint.PathExpr
	value blueprint.Expr
	equal bool
}

func routeTestOf(cond blueprint.Expr, holds bool) (routeTest, bool) {
	switch e := cond.(type) {
	case *blueprint.Unary:
		if e.Op == blueprint.OpNot {
			return routeTestOf(e.Arg, !holds)
		}
	case *blueprint.Binary:
		read, isRead := e.LHS.(*blueprint.PathExpr)
		if _, isLit := e.RHS.(*blueprint.Lit); isRead && isLit && (e.Op == blueprint.OpEq || e.Op == blueprint.OpNe) {
			return routeTest{read, e.RHS, holds == (e.Op == blueprint.OpEq)}, true
		}
	}
	return routeTest{}, false
}

// describeValue says what a path holds or does not: in an agent's terms if that is its answer.
func (p *Pass) describeValue(read *blueprint.PathExpr, is bool, what string) string {
	step := p.answerAt(read)
	switch {
	case step != nil && is:
		return syntax.Quote(step.Ref.String()) + " answers " + what
	case step != nil:
		return syntax.Quote(step.Ref.String()) + " answers anything but " + what
	case is:
		return shownExpr(read) + " is " + what
	}
	return shownExpr(read) + " is not " + what
}

// describeOutcome says that a condition holds, or does not.
func (p *Pass) describeOutcome(cond blueprint.Expr, holds bool) string {
	if test, ok := routeTestOf(cond, holds); ok {
		return p.describeValue(test.read, test.equal, phrase.Expr(test.value))
	}
	if e, ok := cond.(*blueprint.Unary); ok && e.Op == blueprint.OpNot {
		return p.describeOutcome(e.Arg, !holds)
	}
	return shownExpr(cond) + " is " + strconv.FormatBool(holds)
}

// describeSkips says when a run misses the writers of a read, as clauses to follow "when".
func (p *Pass) describeSkips(fault *dataflow.Fault) (when []string) {
	switch read, missed := missedRoutes(fault.Skips); {
	case len(missed) > mostRelated && fault.Routed != nil:
		return []string{p.describeValue(read, true, phrase.Expr(&blueprint.Lit{Value: fault.Routed}))}
	case len(missed) > mostRelated:
		return []string{p.describeValue(read, true, "what none of the tests looks for")}
	case len(missed) > 1:
		return []string{p.describeValue(read, false, strings.Join(missed, " or "))}
	}
	for i, t := range fault.Skips {
		if i == mostRelated {
			return append(when, "the other writes are skipped too")
		}
		if told := p.describeTurn(t); !slices.Contains(when, told) {
			when = append(when, told)
		}
	}
	return when
}

// missedRoutes returns the path that some turns all compare, and the literals that it does not equal. It is nil for other turns.
func missedRoutes(turns []dataflow.Turn) (read *blueprint.PathExpr, missed []string) {
	for _, t := range turns {
		_, isBranch := t.Node.(*blueprint.Branch)
		test, ok := routeTestOf(blueprint.Input(t.Node), t.Taken)
		if !isBranch || !ok || test.equal || read != nil && !read.Path.Equal(test.read.Path) {
			return nil, nil
		}
		read, missed = cmp.Or(read, test.read), append(missed, phrase.Expr(test.value))
	}
	return read, slices.Compact(missed)
}

// answerAt returns a step of the one agent whose answer, or verdict, a read finds; or nil.
func (p *Pass) answerAt(read *blueprint.PathExpr) *blueprint.Step {
	fact := p.Flow.At(read).Lookup(read.Path)
	var step *blueprint.Step
	for _, w := range fact.Writers {
		s, ok := w.(*blueprint.Step)
		if !ok || fact.Presence != dataflow.Set || fact.FromLaunch || step != nil && s.Ref.String() != step.Ref.String() {
			return nil
		}
		if out, ok := s.Out.(*blueprint.PathExpr); !ok || !fact.Verdict && !out.Path.Equal(read.Path) {
			return nil
		}
		step = s
	}
	return step
}

// readsCtx reports whether a turn depends on anything.
func readsCtx(t dataflow.Turn) bool {
	_, isLit := blueprint.Input(t.Node).(*blueprint.Lit)
	return !isLit
}

// describeFact describes a value, such as `the string "a"` or `a number or a list`.
func describeFact(fact dataflow.Fact) string {
	if len(fact.Values) == 1 && !fact.Verdict {
		switch v := fact.Values[0]; v.Kind {
		case syntax.String:
			return "the string " + syntax.Quote(v.Text)
		case syntax.Number:
			return "the number " + v.Text
		case syntax.Bool:
			return v.Text
		}
	}
	if fact.Verdict && len(fact.Kinds) == 1 {
		return "a verdict string"
	}
	if fact.Kinds == nil {
		return "another value"
	}
	kinds := make([]string, len(fact.Kinds))
	for i, kind := range fact.Kinds {
		kinds[i] = kind.String()
	}
	return strings.Join(kinds, " or ")
}
