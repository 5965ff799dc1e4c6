package report

import (
	"encoding/json"
	"encoding/xml"
	"errors"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
)

func render(format string, diagnostics ...diag.Diagnostic) string {
	var out strings.Builder
	files := []File{{Name: diagnostics[0].Span.File.Name, Diagnostics: diagnostics}}
	Formats[format](&out, &Report{Files: files, InRepository: func(name string) string { return name }})
	return out.String()
}

// marking returns a diagnostic on the text between « and ».
func marking(name, text string) diag.Diagnostic {
	before, rest, _ := strings.Cut(text, "«")
	marked, after, _ := strings.Cut(rest, "»")
	f := &diag.File{Name: name, Text: before + marked + after}
	return diag.Diagnostic{Rule: "unknown-field", Severity: diag.Error, Message: "m", Span: f.Span(len(before), len(before+marked))}
}

func TestCaretsStandUnderTheMark(t *testing.T) {
	x := strings.Repeat
	for _, c := range []struct{ text, line, carets string }{
		{"a: «b» c", "a: b c", "   ^"},
		{"\t名前: «値🚀»", "    名前: 値🚀", "          ^^^^"},
		{"e\u0301👨‍👩‍👧 «x»\r\n", "e\u0301👨‍👩‍👧 x", "    ^"},
		{"\x1b[2J «\u202e»", `\x1b[2J \u202e`, "        ^^^^^^"},
		{"a: «[1,\n2]»", "a: [1,", "   ^^^"},
		{"a:«»\r\n", "a:", "  ^"},
		{"a\r«»\n", "a", " ^"},
		{x("a", 5000) + "«bb»" + x("c", 5000), "…" + x("a", 59) + "bb" + x("c", 59) + "…", x(" ", 60) + "^^"},
		{x("字", 500) + "«b»", "…" + x("字", 59) + "b", x(" ", 119) + "^"},
		{"k «" + x("b", 5000) + "» z", "k " + x("b", 80) + "…", "  " + x("^", 80)},
	} {
		lines := strings.Split(render("text", marking("f", c.text)), "\n")
		if line, carets := lines[3][len("1 | "):], lines[4][len("1 | "):]; line != c.line || carets != c.carets {
			t.Errorf("%.40q:\n%s\n%s\nwant\n%s\n%s", c.text, line, carets, c.line, c.carets)
		}
	}
}

func TestALineIsCutToTheTerminal(t *testing.T) {
	d := marking("f", strings.Repeat("a", 100)+"«b»"+strings.Repeat("c", 100))
	for terminal, want := range map[int]int{80: 80, 10: minWidth + 6, 500: maxWidth + 6} {
		var out strings.Builder
		Style{Width: terminal}.Diagnostic(&out, d)
		lines := strings.Split(out.String(), "\n")
		if line := []rune(lines[3]); len(line) != want || line[len(lines[4])-1] != 'b' {
			t.Errorf("in %d cells:\n%s", terminal, &out)
		}
	}
}

const hostile = "a\n::error::x\r%0A ]]></b> \x1b]0;t\x07\u009b\u202e\u2028 ##[error] {0} [a](b)"

func hostileDiagnostic() diag.Diagnostic {
	d := marking("::"+hostile, "«"+strings.NewReplacer("\n", "", "\r", "").Replace(hostile)+"»")
	d.Message, d.Label, d.Help, d.Pointer = hostile, hostile, hostile, hostile
	d.Related = []diag.Related{{Span: d.Span, Message: hostile}}
	d.Fixes = []diag.Fix{{Title: hostile, Edits: []diag.Edit{{Span: d.Span, NewText: hostile}}}}
	return d
}

func TestAuthorsTextStaysText(t *testing.T) {
	for _, format := range FormatNames {
		out := render(format, hostileDiagnostic())
		if strings.ContainsAny(out, "\x1b\x07\r\u009b\u202e\u2028") || strings.Contains(out, "##[") {
			t.Errorf("%s has text that acts: %q", format, out)
		}
		commands := regexp.MustCompile(`(?m)^\s*::`).FindAllString(out, -1)
		if want := map[string]int{"github": 1}[format]; len(commands) != want {
			t.Errorf("%s has %d workflow commands: %s", format, len(commands), out)
		}
		if (format == "short" || format == "github") && strings.Count(out, "\n") != 1 {
			t.Errorf("%s is not one line: %q", format, out)
		}
	}
}

func TestStructuredFormatsReadBack(t *testing.T) {
	var out struct{ Diagnostics []struct{ Message string } }
	if err := json.Unmarshal([]byte(render("json", hostileDiagnostic())), &out); err != nil || out.Diagnostics[0].Message != hostile {
		t.Errorf("json: %+v, %v", out, err)
	}
	var suites junitSuites
	if err := xml.Unmarshal([]byte(render("junit", hostileDiagnostic())), &suites); err != nil || suites.Suites[0].Cases[0].Failure.Message != Plain(hostile) {
		t.Errorf("junit: %+v, %v", suites, err)
	}
}

func sarifOf(t *testing.T, diagnostics ...diag.Diagnostic) (run sarifRun) {
	t.Helper()
	var log sarifLog
	if err := json.Unmarshal([]byte(render("sarif", diagnostics...)), &log); err != nil {
		t.Fatal(err)
	}
	return log.Runs[0]
}

func TestSARIF(t *testing.T) {
	d := marking("c:/a b#.bp.yaml", "x: 1\n🚀: «planer»")
	d.Rule, d.Message = "unresolved-agent-ref", `{0} [a](b)`
	d.Related = []diag.Related{{Span: d.Span.File.Span(0, 1), Message: "here"}}
	d.Fixes = []diag.Fix{{Title: "mend", Edits: []diag.Edit{{Span: d.Span, NewText: "planner"}}}, {Title: "resave", PlainUTF8: true}}
	run := sarifOf(t, d)
	got := run.Results[0]
	at := sarifPhysicalLocation{sarifArtifact{"c%3A/a%20b%23.bp.yaml", "%SRCROOT%"}, sarifRegion{2, 4, 2, 10}}
	want := sarifResult{
		RuleID: d.Rule, Level: "error", Message: sarifMessage{Text: `{{0}} \[a\](b)` + "\n[here](1)"},
		Locations:           []sarifLocation{{PhysicalLocation: at}},
		RelatedLocations:    []sarifLocation{{1, sarifPhysicalLocation{at.ArtifactLocation, sarifRegion{1, 1, 1, 2}}, &sarifMessage{Text: "here"}}},
		Fixes:               []sarifFix{{sarifMessage{Text: "mend"}, []sarifChange{{at.ArtifactLocation, []sarifReplacement{{at.Region, sarifContent{"planner"}}}}}}},
		PartialFingerprints: got.PartialFingerprints,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if rule := run.Tool.Driver.Rules[0]; rule.ID != d.Rule || !strings.Contains(rule.Help.Markdown, "## Good") {
		t.Errorf("rule: %+v", rule)
	}
}

func TestSARIFStopsAtGitHubsLimit(t *testing.T) {
	many := make([]diag.Diagnostic, sarifMaxResults+1)
	for i := range many {
		many[i] = marking("f", "«x»")
	}
	for _, n := range []int{sarifMaxResults, sarifMaxResults + 1} {
		if run := sarifOf(t, many[:n]...); len(run.Results) != sarifMaxResults || len(run.Invocations[0].Notifications) != n-sarifMaxResults {
			t.Errorf("of %d: %d results and %+v", n, len(run.Results), run.Invocations)
		}
	}
}

func TestSARIFKeepsAnErrorBehindManyWarnings(t *testing.T) {
	warning := marking("f", "«x»")
	warning.Severity = diag.Warning
	many := append(slices.Repeat([]diag.Diagnostic{warning}, sarifMaxResults), marking("g", "«x»"))
	if first := sarifOf(t, many...).Results[0]; first.Level != "error" {
		t.Errorf("the first result is %+v", first)
	}
}

func TestAMistakeInTheConfigurationHasItsPlaceOnce(t *testing.T) {
	bad := &config.Error{Diagnostics: []diag.Diagnostic{marking("bpc.yaml", "\n\n«engin»: 1")}}
	r := &Report{
		Files:        []File{{Name: "a.bp.yaml", Err: bad}, {Name: "b.bp.yaml", Err: bad}, {Name: "c.bp.yaml", Err: errors.New("no access")}},
		InRepository: func(name string) string { return "sub/" + name },
	}
	for format, want := range map[string]struct {
		place string
		times int
	}{
		"github": {`::error file=sub/bpc.yaml,line=3,`, 1},
		"gitlab": {`"path":"sub/bpc.yaml","lines":{"begin":3,`, 1},
		"sarif":  {`"uri":"sub/bpc.yaml","uriBaseId":"%SRCROOT%"},"region":{"startLine":3,`, 1},
		"junit":  {`file="sub/bpc.yaml" line="3"`, 2},
		"json":   {`"file":"bpc.yaml","range":{"start":{"line":3,`, 2},
	} {
		var out strings.Builder
		Formats[format](&out, r)
		compact := strings.Join(strings.Fields(out.String()), "")
		if strings.Count(compact, strings.ReplaceAll(want.place, " ", "")) != want.times || !strings.Contains(out.String(), "no access") {
			t.Errorf("%s:\n%s", format, &out)
		}
	}
}

func TestFingerprintsSurviveAMoveAndTellTwinsApart(t *testing.T) {
	seen := fingerprints{}
	first, twin := seen.of(marking("f", "a: «x»"), "f"), seen.of(marking("f", "a: x, b: «x»"), "f")
	if moved := (fingerprints{}).of(marking("f", "new: 1\r\n  a: «x»"), "f"); moved != first || twin == first {
		t.Errorf("first %s, moved %s, twin %s", first, moved, twin)
	}
}
