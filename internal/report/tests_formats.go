package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// TestFormatNames are the formats of Tests.Write, the default first.
var TestFormatNames = []string{"text", "json", "junit", "github"}

// Write writes the tests in one of TestFormatNames. Text and github leave out those that pass.
func (t *Tests) Write(w io.Writer, format string) {
	switch format {
	case "json":
		JSON(w, t.asJSON())
	case "junit":
		t.writeJUnit(w)
	case "github":
		t.writeGitHub(w)
	default:
		t.writeText(w)
	}
}

// A section is some raw lines that explain a failure, under a heading.
type section struct {
	heading string
	lines   []string
}

func (t *TestResult) sections() (all []section) {
	for _, s := range []section{{"The run:", t.Trace}, {"The change:", t.Diff}, {"To play it, add this to `cases`:", t.Paste}} {
		if len(s.lines) > 0 {
			all = append(all, s)
		}
	}
	return all
}

var diffPaints = map[string]Paint{"+": Green, "-": Red, "@": Cyan}

func (t *Tests) writeText(w io.Writer) {
	writeText(w, t.Problems())
	for result := range t.Results() {
		if result.Status.OK() || result.NotRun != "" {
			continue
		}
		status := t.Style.Paint(Red, strings.ToUpper(string(result.Status)))
		fmt.Fprintf(w, "%s %s\n", status, t.Style.Paint(Bold, Plain(result.title())))
		for _, d := range result.Failures {
			t.Style.Diagnostic(w, d)
		}
		for _, s := range result.sections() {
			fmt.Fprintln(w, t.Style.Paint(Bold, s.heading))
			for _, line := range s.lines {
				line = Line(line)
				if result.Kind == GoldenTest && line != "" && diffPaints[line[:1]] != "" {
					line = t.Style.Paint(diffPaints[line[:1]], line)
				}
				fmt.Fprintln(w, strings.TrimRight("  "+line, " "))
			}
			fmt.Fprintln(w)
		}
	}
	for _, c := range t.Coverage {
		for _, d := range c.notes() {
			t.Style.Diagnostic(w, d)
		}
	}
	for _, c := range t.Coverage {
		fmt.Fprintln(w, Line(c.sentence()))
	}
}

// notes mark the outermost parts that are missed.
func (c Coverage) notes() (notes []diag.Diagnostic) {
	for _, m := range c.Missed {
		d := diag.Diagnostic{Rule: "coverage", Severity: diag.Info, Message: m.Message, Span: m.Span}
		if m.Within > 0 {
			d.Label = "and so " + syntax.Count(m.Within, "more part") + " in it"
		}
		if !m.Nested {
			notes = append(notes, d)
		}
	}
	return notes
}

func (c Coverage) sentence() string {
	return fmt.Sprintf("%s: the cases reach %d of %d steps and arms.", c.Blueprint, c.Reached, c.Total)
}

// story tells all of a failed test in Plain lines, for a format that has only a message.
func (r *Report) story(result *TestResult) (lines []string) {
	for _, d := range result.Failures {
		lines = append(append(lines, r.placedLine(d)), r.lines(d)[1:]...)
	}
	for _, s := range result.sections() {
		lines = append(lines, s.heading)
		for _, line := range s.lines {
			lines = append(lines, "  "+Plain(line))
		}
	}
	return lines
}

func (t *Tests) writeGitHub(w io.Writer) {
	r := t.Problems()
	writeGitHub(w, r)
	for result := range t.Results() {
		if !result.Status.OK() && result.NotRun == "" {
			outcome := Plain(fmt.Sprintf("%s: %s", result.title(), result.Status))
			r.annotate(w, diag.Error, result.place(), "bpc test ("+string(result.Kind)+")", append([]string{outcome}, r.story(result)...))
		}
	}
	for _, c := range t.Coverage {
		writeGitHub(w, &Report{Files: []File{{Diagnostics: c.notes()}}, InRepository: t.InRepository})
		fmt.Fprintln(w, Line(c.sentence()))
	}
}

// writeJUnit makes a suite of each test file. Its mistakes come first, as `check` would write them.
func (t *Tests) writeJUnit(w io.Writer) {
	r := t.Problems()
	writeSuites(w, each(t.Files, func(f TestFile) junitSuite {
		name := Plain(t.InRepository(f.Name))
		suite := junitSuite{junitCounts: junitCounts{Name: name}}
		if f.Err != nil || len(f.Diagnostics) > 0 {
			suite = r.junitSuite(f.File)
		}
		named := map[string]int{}
		for _, result := range f.Results {
			c := junitCase{
				Name: Plain(string(result.Kind) + ": " + result.Name), ClassName: name, File: name, Line: start(result.Span).Line,
			}
			named[c.Name]++
			if named[c.Name] > 1 { // viewers merge cases of one name
				c.Name += fmt.Sprintf(" (%d)", named[c.Name])
			}
			if !result.Status.OK() {
				c.Failure = &junitProblem{Plain(result.Message()), string(result.Status), strings.Join(r.story(&result), "\n")}
				suite.Failures++
			}
			suite.Cases = append(suite.Cases, c)
		}
		suite.Tests = len(suite.Cases)
		return suite
	}))
}
