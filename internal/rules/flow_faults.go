package rules

import (
	"slices"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// eachFault calls report for the faults of the given kinds that no other mistake explains.
func (p *Pass) eachFault(report func(*dataflow.Fault), kinds ...dataflow.FaultKind) {
	for i := range p.Flow.Faults {
		if fault := &p.Flow.Faults[i]; slices.Contains(kinds, fault.Kind) && !p.holdsQuotedPath(fault.Expr) && !p.gatesFanout(fault) {
			report(fault)
		}
	}
}

// gatesFanout reports whether the fault is a pipeline's gate on a fanout, of which the builder has warned.
func (p *Pass) gatesFanout(fault *dataflow.Fault) bool {
	return len(fault.Got) > 0 && slices.Contains(fault.Got[0].Kinds, syntax.Array) &&
		syntax.ConditionMaker(fault.Expr.Source()).Is(syntax.OptionGate) && p.readerRaised(dslGateOnFanout)
}

// reportFault reports at a fault, and says how a run gets there if not every run does.
func (p *Pass) reportFault(fault *dataflow.Fault, at *syntax.Node, format string, args ...any) *Finding {
	f := p.Report(at, format, args...)
	if step, ok := fault.Node.(*blueprint.Step); ok {
		f.About(p.agents.Get(step.Ref.String()))
	}
	for _, t := range slices.Backward(fault.Way) {
		if _, isLane := t.Node.(*blueprint.Fanout); isLane || t.Node == fault.Barrier || slices.Contains(fault.Skips, t) || !readsCtx(t) {
			continue
		}
		f.relateTurn(t, "a run gets here when "+p.describeTurn(t))
		break
	}
	switch fault.TakenBy.(type) {
	case *blueprint.Fanout:
		f.Message += "; its lane fails"
	case *blueprint.Try:
		if fault.Doomed {
			f.Message += "; the `try` around it always fails"
		} else {
			f.Message += "; the `try` around it takes the failure"
		}
	}
	f.Witness = fault.Witness
	return f
}

// explained reports whether another mistake has been found in e.
func (p *Pass) explained(e blueprint.Expr) (found bool) {
	blueprint.WalkExpr(e, func(e blueprint.Expr) bool {
		found = found || p.faultAt(e) != nil
		return !found
	})
	return found || p.holdsQuotedPath(e)
}

func (p *Pass) faultAt(e blueprint.Expr) *dataflow.Fault {
	if p.faults == nil {
		p.faults = map[blueprint.Expr]*dataflow.Fault{}
		for i, fault := range p.Flow.Faults {
			p.faults[fault.Expr] = &p.Flow.Faults[i]
		}
	}
	return p.faults[e]
}
