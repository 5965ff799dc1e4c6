package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
)

var diffPaints = map[byte]report.Paint{'-': report.Red, '+': report.Green, '@': report.Cyan}

// showDiff prints a patch for `git apply` or `patch -p1`. On a terminal, whatever would act is spelt as an escape.
func (c *checker) showDiff(change fix.Change) {
	path := patchPath(change.File.Name)
	before, after := string(change.Before()), string(change.After)
	if isUTF16 := len(change.File.BOM) == 2; isUTF16 {
		before, after = change.File.Text, change.Text
		if !strings.HasPrefix(string(change.After), change.File.BOM) {
			fmt.Fprintf(c.stdout, "File %s would be saved as UTF-8, and not as UTF-16\n", report.Plain(path))
		}
	}
	style, terminal := c.style(c.streams.Out), isTerminal(c.streams.Out)
	for line := range strings.Lines(udiff.Unified(patchLabel("a/"+path), patchLabel("b/"+path), before, after)) {
		paint, painted := diffPaints[line[0]]
		line = strings.TrimSuffix(line, "\n")
		if terminal {
			line = report.Plain(strings.ReplaceAll(strings.TrimSuffix(line, "\r"), "\t", "    "))
		}
		if painted {
			line = style.Paint(paint, line)
		}
		fmt.Fprintln(c.stdout, line)
	}
}

// patchPath names a file from the current folder, with links followed: patch tools take no link and no absolute path.
func patchPath(name string) string {
	cwd, cwdErr := source.Disk{}.RealPath(".")
	target, targetErr := source.Disk{}.RealPath(name)
	if rel, err := filepath.Rel(cwd, target); cwdErr == nil && targetErr == nil && err == nil {
		name = rel
	}
	return filepath.ToSlash(name)
}

// patchLabel writes a path as git does: in quotes with octal escapes if it needs them, and with a tab to end one that has spaces.
func patchLabel(path string) string {
	if report.Plain(path) == path && !strings.ContainsAny(path, `"\`) {
		if strings.Contains(path, " ") {
			return path + "\t"
		}
		return path
	}
	quoted := []byte{'"'}
	for _, b := range []byte(path) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' || b == '[' {
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		} else {
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}
