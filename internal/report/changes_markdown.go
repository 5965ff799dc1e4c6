package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// MaxMarkdown bounds the bytes of the Markdown, since GitHub refuses a comment of more than 65,536 characters.
const MaxMarkdown = 60_000

// A page is Markdown that stops growing at MaxMarkdown.
type page struct {
	strings.Builder
	section, group string
	leftOut        int
}

// add writes a list item, under its headings if the last item had others.
func (p *page) add(section, group, item string) {
	var headings string
	if section != p.section {
		headings += "\n### " + section + "\n"
	}
	if group != "" && (section != p.section || group != p.group) {
		headings += "\n" + group + "\n"
	}
	if headings != "" {
		headings += "\n"
	}
	const reserved = 300 // for the last lines
	if p.leftOut > 0 || p.Len()+len(headings)+len(item) > MaxMarkdown-reserved {
		p.leftOut++
		return
	}
	p.section, p.group = section, group
	p.WriteString(headings + item)
}

func (c *Changes) writeMarkdown(w io.Writer) {
	p := new(page)
	p.WriteString("## What this change does to the Blueprints\n\n" + c.Summary().Sentence(Style{}) + "\n")
	if hint := c.Hint(); hint != "" {
		p.WriteString(hint + "\n")
	}
	for d := range c.Problems.placed() {
		p.add("Errors", "", fmt.Sprintf("- %s (%s, %s)\n", prose(d.Message), codeSpan(d.Rule), c.markdownPlace(d.Span)))
	}
	for _, f := range c.Problems.unplaced() {
		p.add("Errors", "", "- "+codeSpan(f.Err.Error())+"\n")
	}
	shared := c.shared()
	c.markdownSection(p, shared, true)
	for _, old := range c.Uncompared {
		p.add("Not compared", "", "- "+codeSpan(c.Problems.InRepository(old.File))+": "+prose(old.Message)+"\n")
	}
	c.markdownSection(p, shared, false)
	if p.leftOut > 0 {
		fmt.Fprintf(p, "\nThere is no room here for %s. `bpc diff` lists them all.\n", syntax.Count(p.leftOut, "more item"))
	}
	fmt.Fprint(w, p.String())
}

// markdownSection writes the breaking changes or the others, grouped by the Blueprints that have them.
func (c *Changes) markdownSection(p *page, shared []*sharedChange, breaking bool) {
	section := "Breaking changes"
	if !breaking {
		section = "Other changes"
	}
	var groups []string
	items := map[string][]string{}
	for _, change := range shared {
		if change.Breaking != breaking {
			continue
		}
		group := groupTitle(change.blueprints)
		if change.Meant {
			group += ", where " + meantNote
		}
		if items[group] == nil {
			groups = append(groups, group)
		}
		items[group] = append(items[group], c.markdownItem(change))
	}
	for _, group := range groups {
		for _, item := range items[group] {
			p.add(section, group+":", item)
		}
	}
}

func groupTitle(blueprints []string) string {
	const most = 12
	names := each(blueprints[:min(len(blueprints), most)], codeSpan)
	if len(blueprints) > most {
		names = append(names, fmt.Sprint(len(blueprints)-most, " more"))
	}
	if last := len(names) - 1; last > 0 {
		names = slices.Concat(names[:last-1], []string{names[last-1] + " and " + names[last]})
	}
	return "In " + strings.Join(names, ", ")
}

func (c *Changes) markdownItem(change *sharedChange) string {
	item := fmt.Sprintf("- **%s**: %s (%s)\n", change.Kind, prose(change.Message), c.markdownPlace(change.Span))
	for _, cause := range change.Causes {
		item += "  - Cause: " + prose(cause) + "\n"
	}
	if change.Diff != nil {
		item += "\n" + codeBlock("diff", change.Diff)
	}
	if change.Trace != nil {
		item += "\n  A run that is now possible:\n\n" + codeBlock("text", change.Trace)
	}
	return item
}

func (c *Changes) markdownPlace(span diag.Span) string {
	return codeSpan(fmt.Sprintf("%s:%d", c.Problems.InRepository(span.File.Name), start(span).Line))
}
