package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/syntax"
)

// Inputs writes the result as tables.
func (s Style) Inputs(w io.Writer, result *Inputs) {
	var rows [][]string
	var notes []string
	for _, in := range result.found {
		first := in.Readers[0]
		need, reader := needNames[in.Need], phrase.Node(first.Node)
		if in.Default != nil {
			need += ": " + phrase.Expr(&blueprint.Lit{Value: in.Default})
		}
		if more := len(in.Readers) - 1; more > 0 {
			reader += fmt.Sprintf(" and %d more", more)
		}
		rows = append(rows, []string{in.Path.String(), need, reader, Place(syntax.Mark(first.Expr.At))})
		if in.Written {
			notes = append(notes, in.Path.String()+" is an input only because a run can read it before the flow has written it.")
		}
	}
	if rows == nil {
		fmt.Fprintln(w, "The flow reads nothing from its launch.")
	} else {
		s.Table(w, []string{"INPUT", "NEED", "READ BY", "AT"}, rows)
	}
	if result.NeedsRoot {
		notes = append(notes, result.rootWhy+", a launch must also give a folder: work_dir or project_root, beside its ctx or in it.")
	}
	if result.Incomplete {
		notes = append(notes, "This list may not be whole: a loop is too long for all that it copies to be followed.")
	}
	if notes != nil {
		fmt.Fprintln(w)
	}
	for _, note := range notes {
		fmt.Fprintln(w, Line(note))
	}
	s.calls(w, result.flow)
}

func (s Style) calls(w io.Writer, flow *dataflow.Flow) {
	total, byAgent := flow.Calls()
	if total.Most == 0 {
		fmt.Fprintln(w, "\nA run calls no agent.")
		return
	}
	var rows [][]string
	for _, name := range slices.Sorted(maps.Keys(byAgent)) {
		most := phrase.Bound(byAgent[name].Most)
		if len(byAgent[name].PerItemOf) > 0 {
			most += ", and more with each further item of " + itemsText(byAgent[name].PerItemOf)
		}
		rows = append(rows, []string{name, most})
	}
	fmt.Fprintln(w)
	s.Table(w, []string{"AGENT", "MOST CALLS"}, rows)
	calls := phrase.Bound(total.Most) + " agent call"
	if total.Most != 1 {
		calls += "s"
	}
	if len(total.PerItemOf) == 0 {
		fmt.Fprintf(w, "\nA run makes at most %s.\n", calls)
		return
	}
	fmt.Fprintf(w, "\nThe width of the fanout over %s is not known before the run. With one item, a run makes at most %s.\n",
		Line(itemsText(total.PerItemOf)), calls)
}

func itemsText(fanouts []*blueprint.Fanout) string {
	const most = 3
	lists := itemsOf(fanouts)
	if len(lists) > most {
		lists = append(lists[:most], syntax.Count(len(lists)-most, "other"))
	}
	return strings.Join(lists, " and ")
}
