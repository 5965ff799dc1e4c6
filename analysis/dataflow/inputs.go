package dataflow

import "github.com/bpc/bpc/blueprint"

// Need says how much a flow depends on an input.
type Need uint8

// The needs.
const (
	// Required is read on every way through the flow.
	Required Need = iota
	// Conditional is read on some ways.
	Conditional
	// Defaulted has a value in `default_init_ctx`.
	Defaulted
	// Optional is read only behind `exists` or in a try, or is the whole ctx.
	Optional
)

// An Input is a path that a flow reads from its launch.
type Input struct {
	Path blueprint.Path
	Need Need
	// Default is the value of a Defaulted input.
	Default *blueprint.Value
	// Readers are in the order of a run.
	Readers []Reader
	// Written is set if a node writes the path too, but not in time: it is an input only through a Fault.
	Written bool
}

// A Reader is a read, and the node that makes it.
type Reader struct {
	Node blueprint.Node
	Expr *blueprint.PathExpr
}

type input struct {
	Input
	sym *symbol
	// missed are the runs that fail for want of it.
	missed cond
}

func (a *analysis) noteInput(e *blueprint.PathExpr, s *symbol, missed cond) {
	if a.unreached {
		return
	}
	p := s.place
	if p.input == nil {
		p.input = &input{sym: s}
		a.inputs = append(a.inputs, p.input)
	}
	p.input.Readers = append(p.input.Readers, Reader{a.node, e})
	if !a.probing && !a.guarded {
		p.input.missed = a.or(p.input.missed, missed)
	}
}

// Inputs returns what the flow reads from a launch, in the order of first reading.
// It speaks of any launch, even if one was given.
func (f *Flow) Inputs() []Input {
	f.mu.Lock()
	defer f.mu.Unlock()
	a := f.open
	var inputs []Input
	for _, in := range a.inputs {
		p := in.sym.place
		found := Input{Path: p.path(), Need: Conditional, Written: in.Written && !p.passed}
		switch {
		case p.own && !in.Written && a.surely(in.missed) == never:
			continue
		case p.preset != nil && p != a.root:
			found.Need, found.Default = Defaulted, p.preset
		case in.missed == never:
			found.Need = Optional
		case !a.meets(a.present(in.sym).not(), in.missed.not()):
			found.Need = Required
		}
		seen := map[Reader]bool{}
		for _, r := range in.Readers {
			if !seen[r] {
				seen[r], found.Readers = true, append(found.Readers, r)
			}
		}
		inputs = append(inputs, found)
	}
	return inputs
}
