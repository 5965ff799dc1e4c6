package symbolic

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/bpc/bpc/internal/bdd"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A Model is one run: it gives every condition a truth, and every symbol a value.
type Model struct {
	theory *theory
	// chosen is how many variables the goal itself assigned.
	chosen int
	// written counts the values that have been written out.
	written int
	// positions has the index at which each typical item was put in its list.
	positions map[*Symbol]int
	// ranks are the distinct values of the strings that the theory has, in order.
	ranks []float64
}

// longestValue bounds the items of a list, and the characters of a string, that a model writes out.
const longestValue = 100_000

// mostWritten bounds all that it writes out, since lists of lists multiply. A list that is cut short fails when it is played.
const mostWritten = 1_000_000

// Holds reports whether the run is one of c.
func (m *Model) Holds(c Cond) bool { return m.theory.assignment.Decide(c) }

// Others returns the runs that meet the goal in another way than this one.
func (m *Model) Others() Cond {
	s, alike := m.theory.Space, Always
	for _, v := range s.assignment.Assigned()[:m.chosen] {
		alike = s.And(alike, s.Formula(v)^bdd.Of(!m.Holds(s.Formula(v))))
	}
	return alike.Not()
}

// Resolve returns the alternative that v is in the run.
func (m *Model) Resolve(v *Value) Alternative {
	var a Alternative
	for settled := false; ; {
		v = orMissing(v)
		if v.form == unknown {
			a.Symbol = v.sym
		}
		switch {
		case v.form == written:
			if !settled {
				a.By = v.by
			}
			v, settled = v.a, settled || !v.weak
		case v.form == choice && m.Holds(v.cond):
			v = v.a
		case v.form == choice:
			v = v.b
		case v.form == shifted || m.theory.unfold(v) == nil:
			a.Value, a.When = v, Always
			return a
		default:
			v = m.theory.unfold(v)
		}
	}
}

// Symbol returns the symbol that v, which is a choice between symbols, is in the run.
func (m *Model) Symbol(v *Value) *Symbol {
	for v.form == choice {
		if m.Holds(v.cond) {
			v = v.a
		} else {
			v = v.b
		}
	}
	return v.sym
}

// Number returns the number that v is in the run.
func (m *Model) Number(v *Value) float64 {
	v = m.Resolve(v).Value
	switch {
	case !v.May(Number):
		return 0
	case v.form == constant:
		return v.lo
	case v.form == shifted:
		return m.Number(v.a) + v.b.lo
	}
	if x, ok := m.theory.variables[facet{v, Number}]; ok {
		return m.theory.solution.At(x)
	}
	if d := v.sym.details().definition; d != nil && d.r != nil {
		return d.op.Apply(m.Number(d.l), m.Number(d.r))
	}
	return m.pickNumber(v, 1)
}

// pickNumber returns a value of a symbol that only constants constrain, as near to a wish as it may be.
func (m *Model) pickNumber(v *Value, wish float64) float64 {
	p := m.theory.partition(v.sym, Number)
	i, point := p.locate(m.Holds)
	if point != nil {
		return point.lo
	}
	lo, hi, end := v.lo, v.hi, math.Inf(1)
	if from := p.cells[i].threshold; from != nil {
		lo = max(lo, from.lo)
	}
	if to := p.end(i); to != nil {
		end, hi = to.lo, min(hi, to.lo)
	}
	fits := func(n float64) bool {
		_, tested := p.points[m.theory.numbers[n]]
		return lo <= n && n <= hi && n < end && !tested
	}
	start := math.Round(min(max(wish, lo), hi))
	for distance := range len(p.cells[i].points) + 2 {
		for _, n := range []float64{start + float64(distance), start - float64(distance)} {
			if fits(n) {
				return n
			}
		}
	}
	n := lo/2 + hi/2
	for tries := len(p.cells[i].points); tries > 0 && !fits(n); tries-- {
		n = lo/2 + n/2
	}
	return n
}

// Position returns the index of a typical item in its list, once that has been written out.
func (m *Model) Position(item *Value) int {
	y := m.Resolve(item).Symbol
	for y != nil && y.Role == Variant {
		y = y.Parent
	}
	return m.positions[y]
}

// Node writes out the value of a symbol. Where any text will do, it is "<name>".
func (m *Model) Node(y *Symbol, name string) *syntax.Node {
	const costOfWriting = 16
	m.written++
	m.theory.assignment.Steps += costOfWriting
	t := m.theory
	if y.listed && y.Tested() {
		v := m.Resolve(y.Value()).Value
		if v.form == constant {
			return syntax.Clone(v.node())
		}
		return m.Node(v.sym, name)
	}
	if !y.Tested() {
		return sample(y.Type, name)
	}
	switch kind := m.kind(y); kind {
	case syntax.Bool:
		return t.Boolean(bdd.Of(m.Holds(y.tests.truth))).node()
	case syntax.Number:
		return types.NumberValue(m.Number(y.Value()))
	case syntax.String:
		return types.StringValue(m.text(y, name))
	case syntax.Array, syntax.Object:
		return m.container(y, kind, name)
	}
	return nullValue.node()
}

func sample(t *types.Type, name string) *syntax.Node { return cmp.Or(t.Sample(name), nullValue.node()) }

// nthSample is a sample that differs from the others where that is easy, in case the items of a list must be unique.
func nthSample(t *types.Type, name string, n int) *syntax.Node {
	if t != nil && len(t.Enum) > 0 {
		return syntax.Clone(t.Enum[n%len(t.Enum)])
	}
	return sample(t, name+" "+strconv.Itoa(n+1))
}

func (m *Model) kind(y *Symbol) syntax.Kind {
	for kind, is := range y.tests.is {
		if m.Holds(is) {
			return syntax.Kind(kind)
		}
	}
	open := y.value.Kinds() &^ y.tests.asked
	for _, kind := range []syntax.Kind{syntax.String, syntax.Object, syntax.Number, syntax.Bool, syntax.Array} {
		if open.Has(kind) {
			return kind
		}
	}
	return syntax.Null
}

func (m *Model) text(y *Symbol, name string) string {
	t := m.theory
	p := t.partition(y, String)
	i, point := p.locate(m.Holds)
	if point != nil {
		return point.src.Text
	}
	from, to, nth := p.cells[i].threshold, p.end(i), 0
	candidates := slices.Clip(p.domain)
	if x, related := t.variables[facet{y.Value(), String}]; related {
		from, to, nth = m.gapOf(t.solution.At(x))
		if nth < 0 {
			return from.src.Text
		}
	} else if example := sample(y.Type, name); example.Kind == syntax.String {
		candidates = append(candidates, example.Text)
	}
	start := ""
	if from != nil {
		start = from.src.Text
	}
	for _, step := range []string{"a", "0", " ", "\x01"} {
		candidates = append(candidates, fmt.Sprintf("%s%s%02d", start, step, nth))
	}
	length := y.details().lengths[syntax.String]
	if length != nil && length.sym.Tested() {
		candidates = append(candidates, start, string(rune('a'+nth)), "z")
	}
	for _, text := range candidates {
		if _, measured := t.variables[facet{length, Number}]; measured {
			runes, n := []rune(text), int(min(m.Number(length), longestValue))
			text = string(runes[:min(n, len(runes))]) + strings.Repeat("a", max(n-len(runes), 0))
		}
		if _, tested := p.points[t.strings[text]]; !tested && text >= start && (to == nil || text < to.src.Text) {
			return text
		}
	}
	return start
}

// gapOf returns the constants that a rank lies between, and how many lesser ranks do; or -1 if it is that of from.
func (m *Model) gapOf(rank float64) (from, to *Value, nth int) {
	t := m.theory
	if m.ranks == nil {
		for f, x := range t.variables {
			if f.kind == String {
				m.ranks = append(m.ranks, t.solution.At(x))
			}
		}
		slices.Sort(m.ranks)
		m.ranks = slices.Compact(m.ranks)
	}
	i := min(int(rank/rankGap), len(t.texts)-1)
	from = t.texts[i]
	if i+1 < len(t.texts) {
		to = t.texts[i+1]
	}
	if rank == float64(i*rankGap) {
		return from, to, -1
	}
	first, _ := slices.BinarySearch(m.ranks, float64(i*rankGap))
	own, _ := slices.BinarySearch(m.ranks, rank)
	return from, to, own - first
}

// container writes out a list or an object, alike or unlike the others as the relations have it.
func (m *Model) container(y *Symbol, kind syntax.Kind, name string) *syntax.Node {
	t, traits := m.theory, traitsOfKind[kind]
	x, related := t.variables[facet{y.Value(), traits}]
	if related {
		identity := t.solution.At(x)
		name = "item " + strconv.FormatFloat(identity, 'g', -1, 64)
		for _, c := range slices.SortedFunc(maps.Keys(t.ranked), func(a, b *Value) int { return compareNodes(a.src, b.src) }) {
			if c.May(traits) && t.solution.At(t.ranked[c][0]) == identity {
				return syntax.Clone(c.src)
			}
		}
	}
	var children []*syntax.Node
	if kind == syntax.Array {
		children = m.items(y, name)
	} else {
		children = m.members(y, name, related)
	}
	n := &syntax.Node{Kind: kind}
	syntax.Adopt(n, children)
	return n
}

func (m *Model) items(y *Symbol, name string) []*syntax.Node {
	known := y.details().items
	symbols := slices.Clone(known.numbered)
	for _, wanted := range known.wanted {
		if m.Holds(wanted.when) {
			m.positions[wanted.item], symbols = len(symbols), append(symbols, wanted.item)
		}
	}
	length := m.theory.lengthAs(y.Value(), List)
	count := m.Number(length)
	if _, related := m.theory.variables[facet{length, Number}]; !related {
		count = m.pickNumber(length, float64(max(len(symbols)-len(known.numbered), 1)))
	}
	if len(symbols) == 0 && len(known.wanted) > 0 {
		symbols = append(symbols, known.wanted[0].item)
	}
	items := make([]*syntax.Node, int(min(count, longestValue, float64(max(mostWritten-m.written, 0)))))
	m.written += len(items)
	for i := range items {
		if last := len(symbols) - 1; i > last && (last < len(known.numbered) || !symbols[last].Tested()) {
			items[i] = nthSample(m.theory.newItem(y).Type, name, i)
		} else {
			items[i] = m.Node(symbols[min(i, len(symbols)-1)], name)
		}
	}
	return items
}

func (m *Model) members(y *Symbol, name string, related bool) []*syntax.Node {
	var members []*syntax.Node
	add := func(key string, value *syntax.Node) { value.Key, members = key, append(members, value) }
	if y.Type != nil {
		for _, field := range y.Type.Fields {
			if field.Presence == types.Required {
				m.theory.member(y, m.theory.key(field.Name))
			}
		}
	}
	for _, member := range slices.Backward(y.Members()) {
		if member.defaulted && member.Tested() || m.Holds(member.presence) {
			// Objects that must differ do so in the text of the members that nothing has tested.
			if related && !member.Tested() {
				add(member.Key, m.Node(member, name))
			} else {
				add(member.Key, m.Node(member, member.Key))
			}
		}
	}
	count := len(members)
	if length := y.details().lengths[syntax.Object]; length != nil && length.sym.tests.more.numbers != nil {
		count = int(min(m.Number(length), longestValue))
	}
	if related && (y.Type == nil || !y.Type.Closed) {
		count = max(count, 1)
	}
	for i := len(members); i < count; i++ {
		key := "key" + strconv.Itoa(i+1)
		add(key, sample(y.Type.Field(key).Type, name))
	}
	return members
}

// compareNodes orders constants: strings first, by their text.
func compareNodes(a, b *syntax.Node) int {
	if a.Kind == syntax.String && b.Kind == syntax.String {
		return strings.Compare(a.Text, b.Text)
	}
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(syntax.Compact(a), syntax.Compact(b)))
}
