package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/testfile"
)

// mostDiffLines is how much of a diff is shown. The version control system shows the rest, after an update.
const mostDiffLines = 200

// golden compares what the Blueprint means with the golden file or, with Update, makes that file say it.
func (s *subject) golden(f *file) report.TestResult {
	path := testfile.GoldenPath(f.report.Name)
	name := filepath.Base(path)
	result := report.TestResult{Kind: report.GoldenTest, Name: name, Span: f.Golden.KeySpan, Status: report.Passed}
	fail := func(help, format string, args ...any) report.TestResult {
		d := syntax.KeyProblem(f.Golden, "golden", format, args...)
		d.Severity, d.Help = diag.Error, help
		result.Status, result.Failures = report.Failed, []diag.Diagnostic{d}
		return result
	}
	i := slices.IndexFunc(s.unit.Result.Diagnostics, func(d diag.Diagnostic) bool { return d.Rule == "outside-project" })
	if i >= 0 && s.unit.Result.File.Text == "" {
		return fail(s.unit.Result.Diagnostics[i].Help, "%s", s.unit.Result.Diagnostics[i].Message)
	}
	got := meaning.Describe(s.unit.Result).Text()
	before, err := f.files.ReadFile(path, source.MaxSize)
	missing := errors.Is(err, fs.ErrNotExist)
	pinned, problems, readable := source.Decode(path, before, syntax.Text)
	want := withLF(pinned.Text)
	const update = "if the change is meant, run `bpc test --update` and review the diff of this file"
	switch {
	case len(got) > source.MaxSize:
		return fail("test a Blueprint of this size with cases and proofs",
			"the golden file would be larger than %d MiB, which is bpc's limit", source.MaxSize>>20)
	case err != nil && !missing:
		return fail("make it a plain file of the project", "cannot read %s: %s", syntax.Quote(name), source.Reason(err))
	case !strings.EqualFold(filepath.Ext(s.project.Resolve(path)), filepath.Ext(path)):
		return fail("remove the link", "%s is a link to a file that is no golden file, which an update would overwrite", syntax.Quote(name))
	case readable && !missing && want == withLF(got):
	case s.Update:
		if strings.Contains(pinned.Text, "\r\n") {
			got = strings.ReplaceAll(got, "\n", "\r\n")
		}
		f.updates = append(f.updates, Update{Owner: f.report.Name, Path: path, Before: before, After: []byte(got), Note: s.pinnedErrors()})
	case missing:
		return fail("run `bpc test --update` to write it, and commit it", "the golden file %s does not exist", syntax.Quote(name))
	case !readable:
		return fail("run `bpc test --update` to write it again", "cannot read %s: %s", syntax.Quote(name), problems[0].Message)
	default:
		result.Diff = diffLines(name, want, withLF(got))
		return fail(update, "%s no longer means what %s pins", filepath.Base(s.path), name)
	}
	return result
}

// withLF makes line ends, and a last one that is missing, count for nothing.
func withLF(text string) string {
	return strings.TrimRight(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") + "\n"
}

func diffLines(name, want, got string) []string {
	lines := strings.Split(strings.TrimSuffix(udiff.Unified(name+" (pinned)", name+" (now)", want, got), "\n"), "\n")
	if more := len(lines) - mostDiffLines; more > 0 {
		lines = append(lines[:mostDiffLines], "… and "+syntax.Count(more, "more line"))
	}
	return lines
}

// pinnedErrors is the note for a golden file of a broken Blueprint, which would otherwise pass unremarked.
func (s *subject) pinnedErrors() string {
	count := 0
	for _, d := range s.unit.Result.Diagnostics {
		if d.Severity == diag.Error {
			count++
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("it pins %s, which 'bpc check' shows", syntax.Count(count, "error"))
}
