package report

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/bpc/bpc/diag"
)

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name      string        `xml:"name,attr"`
	ClassName string        `xml:"classname,attr"`
	File      string        `xml:"file,attr"`
	Line      int           `xml:"line,attr,omitempty"`
	Failure   *junitProblem `xml:"failure"`
	Error     *junitProblem `xml:"error"`
	Output    string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Text    string `xml:",chardata"`
}

// writeJUnit makes a suite of each Blueprint, with a case for each diagnostic or one that passes.
func writeJUnit(w io.Writer, r *Report) { writeSuites(w, each(r.Files, r.junitSuite)) }

func writeSuites(w io.Writer, suites []junitSuite) {
	all := junitSuites{junitCounts: junitCounts{Name: "bpc"}, Suites: suites}
	for _, suite := range suites {
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		panic(err) // our own types all encode
	}
	fmt.Fprintf(w, "%s%s\n", xml.Header, text)
}

func (r *Report) junitSuite(f File) junitSuite {
	name := Plain(r.InRepository(f.Name))
	suite := junitSuite{junitCounts: junitCounts{Name: name}}
	// Viewers merge cases of one name.
	named := map[string]int{}
	for _, d := range f.Diagnostics {
		at, path := start(d.Span), Plain(r.InRepository(d.Span.File.Name))
		c := junitCase{Name: fmt.Sprintf("%s at %s:%d:%d", d.Rule, path, at.Line, at.Column), ClassName: name, File: path, Line: at.Line}
		named[c.Name]++
		if named[c.Name] > 1 {
			c.Name += fmt.Sprintf(" (%d)", named[c.Name])
		}
		if text := strings.Join(r.lines(d), "\n"); d.Severity == diag.Info {
			c.Output = text
		} else {
			c.Failure = &junitProblem{Plain(d.Message), string(d.Severity), text}
			suite.Failures++
		}
		suite.Cases = append(suite.Cases, c)
	}
	if whole := (junitCase{Name: "bpc check", ClassName: name, File: name}); f.Err != nil {
		whole.Error = &junitProblem{Message: Plain(f.Err.Error()), Type: "unchecked"}
		if causes := f.causes(); causes != nil {
			whole.File, whole.Line = Plain(r.InRepository(causes[0].Span.File.Name)), start(causes[0].Span).Line
			whole.Error.Text = strings.Join(each(causes, r.placedLine), "\n")
			whole.Error.Message = r.placedLine(causes[0])
		}
		suite.Cases, suite.Errors = append(suite.Cases, whole), 1
	} else if len(suite.Cases) == 0 {
		suite.Cases = append(suite.Cases, whole)
	}
	suite.Tests = len(suite.Cases)
	return suite
}
