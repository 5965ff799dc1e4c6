package report

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/version"
)

// sarifMaxResults is the most that GitHub keeps of one run. It drops the others without a word.
const sarifMaxResults = 5_000

var sarifLevels = map[diag.Severity]string{diag.Error: "error", diag.Warning: "warning", diag.Info: "note"}

func writeSARIF(w io.Writer, r *Report) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "bpc", Version: version.String(), InformationURI: version.Home, Rules: []sarifRule{}}
	invocation := sarifInvocation{ExecutionSuccessful: true}
	indexes, seen := map[string]int{}, fingerprints{}
	diagnostics := slices.Collect(r.placed())
	if total := len(diagnostics); total > sarifMaxResults {
		rank := map[diag.Severity]int{diag.Warning: 1, diag.Info: 2}
		slices.SortStableFunc(diagnostics, func(a, b diag.Diagnostic) int { return rank[a.Severity] - rank[b.Severity] })
		diagnostics = diagnostics[:sarifMaxResults]
		note := fmt.Sprintf("of %d results, only the %d most severe are here", total, sarifMaxResults)
		invocation.Notifications = append(invocation.Notifications, sarifNotification{"warning", sarifText(note)})
	}
	for _, d := range diagnostics {
		if _, ok := indexes[d.Rule]; !ok {
			indexes[d.Rule] = len(indexes)
			run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, newSARIFRule(d.Rule))
		}
		result := r.sarifResult(d)
		result.RuleIndex = indexes[d.Rule]
		result.PartialFingerprints = map[string]string{"bpc/v1": seen.of(d, r.InRepository(d.Span.File.Name))}
		run.Results = append(run.Results, result)
	}
	for _, f := range r.Files {
		if f.Err != nil {
			invocation.ExecutionSuccessful = false
			invocation.Notifications = append(invocation.Notifications, sarifNotification{"error", sarifText(Plain(f.Err.Error()))})
		}
	}
	run.Invocations = []sarifInvocation{invocation}
	JSON(w, sarifLog{Schema: sarifSchema, Version: "2.1.0", Runs: []sarifRun{run}})
}

func newSARIFRule(name string) sarifRule {
	out := sarifRule{ID: name}
	if rule := rules.Named(name); rule != nil {
		out.ShortDescription = &sarifMessage{Text: rule.Summary}
		out.FullDescription = &sarifMessage{Text: rule.Summary}
		out.Help = &sarifMessage{Text: rule.Why, Markdown: rules.Page(rule)}
		out.HelpURI = version.Home + "/blob/main/docs/rules.md#" + name
		out.DefaultConfiguration = &sarifConfiguration{
			Enabled: rule.Standing.Level() != "off", Level: strings.Replace(rule.Standing.Level(), "off", "warning", 1),
		}
		out.Properties = &sarifProperties{Tags: []string{string(rule.Category)}}
	}
	return out
}

func (r *Report) sarifResult(d diag.Diagnostic) sarifResult {
	result := sarifResult{
		RuleID:    d.Rule,
		Level:     sarifLevels[d.Severity],
		Message:   sarifResultText(d),
		Locations: []sarifLocation{r.sarifLocation(d.Span)},
	}
	for i, related := range d.Related {
		location := r.sarifLocation(related.Span)
		location.ID, location.Message = i+1, new(sarifText(Plain(related.Message)))
		result.RelatedLocations = append(result.RelatedLocations, location)
	}
	for _, f := range d.Fixes {
		if len(f.Edits) > 0 { // a change of encoding has no form here
			result.Fixes = append(result.Fixes, r.sarifFix(f))
		}
	}
	return result
}

// sarifResultText links to each related place by its id, since GitHub shows none that has no link.
func sarifResultText(d diag.Diagnostic) sarifMessage {
	lines := append([]string{Plain(d.Message)}, helpLines(d)...)
	if len(d.Related) == 0 {
		return sarifText(strings.Join(lines, "\n"))
	}
	lines = each(lines, sarifBrackets.Replace)
	var links []string
	for i, related := range d.Related {
		links = append(links, fmt.Sprintf("[%s](%d)", sarifBrackets.Replace(Plain(related.Message)), i+1))
	}
	return sarifMessage{Text: sarifBraces.Replace(strings.Join(slices.Insert(lines, 1, links...), "\n"))}
}

func (r *Report) sarifFix(f diag.Fix) sarifFix {
	out := sarifFix{Description: sarifText(Plain(f.Title))}
	for _, e := range f.Edits {
		at := r.sarifLocation(e.Span).PhysicalLocation
		i := slices.IndexFunc(out.ArtifactChanges, func(c sarifChange) bool { return c.ArtifactLocation == at.ArtifactLocation })
		if i < 0 {
			i = len(out.ArtifactChanges)
			out.ArtifactChanges = append(out.ArtifactChanges, sarifChange{ArtifactLocation: at.ArtifactLocation})
		}
		out.ArtifactChanges[i].Replacements = append(out.ArtifactChanges[i].Replacements,
			sarifReplacement{at.Region, sarifContent{e.NewText}})
	}
	return out
}

func (r *Report) sarifLocation(s diag.Span) sarifLocation {
	from, to := start(s), end(s)
	// A colon in the first segment would make it a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: r.InRepository(s.File.Name)}).EscapedPath(), ":", "%3A")
	return sarifLocation{
		PhysicalLocation: sarifPhysicalLocation{sarifArtifact{uri, "%SRCROOT%"}, sarifRegion{from.Line, from.Column, to.Line, to.Column}},
	}
}

// In a SARIF message `{0}` is a placeholder, and `[a](b)` a link.
var (
	sarifBraces   = strings.NewReplacer("{", "{{", "}", "}}")
	sarifBrackets = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`)
)

func sarifText(text string) sarifMessage {
	if strings.Contains(text, "](") {
		text = sarifBrackets.Replace(text)
	}
	return sarifMessage{Text: sarifBraces.Replace(text)}
}
