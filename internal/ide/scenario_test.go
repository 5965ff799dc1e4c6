package ide_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

const caret = "‸"

// TestScenarios runs testdata/*.txtar. The first file is the Blueprint, and the
// section `requests` has a line for each request, followed by its answer:
//
//	> REQUEST [FILE] | [OLD TEXT |] TEXT WITH ‸ [| ARGUMENT]
//
// The text finds the cursor or, after an old text, is typed in its place for this
// request only. `\n` is a line break. Every scenario must give the same with CRLF.
func TestScenarios(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no scenarios: %v", err)
	}
	for _, name := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			requests := &archive.Files[len(archive.Files)-1]
			if os.Getenv("UPDATE_GOLDEN") != "" {
				requests.Data = []byte(runScenario(t, archive, "\n"))
				if err := os.WriteFile(name, txtar.Format(archive), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			for _, eol := range []string{"\n", "\r\n"} {
				if diff := udiff.Unified("want", "got", string(requests.Data), runScenario(t, archive, eol)); diff != "" {
					t.Errorf("with line ends %q:\n%s\nUPDATE_GOLDEN=1 accepts this", eol, diff)
				}
			}
		})
	}
}

func runScenario(t *testing.T, archive *txtar.Archive, eol string) string {
	var out strings.Builder
	last := len(archive.Files) - 1
	for line := range strings.Lines(string(archive.Files[last].Data)) {
		if line == "\n" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "> ") {
			out.WriteString(line)
		}
		request, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "> ")
		if !ok {
			continue
		}
		w := workspace{main: archive.Files[0].Name, files: memfs.FS{}}
		for _, f := range archive.Files[:last] {
			w.files[f.Name] = strings.ReplaceAll(string(f.Data), "\n", eol)
		}
		for _, answer := range w.ask(t, strings.Split(strings.ReplaceAll(request, `\n`, eol), " | ")) {
			for line := range strings.Lines(strings.ReplaceAll(answer, eol, "\n")) {
				if line = strings.TrimSuffix(line, "\n"); line != "" {
					trimmed := strings.TrimRight(line, " ")
					fmt.Fprintf(&out, "  %s%s\n", trimmed, strings.Repeat("·", len(line)-len(trimmed)))
				}
			}
		}
	}
	return out.String()
}

// A workspace is a Blueprint and the files beside it.
type workspace struct {
	main  string
	files memfs.FS
}

// with returns the files, some of them with other texts.
func (w workspace) with(texts map[string]string) memfs.FS {
	files := maps.Clone(w.files)
	maps.Copy(files, texts)
	return files
}

func (w workspace) compile(texts map[string]string) *compiler.Result {
	files := w.with(texts)
	result, _ := compiler.Compile(context.Background(), w.main, []byte(files[w.main]), compiler.Options{Files: files})
	return result
}

func (w workspace) list(dir string) (names []string) {
	for name := range w.files {
		if rest, ok := strings.CutPrefix(name, strings.TrimPrefix(path.Clean(filepath.ToSlash(dir))+"/", "./")); ok {
			names = append(names, strings.SplitAfter(rest, "/")[0])
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (w workspace) view() *ide.View {
	return ide.New(w.compile(nil), ide.Host{
		Recompile: w.compile, List: w.list, Read: w.read, Readers: w.readers, Tests: w.tests, Writable: writable, Fixed: w.fixed,
	})
}

func (w workspace) read(name string) *diag.File {
	if text, ok := w.files[filepath.ToSlash(name)]; ok {
		return &diag.File{Name: name, Text: text}
	}
	return nil
}

func (w workspace) blueprints() (all []workspace) {
	for _, name := range slices.Sorted(maps.Keys(w.files)) {
		if strings.Contains(name, ".bp.") {
			all = append(all, workspace{name, w.files})
		}
	}
	return all
}

// readers takes a Blueprint to read a file if it has the file's name, or as a module its stem, in its text.
func (w workspace) readers(file string) (views []*ide.View, _ error) {
	for _, other := range w.blueprints() {
		if strings.Contains(w.files[other.main], strings.Replace(filepath.Base(file), ".lua", `"`, 1)) {
			views = append(views, other.view())
		}
	}
	return views, nil
}

func (w workspace) tests() (files []*diag.File, _ error) {
	stem, _, _ := strings.Cut(w.main, ".bp.")
	for _, extension := range []string{".yaml", ".json"} {
		if f := w.read(filepath.FromSlash(stem + ".bptest" + extension)); f != nil {
			files = append(files, f)
		}
	}
	return files, nil
}

func writable(file string) error {
	if strings.HasPrefix(file, "vendor") {
		return errors.New("it is excluded")
	}
	return nil
}

func (w workspace) fixed(file string) (string, bool) {
	texts := map[string][]byte{}
	for name, text := range w.files {
		texts[name] = []byte(text)
	}
	ctx, p := context.Background(), project.New(vfs.Overlay(vfs.Disk{}, texts), project.Options{})
	noReaders := func(context.Context, string) ([]string, error) { return nil, nil }
	out, err := fix.Run(ctx, p, []fix.Checked{fix.From(p.Compile(ctx, w.main))}, fix.Options{Only: file, Readers: noReaders})
	if err != nil || len(out.Changes) == 0 {
		return "", false
	}
	return out.Changes[0].Text, true
}

func (w workspace) ask(t *testing.T, fields []string) []string {
	request, name, _ := strings.Cut(fields[0], " ")
	name = filepath.FromSlash(cmp.Or(name, w.main))
	text, offset, argument := w.files[filepath.ToSlash(name)], 0, ""
	if i := slices.IndexFunc(fields, func(field string) bool { return strings.Contains(field, caret) }); i > 0 {
		typed := strings.Replace(fields[i], caret, "", 1)
		old := strings.Replace(fields[1], caret, "", 1)
		if offset = strings.Index(text, old); offset < 0 {
			t.Fatalf("%s has no %q", name, old)
		}
		text = text[:offset] + typed + text[offset+len(old):]
		w.files[filepath.ToSlash(name)] = text
		offset += strings.Index(fields[i], caret)
		argument = strings.Join(fields[i+1:], " | ")
	}
	if strings.Contains(name, ".bp.") {
		w.main = filepath.ToSlash(name)
	}
	v, f := w.view(), &diag.File{Name: name, Text: text}
	if !strings.Contains(text, "\r") {
		checkEveryFeature(t, v, f, offset)
	}
	return w.answer(v, request, f, offset, argument)
}

func (w workspace) answer(v *ide.View, request string, f *diag.File, offset int, argument string) (lines []string) {
	switch request {
	case "complete":
		return w.completions(v.Complete(f, offset), argument)
	case "hover":
		if h := v.Hover(f, offset); h != nil {
			lines = []string{"«" + h.Span.Text() + "»", map[bool]string{true: h.Plain, false: h.Markdown}[argument == "plain"]}
		}
	case "definition":
		for _, span := range v.Definition(f, offset) {
			lines = append(lines, show(span))
		}
	case "references", "highlights":
		for _, o := range map[string]func(*diag.File, int) []ide.Occurrence{"references": v.References, "highlights": v.Highlights}[request](f, offset) {
			lines = append(lines, show(o.Span)+map[bool]string{true: "  (defines)"}[o.Defines])
		}
	case "links":
		for _, link := range v.Links(f) {
			lines = append(lines, show(link.Span)+" → "+filepath.ToSlash(link.Target.Name))
		}
	case "hints":
		for _, h := range v.Hints(f) {
			lines = append(lines, show(f.Span(h.Offset, h.Offset))+" "+h.Label)
		}
	case "outline":
		return outline(v.Outline(f), "")
	case "rename":
		done, err := v.Rename(f, offset, argument)
		if err != nil {
			return []string{"refused: " + err.Error()}
		}
		span, _, _ := v.PrepareRename(f, offset)
		lines = append([]string{"«" + span.Text() + "»"}, w.changes(done.Edits, true)...)
		for _, note := range done.Notes {
			lines = append(lines, "note: "+note)
		}
	case "actions":
		for _, a := range v.Actions(f.Span(offset, offset)) {
			lines = append(append(lines, a.Title+map[bool]string{true: " (preferred)"}[a.Preferred]), w.changes(a.Edits, true)...)
		}
	case "fixall":
		if a := v.FixAll(f); a != nil {
			lines = w.changes(a.Edits, true)
		}
	default:
		lines = []string{"no such request"}
	}
	return lines
}

func show(span diag.Span) string {
	n := span.File.Position(span.Start).Line
	line, text := span.File.Line(n), span.File.Text
	end := min(span.End, line.End)
	return fmt.Sprintf("%s:%d: %s", filepath.ToSlash(span.File.Name), n, strings.TrimSpace(text[line.Start:span.Start]+"«"+text[span.Start:end]+"»"+text[end:line.End]))
}

func outline(symbols []ide.Symbol, indent string) (lines []string) {
	for _, s := range symbols {
		lines = append(append(lines, strings.TrimRight(indent+s.Name+"  "+s.Detail, " ")), outline(s.Children, indent+"  ")...)
	}
	return lines
}

// completions lists the labels, or with "details" more of each, or shows the effect of the one that is picked.
func (w workspace) completions(all []ide.Completion, pick string) (lines []string) {
	pick, asSnippet := strings.CutPrefix(pick, "snippet ")
	var labels []string
	for _, c := range all {
		switch labels = append(labels, c.Label); {
		case pick == "details":
			lines = append(lines, strings.TrimSpace(c.Label+"  "+c.Detail))
		case pick == c.Label && asSnippet:
			return []string{c.Snippet}
		case pick == c.Label:
			return w.changes(append([]diag.Edit{c.Edit}, c.Also...), false)
		}
	}
	if pick == "details" {
		return lines
	}
	return []string{cmp.Or(strings.Join(labels, ", "), "(nothing)")}
}

// changes shows the lines that edits add and, if asked, the rules that are raised afterwards.
func (w workspace) changes(edits []diag.Edit, recheck bool) (lines []string) {
	texts := map[string]string{}
	edits = slices.SortedStableFunc(slices.Values(edits), func(a, b diag.Edit) int { return a.Span.Start - b.Span.Start })
	for _, e := range slices.Backward(edits) {
		name := filepath.ToSlash(e.Span.File.Name)
		text := cmp.Or(texts[name], w.files[name])
		texts[name] = text[:e.Span.Start] + e.NewText + text[e.Span.End:]
	}
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if name != w.main || len(lines) > 0 {
			lines = append(lines, "in "+name)
		}
		for _, e := range udiff.Lines(w.files[name], texts[name]) {
			for line := range strings.Lines(e.New) {
				lines = append(lines, "+"+line)
			}
		}
	}
	if recheck {
		for _, b := range w.blueprints() {
			for _, d := range b.compile(texts).Diagnostics {
				lines = append(lines, "leaves "+d.Rule+map[bool]string{false: " in " + b.main}[b.main == w.main])
			}
		}
	}
	return lines
}
