package meaning

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// header opens a golden file. Users store these files, so a change to what Text writes
// fails their tests: it needs a new number here, and an upgrade step.
const header = "# What this Blueprint means (format 1). `bpc test --update` writes this file."

// Text returns the description as a golden file holds it. Its lines end in LF.
// A text that is longer than source.MaxSize is not complete.
func (d *Description) Text() string {
	w := new(writer)
	w.line(header)
	section := func(title string, body func()) {
		w.line("")
		w.block(title, func() {
			before := w.Len()
			body()
			if w.Len() == before {
				w.line("none")
			}
		})
	}
	lines := func(lines []string) func() {
		return func() {
			for _, line := range lines {
				w.line(visible(line))
			}
		}
	}
	place := d.Compiled.Placement
	section("Diagnostics", lines(d.diagnostics()))
	section("Inputs", lines(d.inputs()))
	section("Flow", func() { w.outline(d.Flow, endRun) })
	section("Most calls", lines(d.calls()))
	section(visible("Outputs, in <"+place.RootPreference().String()+">/"+place.DirTemplate()), lines(d.outputs()))
	section("Agents", func() { w.declarations(d.Agents) })
	section("Settings", func() {
		for _, setting := range d.Settings.Children {
			if rootKeys[setting.Key].namedBy != "" && setting.Kind == syntax.Object {
				w.block(setting.Key+":", func() { w.declarations(setting) })
			} else {
				w.value(Name(setting.Key)+":", setting)
			}
		}
	})
	return w.String()
}

// declarations gives each key of a declaration its own line, however short they all are.
func (w *writer) declarations(byName *blueprint.Value) {
	for _, declared := range byName.Children {
		if head := Name(declared.Key) + ":"; len(declared.Children) > 0 {
			w.block(head, func() { w.children(declared) })
		} else {
			w.value(head, declared)
		}
	}
}

// lineNumber finds a line in the message of a reader, or of Lua's `error`.
var lineNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\bline |\.lua:)\d+`) })

// diagnostics are sorted by their text, since their places depend on the order of declarations.
func (d *Description) diagnostics() []string {
	var lines []string
	for _, found := range d.Compiled.Diagnostics {
		if found.Rule == "flow-node-renamed" && found.Severity != diag.Error {
			continue // `assign` and `let` mean the same, so they must give the same text
		}
		message := found.Message
		if rules.Hides(found) >= rules.HidesText {
			message = lineNumber().ReplaceAllString(message, "${1}N")
		}
		for _, file := range []*diag.File{found.Span.File, d.Compiled.File} {
			if file != nil && file.Name != "" {
				message = strings.ReplaceAll(message, file.Name, filepath.Base(file.Name))
			}
		}
		lines = append(lines, string(found.Severity)+" "+found.Rule+": "+message)
	}
	slices.Sort(lines)
	return lines
}

var needWords = map[dataflow.Need]string{
	dataflow.Required: "required", dataflow.Conditional: "needed by some runs",
	dataflow.Defaulted: "has a default", dataflow.Optional: "optional",
}

func (d *Description) inputs() []string {
	var lines []string
	for _, in := range d.Compiled.Flow.Inputs() {
		lines = append(lines, Expr(&blueprint.PathExpr{Path: in.Path})+": "+needWords[in.Need])
	}
	slices.Sort(lines)
	return lines
}

func (d *Description) calls() []string {
	total, byAgent := d.Compiled.Flow.Calls()
	var lines []string
	for _, agent := range slices.Sorted(maps.Keys(byAgent)) {
		lines = append(lines, Name(agent)+": "+Calls(byAgent[agent]))
	}
	return append(lines, "in all: "+Calls(total))
}

// Calls writes a bound on calls, such as "3", or "2 with one item of $.files, and more with each further one".
func Calls(bound dataflow.Bound) string {
	count := phrase.Bound(bound.Most)
	if len(bound.PerItemOf) == 0 {
		return count
	}
	var lists []string
	for _, fanout := range bound.PerItemOf {
		lists = append(lists, Expr(fanout.Items))
	}
	slices.Sort(lists)
	return count + " with one item of " + strings.Join(slices.Compact(lists), " and of ") + ", and more with each further item"
}

// outputs gives each step's file, and the other names that lead to it.
func (d *Description) outputs() []string {
	var lines []string
	for _, e := range d.Compiled.Names.Entries() {
		var others []string
		for _, claim := range e.Claims {
			if claim.Fate == claims.Stands && claim.Name != e.Canonical {
				others = append(others, Name(claim.Name))
			}
		}
		line := Name(e.Canonical) + ".md"
		slices.Sort(others)
		if others != nil {
			line += ", also named " + strings.Join(slices.Compact(others), ", ")
		}
		lines = append(lines, line)
	}
	return lines
}
