package fix

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// A slip is a flow node as it was typed and as it was meant, in JSON. Each `@` is the node's number.
type slip struct{ typed, meant string }

const (
	pathOf  = `{"op": "path", "at": "$.v@"}`
	one     = `{"op": "lit", "value": 1}`
	nothing = `{"kind": "seq", "children": []}`
)

func slipIn(node, typed, meant string) slip {
	return slip{strings.Replace(node, "%", typed, 1), strings.Replace(node, "%", meant, 1)}
}

var slips = []slip{
	{`{"kind": "assign", "at": ` + pathOf + `, "value": ` + one + `}`, `{"kind": "let", "at": "$.v@", "value": ` + one + `}`},
	slipIn(`{"kind": "let", "at": "$.w@", "value": %}`, `"$.v@"`, pathOf),
	slipIn(`{"kind": "let", "at": %, "value": `+one+`}`, pathOf, `"$.v@"`),
	slipIn(`{"kind": "step", "ref": "a", "in": `+one+`, "out": %}`, `{"op": "lit", "value": "$.v@"}`, pathOf),
	slipIn(`{"kind": "branch", "cond": %, "then": `+nothing+`, "else": `+nothing+`}`, `"$.v@ < 1"`, `{"op": "lt", "lhs": `+pathOf+`, "rhs": `+one+`}`),
	slipIn(`{"kind": "loop", "counter": `+pathOf+`, "cond": {"op": "lit", "value": true}, "body": `+nothing+`, "max": %}`, "2.0", "2"),
}

// A mistyped is a generated Blueprint. Its comments that must stay all say "keep".
type mistyped struct {
	*rand.Rand
	name, text string
	// meant has what each child of the flow may become.
	meant []string
}

func (m *mistyped) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

// comment is for the end of a line, or for a line of its own.
func (m *mistyped) comment(marker string) string {
	return strings.ReplaceAll(m.pick("", "", "# keep", "# STALE", "# STALE # keep", "# keep # STALE"), "#", marker)
}

func (m *mistyped) nodes(each func(i int, typed string)) {
	for i := range 1 + m.IntN(5) {
		s := slips[m.IntN(len(slips))]
		m.meant = append(m.meant, strings.ReplaceAll(s.meant, "@", fmt.Sprint(i)))
		each(i, strings.ReplaceAll(s.typed, "@", fmt.Sprint(i)))
	}
}

// again uses the last node once more in the flow.
func (m *mistyped) again() { m.meant = append(m.meant, m.meant[len(m.meant)-1]) }

const agents = `[{"name": "a", "kind": "rust_fn", "spec": {"fn_id": "f"}}]`

func (m *mistyped) writeJSON() {
	var children []string
	m.nodes(func(_ int, typed string) {
		typed = strings.Replace(typed, `"kind"`, m.pick(`"kind"`, `"kind"`, `'kind'`), 1)
		children = append(children, typed[:len(typed)-1]+m.pick("}", "}", ",}"))
	})
	m.name = "a.bp.json"
	m.text = `{"id": "a", "agents": ` + agents + `, "flow": {"kind": "seq", "children": [` + "\n" + strings.Join(children, ",\n") + "\n]}}\n"
}

var (
	quotedKey = regexp.MustCompile(`"(\w+)": `)
	anyPath   = regexp.MustCompile(`"\$\.v\d[^"]*"|\{op: path[^}]*\}`)
)

func (m *mistyped) writeYAML() {
	var flow, data strings.Builder
	m.nodes(func(i int, typed string) {
		node := quotedKey.ReplaceAllString(typed, "$1: ")
		node = strings.ReplaceAll(node, `"path"`, "path")
		if part := anyPath.FindString(node); part != "" && m.IntN(4) == 0 {
			node = strings.Replace(node, part, fmt.Sprintf("&p%d %s", i, part), 1)
			fmt.Fprintf(&data, "  p%d: *p%[1]d\n", i)
		}
		if first, rest, _ := strings.Cut(node[1:], ", "); m.IntN(2) == 0 {
			node = fmt.Sprintf("{%s, %s\n      %s", first, m.comment("#"), rest)
		}
		fmt.Fprintf(&flow, "    %s\n    - &n%d %s %s\n", m.comment("#"), i, node, m.comment("#"))
		switch m.IntN(5) {
		case 0:
			fmt.Fprintf(&data, "  n%d: *n%[1]d\n", i)
		case 1:
			fmt.Fprintf(&flow, "    - *n%d\n", i)
			m.again()
		}
		fmt.Fprintf(&data, "  t%d: %s %s\n    text\n%s  %s\n%s", i, m.pick("|", "|+", ">-"), m.comment("#"),
			m.pick("", "\n"), m.pick("# keep", "# STALE", "# STALE\n  # STALE"), m.pick("", "\n", "    # keep\n", "  # keep\n"))
	})
	m.name = "a.bp.yaml"
	m.text = "id: a\nagents: " + agents + "\nflow:\n  kind: seq\n  children:\n" + flow.String() + "default_init_ctx:\n" + data.String()
}

func (m *mistyped) writeLua() {
	table := strings.NewReplacer("[", "{", "]", "}")
	lua := func(json string) string {
		return strings.NewReplacer("in =", `["in"] =`, "then =", `["then"] =`, "else =", `["else"] =`).Replace(quotedKey.ReplaceAllString(table.Replace(json), "$1 = "))
	}
	var script strings.Builder
	var children, data []string
	m.nodes(func(i int, typed string) {
		n := fmt.Sprint("n", i)
		fmt.Fprintf(&script, "%s\nlocal %s = %s %s\n", m.comment("--"), n, lua(typed), m.comment("--"))
		children = append(children, n)
		switch m.IntN(6) {
		case 0, 1:
			data = append(data, strings.ReplaceAll(m.pick("N", "N.kind:upper()", "N.at or N.out or N.cond or N.max", "type(N.value)"), "N", n))
		case 2:
			children = append(children, n)
			m.again()
		}
	})
	m.name = "a.bp.lua"
	m.text = fmt.Sprintf("%sreturn {id = 'a', agents = %s, flow = {kind = 'seq', children = {%s}}, default_init_ctx = {%s}}\n",
		&script, lua(agents), strings.Join(children, ", "), strings.Join(data, ", "))
}

// plain returns a value as encoding/json reads it, with numbers as they are written.
func plain(t *testing.T, n *syntax.Node) any { return decode(t, syntax.Compact(n)) }

func decode(t *testing.T, text string) (value any) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

// harm says how after differs from before, other than by nodes that became what was meant.
func (m *mistyped) harm(t *testing.T, before, after folder) string {
	old, now := before.compile(m.name).Result, after.compile(m.name).Result
	for _, member := range old.Value.Children {
		if member.Key != "flow" && !reflect.DeepEqual(plain(t, member), plain(t, now.Value.Get(member.Key))) {
			return member.Key + " changed"
		}
	}
	for i, meant := range m.meant {
		pointer := fmt.Sprint("/flow/children/", i)
		got := plain(t, syntax.Find(now.Value, pointer))
		if !reflect.DeepEqual(got, plain(t, syntax.Find(old.Value, pointer))) && !reflect.DeepEqual(got, decode(t, meant)) {
			return pointer + " is neither as typed nor as meant"
		}
	}
	text := after.text(m.name)
	switch {
	case now.HasErrors() && !old.HasErrors():
		return "it has an error now"
	case strings.Count(text, "keep") != strings.Count(m.text, "keep"):
		return "a comment is lost"
	case strings.Contains(m.text, "\r") && strings.Count(text, "\n") != strings.Count(text, "\r\n"):
		return "a line ends differently"
	}
	return ""
}

func TestASafeFixChangesTheBuildOnlyWhereItSays(t *testing.T) {
	empty := newFolder(t)
	fixes, doubted := map[string]int{}, map[string]int{}
	for seed := range uint64(240) {
		m := &mistyped{Rand: rand.New(rand.NewPCG(seed, 0))}
		[]func(){m.writeJSON, m.writeYAML, m.writeLua}[seed%3]()
		m.text = strings.NewReplacer("STALE", "bpc:ignore agent-md-size", "\n", m.pick("\n", "\r\n")).Replace(m.text)
		before := empty.with(m.name, m.text)
		check := func(what string, after folder) {
			if harm := m.harm(t, before, after); harm != "" {
				t.Fatalf("seed %d: after %s, %s:\n%s\nbecame\n%s", seed, what, harm, m.text, after.text(m.name))
			}
		}

		claimed := before.compile(m.name).Result.Diagnostics
		for i, d := range before.review(m.name) {
			if fix, ok := Best(d, false); ok {
				edits := slices.SortedFunc(slices.Values(fix.Edits), func(a, b diag.Edit) int { return cmp.Compare(a.Span.Start, b.Span.Start) })
				check(fix.Title, before.with(m.name, Apply(m.text, edits)))
			} else if _, ok := Best(claimed[i], false); ok {
				doubted[m.name]++
			}
		}
		once, count := before.run(Options{}, m.name)
		check("fixing", once)
		fixes[m.name] += count
		if twice, more := once.run(Options{}, m.name); more > 0 || twice.text(m.name) != once.text(m.name) {
			t.Fatalf("seed %d: a second run makes\n%s\ninto\n%s", seed, once.text(m.name), twice.text(m.name))
		}
		// JSON shares no text, so nothing stands in the way of its fixes.
		if left := once.compile(m.name).Result; m.name == "a.bp.json" && left.HasErrors() {
			t.Fatalf("seed %d: errors are left in\n%s", seed, left.File.Text)
		}
	}
	for name, count := range fixes {
		if count < 100 || name != "a.bp.json" && doubted[name] < 10 {
			t.Errorf("%s has too few cases: %d fixes, and %d that were not safe after all", name, count, doubted[name])
		}
	}
}
