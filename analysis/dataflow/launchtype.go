package dataflow

import (
	"context"
	"slices"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/symbolic"
	"github.com/bpc/bpc/internal/symexec"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// LaunchType returns what a launch passes: what its schema declares, or else what the flow needs of it.
// A read that is a Fault adds nothing to that, since declaring it would only hide the mistake.
func (f *Flow) LaunchType() *types.Type {
	f.mu.Lock()
	defer f.mu.Unlock()
	if schema := f.open.blueprint.LaunchSchema; schema.Usable() {
		return schema.Type()
	}
	in := inference{analysis: f.open.exact(), uses: map[*symbolic.Symbol]*use{}}
	faulty := map[blueprint.Expr]bool{}
	for _, fault := range f.open.judge(context.Background()).faults {
		faulty[fault.Expr] = faulty[fault.Expr] || fault.Kind <= Impossible
	}
	root := in.useOf(in.LaunchSymbol)
	listed := map[*place]bool{}
	for _, input := range f.open.allInputs() {
		listed[in.places.at(input.Path.Keys)] = !input.Written && !faulty[input.Readers[0].Expr]
	}
	root.whole, root.needs = listed[in.places.root], types.Object
	for _, r := range in.launchReads {
		if r.source == nil || listed[r.source] {
			in.read(r)
		}
	}
	for _, failure := range in.Failures {
		in.operate(failure)
	}
	return root.typeOf()
}

// A use is what a flow does with one part of its launch.
type use struct {
	key string
	// needs has the kinds that all its operations take.
	needs    types.Kinds
	members  []*use
	byKey    map[string]*use
	item     *use
	required bool
	// whole is set if it is read as a whole, so that it may have keys that the flow does not name.
	whole bool
	// filled is set if it must have an item, and flag if it is tested for truth.
	filled, flag bool
	// nullable is set if the flow compares it with null.
	nullable bool
	// divides is set if the flow divides by it.
	divides bool
}

type inference struct {
	*analysis
	uses map[*symbolic.Symbol]*use
}

func (in *inference) useOf(y *symbolic.Symbol) *use {
	if u := in.uses[y]; u != nil {
		return u
	}
	u := &use{key: y.Key, needs: types.AnyKind, byKey: map[string]*use{}}
	switch y.Role {
	case symbolic.Member:
		if parent := in.useOf(y.Parent); parent.byKey[y.Key] == nil {
			parent.byKey[y.Key], parent.members = u, append(parent.members, u)
		} else {
			u = parent.byKey[y.Key]
		}
	case symbolic.Item:
		if parent := in.useOf(y.Parent); parent.item == nil {
			parent.item, u.whole = u, true
		} else {
			u = parent.item
		}
	}
	in.uses[y] = u
	return u
}

func (in *inference) read(r launchRead) {
	in.Refuel(fuelPerRead)
	u := in.useOf(r.Symbol)
	u.whole = u.whole || r.Cause == symexec.Read
	forTruth, forNull := testsOf(r.Expr, r.Node)
	u.flag, u.nullable = u.flag || forTruth, u.nullable || forNull
	if r.Cause != symexec.Read || isGuarded(r.Failure) {
		return
	}
	reads := in.And(r.Path, r.Input.When)
	for y := r.Symbol; y.Role == symbolic.Member; y = y.Parent {
		lacksJustThis := in.And(in.There(y.Parent), in.There(y).Not())
		// A default does not do if it lacks the key.
		defaultLacks := y.Parent.Role == symbolic.Whole && r.source != nil && r.source.preset == nil && in.There(y) == always
		if u := in.useOf(y); !u.required {
			u.required = defaultLacks || in.Meets(reads, lacksJustThis)
		}
	}
}

// testsOf reports whether a node tests the value of one of its reads for truth, and whether for null.
func testsOf(read blueprint.Expr, n blueprint.Node) (forTruth, forNull bool) {
	_, isLoop := n.(*blueprint.Loop)
	forTruth = isLoop && blueprint.Input(n) == read
	isNull := func(e blueprint.Expr) bool {
		lit, ok := e.(*blueprint.Lit)
		return ok && lit.Value.Is(syntax.Null)
	}
	blueprint.WalkExpr(blueprint.Input(n), func(e blueprint.Expr) bool {
		switch e := e.(type) {
		case *blueprint.Unary:
			forTruth = forTruth || e.Op == blueprint.OpNot && e.Arg == read
		case *blueprint.Logic:
			forTruth = forTruth || slices.Contains(e.Args, read)
		case *blueprint.Binary:
			forNull = forNull || e.LHS == read && isNull(e.RHS) || e.RHS == read && isNull(e.LHS)
		}
		return true
	})
	return forTruth, forNull
}

// operate notes what an operation needs of the inputs among its operands.
func (in *inference) operate(f *symexec.Failure) {
	if f.Cause == symexec.Read || f.Cause == symexec.Probe || f.Cause == symexec.BlockedWrite || isGuarded(f) {
		return
	}
	in.Refuel(fuelPerRead)
	for i, operand := range f.Operands {
		if operand == nil || !operand.May(symbolic.FromLaunch) {
			continue
		}
		for _, alt := range in.Alternatives(operand, f.Path) {
			y := alt.Symbol
			if y == nil || in.uses[y] == nil && (y.Role != symbolic.Item || in.uses[y.Parent] == nil) {
				continue
			}
			u := in.useOf(y)
			u.divides = u.divides || f.Cause == symexec.ZeroDivisor && i == 1
			u.filled = u.filled || f.Cause == symexec.NoItems
			if f.Needs[i] != 0 {
				u.needs &= f.Needs[i].Kinds()
			}
		}
	}
}

func (u *use) typeOf() *types.Type {
	kinds := u.needs
	if u.members != nil {
		kinds &= types.Object
	}
	// Needs that contradict each other are for different ways through the flow.
	if kinds == 0 {
		kinds = types.AnyKind
	}
	closed := kinds == types.Object && !u.whole
	// A test that comes first lets null through.
	if u.nullable || u.flag && kinds&types.Bool == 0 {
		kinds |= types.Null
	}
	t := types.Of(kinds)
	switch {
	case kinds == types.AnyKind && u.members == nil && !u.flag:
		return nil
	case kinds == types.AnyKind && u.flag:
		t.Example = &syntax.Node{Kind: syntax.Bool, Text: "false"}
	case kinds == types.Number|types.String || u.divides:
		// No type says "not zero", or "of the kind of that other value". A looser one would have the flow warned of.
		t.Kinds, t.Example = types.AnyKind, types.NumberValue(1)
	}
	var fields []types.Field
	for _, m := range u.members {
		field := types.Field{Name: m.key, Presence: types.Optional, Type: m.typeOf()}
		if m.required {
			field.Presence = types.Required
		}
		fields = append(fields, field)
	}
	t.SetFields(fields)
	t.Closed = closed
	if u.item != nil {
		t.Items = u.item.typeOf()
	}
	if u.filled {
		t.MinItems = 1
	}
	return t
}
