package changes

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/bpc/bpc/internal/syntax"
)

// The size of a short diff, which docs/limits.md states.
const (
	mostDiffLines = 24
	widestDiff    = 200
)

// shortDiff returns the lines that differ between two texts, with one line round each group.
func shortDiff(before, after string) []string {
	old, now := splitLines(before), splitLines(after)
	var lines []string
	shown, changed := 0, 0 // the old lines that are dealt with, and the changed ones that are left out
	add := func(mark, line string, from int) {
		if len(lines) < mostDiffLines {
			lines = append(lines, mark+" "+excerpt(line, from))
		} else if mark != " " {
			changed++
		}
	}
	gaps := lcs.DiffLines(old, now)
	for i, gap := range gaps {
		if i > 0 && gap.Start-1 > shown {
			add(" ", "…", 0)
		}
		if gap.Start > shown {
			add(" ", old[gap.Start-1], 0)
		}
		gone, come := old[gap.Start:gap.End], now[gap.ReplStart:gap.ReplEnd]
		for j, line := range gone {
			add("-", line, commonStart(gone, come, j))
		}
		for j, line := range come {
			add("+", line, commonStart(gone, come, j))
		}
		shown = gap.End
		if shown < len(old) && (i+1 == len(gaps) || gaps[i+1].Start > shown) {
			add(" ", old[shown], 0)
			shown++
		}
	}
	if changed > 0 {
		lines = append(lines, "  … and "+syntax.Count(changed, "more changed line"))
	}
	return lines
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// commonStart returns how many bytes the lines at i of two lists start alike with.
func commonStart(a, b []string, i int) (length int) {
	for i < min(len(a), len(b)) && length < min(len(a[i]), len(b[i])) && a[i][length] == b[i][length] {
		length++
	}
	return length
}

// excerpt cuts a long line, such as a paragraph of a prompt, so that the byte at from is in it.
func excerpt(line string, from int) string {
	if len(line) <= widestDiff {
		return line
	}
	if start := from - widestDiff/4; start > 0 {
		line = "…" + line[syntax.RuneStart(line, start):]
	}
	return syntax.Truncate(line, widestDiff)
}
