package suite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/types"
)

// at returns what a path holds at the end, or just before the failure; nil if it is not set.
func (j *judge) at(path *testfile.Mention) *simulate.Value {
	if j.Failure != nil {
		return j.Failure.Ctx.Get(path.Path.Keys...)
	}
	return j.Ctx.Get(path.Path.Keys...)
}

// callsOf returns the calls of the steps of a name, or all calls for nil.
func (j *judge) callsOf(name *testfile.Mention) []simulate.Call {
	return callsOf(j.Result, j.names, name)
}

func callsOf(r *simulate.Result, names *simulate.Names, name *testfile.Mention) (calls []simulate.Call) {
	if name == nil {
		return r.Order
	}
	normal := names.Normal(name.Text)
	for _, call := range r.Order {
		if names.Has(call.Step, normal) {
			calls = append(calls, call)
		}
	}
	return calls
}

// callCount is as in `3 calls of "reviewer"`.
func callCount(n int, steps *testfile.Mention) string {
	if steps == nil {
		return syntax.Count(n, "call") + " in all"
	}
	return syntax.Count(n, "call") + " of " + syntax.Quote(steps.Text)
}

func atCall(d diag.Diagnostic, call simulate.Call, note string) diag.Diagnostic {
	d.Related = append(d.Related, diag.Related{Span: syntax.Mark(call.Step.Ref.Src), Message: note})
	return d
}

func (j *judge) checkCtx() {
	for _, expected := range j.Expect.Ctx {
		path, want := expected.Path.Path, simulate.ValueOf(expected.Value)
		if got := j.at(expected.Path); got == nil {
			j.add(syntax.Problem(expected.Path.Node, "ctx", "wanted `%s` to be %s, but it is not set", path, want.Brief()))
		} else if !want.Equal(got) {
			below, wanted, found := difference(want, got)
			j.add(syntax.Problem(expected.Path.Node, "ctx", "wanted `%s%s` to be %s, got %s", path, below, wanted, found))
		}
	}
	for _, path := range j.Expect.Unset {
		if got := j.at(path); got != nil {
			j.add(path.Problem("unset", "wanted `%s` to be unset, got %s", path.Path, got.Brief()))
		}
	}
}

func (j *judge) checkCalls() {
	for _, want := range j.Expect.Calls {
		calls := j.callsOf(want.Steps)
		if len(calls) == want.N {
			continue
		}
		d := syntax.Problem(want.Src, "calls", "wanted %s, got %d", callCount(want.N, want.Steps), len(calls))
		if len(calls) > want.N {
			d = atCall(d, calls[want.N], fmt.Sprint("call ", want.N+1, " is made here"))
		}
		j.add(d)
	}
}

func (j *judge) checkOrder() {
	want, got := j.Expect.Order, j.Order
	if want == nil {
		return
	}
	i := 0
	for i < len(want) && i < len(got) && j.names.Has(got[i].Step, want[i].Text) {
		i++
	}
	made := fmt.Sprint("call ", i+1, " is made here")
	switch {
	case i < len(want) && i < len(got):
		name := syntax.Quote(spelledLike(want[i].Text, got[i].Step))
		j.add(atCall(want[i].Problem("order", "wanted call %d to be of %s, got %s", i+1, syntax.Quote(want[i].Text), name), got[i], made))
	case i < len(want):
		j.add(want[i].Problem("order", "wanted call %d to be of %s, but the run ends after %s",
			i+1, syntax.Quote(want[i].Text), syntax.Count(i, "call")))
	case i < len(got):
		d := syntax.KeyProblem(j.Expect.Src.Get("order"), "order", "wanted %s, got %d; the next is of %s",
			syntax.Count(i, "call"), len(got), syntax.Quote(got[i].Step.Ref.Text))
		j.add(atCall(d, got[i], made))
	}
}

// spelledLike names a step in the manner of another name: by its stage, its `out` or its agent.
func spelledLike(like string, step *blueprint.Step) string {
	for _, prefix := range []string{simulate.StagePrefix, "$"} {
		for _, name := range simulate.NamesOf(step) {
			if strings.HasPrefix(like, prefix) && strings.HasPrefix(name, prefix) {
				return name
			}
		}
	}
	return step.Ref.Text
}

// forEveryCall reports whether an entry of `inputs` is one value, and not a list that goes call by call.
func forEveryCall(entry testfile.Entry[*syntax.Node]) bool {
	return entry.Name.Node.Kind != syntax.Array
}

func (j *judge) checkInputs() {
	for _, entry := range j.Expect.Inputs {
		if d, wrong := j.wrongInput(entry); wrong {
			j.add(d)
		}
	}
}

func (j *judge) wrongInput(entry testfile.Entry[*syntax.Node]) (d diag.Diagnostic, wrong bool) {
	calls, name := j.callsOf(entry.Name), syntax.Quote(entry.Name.Text)
	var want *simulate.Value
	for i, call := range calls {
		if i < len(entry.Items) {
			want = simulate.ValueOf(entry.Items[i])
		} else if !forEveryCall(entry) {
			break
		}
		if !want.Equal(call.Input) {
			below, wanted, got := difference(want, call.Input)
			if below != "" {
				below = " at `" + below + "`"
			}
			written := entry.Written[min(i, len(entry.Written)-1)]
			d = syntax.Problem(written, "inputs", "wanted call %d of %s to be given %s%s, got %s", i+1, name, wanted, below, got)
			d.Related = append(d.Related, diag.Related{Span: syntax.Mark(call.Step.In.Source()), Message: "its input"})
			return d, true
		}
	}
	if len(calls) == len(entry.Items) || forEveryCall(entry) && len(calls) > 0 {
		return d, false
	}
	return entry.Name.Problem("inputs", "wanted %s, got %d", callCount(len(entry.Items), entry.Name), len(calls)), true
}

// difference tells two unequal values in short. If they are long, it goes down to
// where they first differ, and below is the way there, such as `.files[2]`.
func difference(want, got *simulate.Value) (below, wanted, found string) {
	for {
		wanted, found = briefly(want), briefly(got)
		if want == nil || got == nil || want.Kind != got.Kind || !strings.HasSuffix(wanted, "…") && !strings.HasSuffix(found, "…") {
			return below, wanted, found
		}
		var way string
		switch want.Kind {
		case syntax.Object:
			way, want, got = differingMember(want, got)
		case syntax.Array:
			way, want, got = differingItem(want, got)
		default:
			wanted, found = fromDifference(want.Text, got.Text)
			return below, wanted, found
		}
		below += way
	}
}

func briefly(v *simulate.Value) string {
	if v == nil {
		return "nothing"
	}
	return v.Brief()
}

func differingMember(want, got *simulate.Value) (way string, wanted, found *simulate.Value) {
	var keys []string
	for _, object := range []*simulate.Value{want, got} {
		for key := range object.Members() {
			keys = append(keys, key)
		}
	}
	key := keys[slices.IndexFunc(keys, func(key string) bool {
		return want.Get(key) == nil || got.Get(key) == nil || !want.Get(key).Equal(got.Get(key))
	})]
	return strings.TrimPrefix(blueprint.Path{Keys: []string{key}}.String(), "$"), want.Get(key), got.Get(key)
}

func differingItem(want, got *simulate.Value) (way string, wanted, found *simulate.Value) {
	i := 0
	for i < len(want.Items) && i < len(got.Items) && want.Items[i].Equal(got.Items[i]) {
		i++
	}
	if i < len(want.Items) {
		wanted = want.Items[i]
	}
	if i < len(got.Items) {
		found = got.Items[i]
	}
	return fmt.Sprintf("[%d]", i), wanted, found
}

// fromDifference shows two long texts from a little before the place where they differ.
func fromDifference(a, b string) (shownA, shownB string) {
	const before = 20
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	from := syntax.RuneStart(a, max(0, same-before))
	show := func(text string) string {
		if from > 0 {
			text = "…" + text[from:]
		}
		return simulate.ValueOf(types.StringValue(text)).Brief()
	}
	return show(a), show(b)
}
