package report

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/syntax"
)

// A Change is one thing that a new version of a Blueprint does differently. Its texts hold the author's as they are.
type Change struct {
	// Blueprint is the id of the new version or, without one, of the old.
	Blueprint string `json:"blueprint"`
	Kind      string `json:"kind"`
	Breaking  bool   `json:"breaking"`
	Subject   string `json:"subject"`
	Message   string `json:"message"`
	// Span is in the new version, unless the whole Blueprint is gone.
	Span diag.Span `json:"-"`
	// Causes are the edits that lead to it. They are not told again by themselves.
	Causes []string `json:"causes,omitempty"`
	// Diff has lines that start with `-`, `+` or a space.
	Diff []string `json:"diff,omitempty"`
	// Witness is a run that is now possible, and Trace tells its steps.
	Witness *simulate.Run `json:"witness,omitempty"`
	Trace   []string      `json:"trace,omitempty"`
	// Undecided is set if the change could be neither shown nor ruled out.
	Undecided bool `json:"undecided,omitempty"`
	// Meant is set on a breaking change if the Blueprint's `version_label` changed too.
	Meant bool `json:"meant,omitempty"`
	// Fails is set if it makes the command fail.
	Fails bool `json:"fails"`
}

// Changes is the outcome of comparing two versions of some Blueprints.
type Changes struct {
	// Changes has the breaking ones first.
	Changes []Change
	// Problems has the errors of the new versions that do not compile, and the files that could not be read.
	Problems *Report
	// Uncompared has, for each old version that does not compile, a sentence that says so.
	Uncompared []Uncompared
	// Compared counts the Blueprints that were compared, added or removed.
	Compared int
}

// An Uncompared is a Blueprint of which nothing is told, because its old version does not compile.
type Uncompared struct {
	File    string `json:"file"`
	Message string `json:"message"`
}

// ChangeFormats are the formats of Changes.Write, the default first.
var ChangeFormats = []string{"text", "json", "github", "markdown"}

// Write writes the changes in one of ChangeFormats, with the Style of Problems.
func (c *Changes) Write(w io.Writer, format string) {
	switch format {
	case "json":
		JSON(w, c.asJSON())
	case "github":
		c.writeGitHub(w)
	case "markdown":
		c.writeMarkdown(w)
	default:
		c.writeText(w)
	}
}

// A ChangeSummary counts Changes.
type ChangeSummary struct {
	Blueprints int `json:"blueprints"`
	Changes    int `json:"changes"`
	Breaking   int `json:"breaking"`
	// Failing counts the changes that make the command fail.
	Failing int `json:"failing"`
	// Uncompared counts the Blueprints of which a version does not compile or could not be read.
	Uncompared int `json:"uncompared"`
}

// Summary counts the changes.
func (c *Changes) Summary() ChangeSummary {
	s := ChangeSummary{Blueprints: c.Compared, Changes: len(c.Changes), Uncompared: len(c.Uncompared) + len(c.Problems.Files)}
	for _, change := range c.Changes {
		if change.Breaking {
			s.Breaking++
		}
		if change.Fails {
			s.Failing++
		}
	}
	return s
}

// Sentence tells the counts, as in "Compared 3 Blueprints: 4 changes, 1 of them breaking."
func (s ChangeSummary) Sentence(style Style) string {
	found := syntax.Count(s.Changes, "change")
	switch {
	case s.Changes == 0:
		found = style.Paint(Green, "no changes")
	case s.Breaking == 0 && s.Changes == 1:
		found += ", which is not breaking"
	case s.Breaking == 0:
		found += ", none of them breaking"
	case s.Breaking == s.Changes:
		found = style.Paint(Red, syntax.Count(s.Breaking, "breaking change"))
	default:
		found += ", " + style.Paint(Red, fmt.Sprint(s.Breaking, " of them breaking"))
	}
	var sentences []string
	if s.Blueprints > 0 || s.Uncompared == 0 {
		sentences = append(sentences, fmt.Sprintf("Compared %s: %s.", syntax.Count(s.Blueprints, "Blueprint"), found))
	}
	if s.Uncompared > 0 {
		sentences = append(sentences, style.Paint(Yellow, syntax.Count(s.Uncompared, "Blueprint")+" could not be compared."))
	}
	return strings.Join(sentences, " ")
}

// MarshalJSON writes what `bpc diff --format json` prints.
func (c *Changes) MarshalJSON() ([]byte, error) { return json.Marshal(c.asJSON()) }

type jsonChange struct {
	Change
	diag.Place
}

type jsonChanges struct {
	Changes     []jsonChange      `json:"changes"`
	Diagnostics []diag.Diagnostic `json:"diagnostics"`
	Uncompared  []Uncompared      `json:"uncompared"`
	Summary     ChangeSummary     `json:"summary"`
}

func (c *Changes) asJSON() jsonChanges {
	out := jsonChanges{
		Changes:     each(c.Changes, func(change Change) jsonChange { return jsonChange{change, change.Span.Place()} }),
		Diagnostics: slices.AppendSeq([]diag.Diagnostic{}, c.Problems.placed()),
		Uncompared:  append([]Uncompared{}, c.Uncompared...),
		Summary:     c.Summary(),
	}
	for _, f := range c.Problems.Files {
		message := "it does not compile"
		if f.Err != nil {
			message = f.Err.Error()
		}
		out.Uncompared = append(out.Uncompared, Uncompared{f.Name, message})
	}
	return out
}

// A sharedChange is one change with all the Blueprints that have it, as those that include one agent file do.
type sharedChange struct {
	Change
	blueprints []string
}

func (c *Changes) shared() []*sharedChange {
	var all []*sharedChange
	byText := map[string]*sharedChange{}
	for _, change := range c.Changes {
		place := c.Problems.InRepository(change.Span.File.Name)
		text := fmt.Sprintf("%q %d %q %q %q %q %t", place, change.Span.Start,
			change.Message, change.Causes, change.Diff, change.Trace, change.Meant)
		if byText[text] == nil {
			byText[text] = &sharedChange{Change: change}
			all = append(all, byText[text])
		}
		byText[text].blueprints = append(byText[text].blueprints, change.Blueprint)
	}
	return all
}

const (
	meantNote  = "the `version_label` changed too, which says that this is meant"
	labelHint  = "If a break is meant, change the `metadata.version_label` of that Blueprint too."
	traceTitle = "a run that is now possible:"
)

// Hint says how to accept the breaking changes that fail, or is empty if there are none.
func (c *Changes) Hint() string {
	if slices.ContainsFunc(c.Changes, func(change Change) bool { return change.Breaking && change.Fails }) {
		return labelHint
	}
	return ""
}

// details tells what follows the message, in Plain lines.
func (c *Change) details(style Style) []string {
	var lines []string
	for _, cause := range c.Causes {
		lines = append(lines, "cause: "+Plain(cause))
	}
	if c.Meant {
		lines = append(lines, "note: "+meantNote)
	}
	for _, line := range c.Diff {
		shown := Plain(untabbed(line))
		if paint, painted := map[byte]Paint{'-': Red, '+': Green}[line[0]]; painted {
			shown = style.Paint(paint, shown)
		}
		lines = append(lines, "| "+shown)
	}
	if c.Trace != nil {
		lines = append(lines, traceTitle)
	}
	for _, line := range c.Trace {
		lines = append(lines, "| "+Plain(line))
	}
	return lines
}

func untabbed(line string) string { return strings.ReplaceAll(line, "\t", "    ") }

func (c *Changes) writeText(w io.Writer) {
	style := c.Problems.Style
	writeText(w, c.Problems)
	for _, change := range c.shared() {
		heading := style.Paint(Cyan, "change["+change.Kind+"]")
		if change.Breaking {
			heading = style.Paint(Red, "breaking["+change.Kind+"]")
		}
		fmt.Fprintf(w, "%s%s\n", heading, style.Paint(Bold, ": "+Plain(change.Message)))
		fmt.Fprintf(w, "  %s %s\n", style.Paint(Blue, "-->"), Plain(Place(change.Span)+", in "+syntax.QuoteList(change.blueprints, "and")))
		for _, line := range change.details(style) {
			fmt.Fprintln(w, strings.TrimRight("  "+line, " "))
		}
		fmt.Fprintln(w)
	}
	for _, old := range c.Uncompared {
		fmt.Fprintf(w, "%s: %s\n\n", style.Paint(Yellow, "not compared"), Plain(old.File+": "+old.Message))
	}
}

func (c *Changes) writeGitHub(w io.Writer) {
	writeGitHub(w, c.Problems)
	for _, change := range c.shared() {
		severity := diag.Info
		if change.Fails {
			severity = diag.Error
		} else if change.Breaking {
			severity = diag.Warning
		}
		message := Plain("in " + syntax.QuoteList(change.blueprints, "and") + ", " + change.Message)
		c.Problems.annotate(w, severity, change.Span, "bpc diff ("+change.Kind+")", append([]string{message}, change.details(Style{})...))
	}
	for _, old := range c.Uncompared {
		path := Plain(c.Problems.InRepository(old.File))
		fmt.Fprintf(w, "::warning file=%s,title=bpc diff::%s\n",
			githubProperty.Replace(path), githubData.Replace(path+": "+Plain(old.Message)))
	}
}
