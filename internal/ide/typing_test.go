package ide_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/memfs"
)

// TestTyping types each file of the scenarios a character at a time, and asks for
// every feature at the cursor: once with nothing after it, and once as a new line
// in the finished file. Without IDE_EVERY_KEY it takes a sample of the keystrokes.
func TestTyping(t *testing.T) {
	stride := 37
	if os.Getenv("IDE_EVERY_KEY") != "" {
		stride = 1
	}
	for _, name := range []string{"json", "yaml", "lua", "rename-yaml", "rename-lua"} {
		archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		files := archive.Files[:len(archive.Files)-1]
		for _, typed := range files {
			t.Run(name+"/"+typed.Name, func(t *testing.T) {
				t.Parallel()
				w := workspace{main: files[0].Name, files: memfs.FS{}}
				for _, f := range files {
					w.files[f.Name] = string(f.Data)
				}
				whole := string(typed.Data)
				for at := 0; at < len(whole) && !t.Failed(); at += stride {
					if !utf8.RuneStart(whole[at]) {
						continue
					}
					for _, rest := range []string{"", whole[at+strings.IndexByte(whole[at:], '\n'):], whole[at:]} {
						w.files[typed.Name] = whole[:at] + rest
						checkEveryFeature(t, w.view(), &diag.File{Name: filepath.FromSlash(typed.Name), Text: whole[:at] + rest}, at)
					}
				}
			})
		}
	}
}

// checkEveryFeature makes every request at a cursor, and holds each answer to what the API promises.
func checkEveryFeature(t testing.TB, v *ide.View, f *diag.File, at int) {
	t.Helper()
	require := func(ok bool, what string, value any) {
		if !ok {
			t.Errorf("%s: %v\nat %s", what, value, f.Text[max(0, at-100):at]+caret+f.Text[at:min(len(f.Text), at+40)])
		}
	}
	valid := func(what string, s diag.Span) {
		boundary := func(i int) bool { return i == len(s.File.Text) || utf8.RuneStart(s.File.Text[i]) }
		ok := s.File != nil && 0 <= s.Start && s.Start <= s.End && s.End <= len(s.File.Text) && boundary(s.Start) && boundary(s.End)
		require(ok, what+" has a bad span", [2]int{s.Start, s.End})
	}
	holds := func(s diag.Span) bool { return s.File.Name == f.Name && s.Start <= at && at <= s.End }
	for _, c := range v.Complete(f, at) {
		valid("a completion", c.Edit.Span)
		require(holds(c.Edit.Span) && !strings.ContainsAny(c.Edit.Span.Text(), "\r\n"), "a completion's range must hold the cursor, on one line", c.Label)
		for _, e := range c.Also {
			require(e.Span.End < c.Edit.Span.Start, "a completion's other edits must lie apart from it", c.Label)
		}
		require(c.Label != "" && !strings.ContainsAny(c.Label+c.Detail, "\r\n"), "a completion's label must be one line", c.Label)
		require(!strings.Contains(c.Label+c.Edit.NewText, "bpc_cursor"), "the cursor's marker must not show", c.Label)
	}
	if h := v.Hover(f, at); h != nil {
		valid("a hover", h.Span)
		require(h.Markdown != "" && h.Plain != "" && !strings.Contains(h.Markdown, "%!"), "a hover must have text", h.Markdown)
	}
	for _, span := range v.Definition(f, at) {
		valid("a definition", span)
	}
	for _, o := range append(v.References(f, at), v.Highlights(f, at)...) {
		valid("a reference", o.Span)
	}
	for _, link := range v.Links(f) {
		valid("a link", link.Span)
	}
	for _, h := range v.Hints(f) {
		valid("a hint", f.Span(h.Offset, h.Offset))
	}
	var nested func(symbols []ide.Symbol, in diag.Span)
	nested = func(symbols []ide.Symbol, in diag.Span) {
		for _, s := range symbols {
			valid("a symbol", s.Span)
			ok := in.Start <= s.Span.Start && s.Span.Start <= s.Selection.Start && s.Selection.End <= s.Span.End && s.Span.End <= in.End
			require(ok && strings.TrimSpace(s.Name) != "", "a symbol must have a name, and nest", s.Name)
			nested(s.Children, s.Span)
		}
	}
	nested(v.Outline(f), f.Span(0, len(f.Text)))

	var edits []diag.Edit
	if span, _, err := v.PrepareRename(f, at); err == nil {
		valid("a name to rename", span)
		require(holds(span), "a name to rename must hold the cursor", span.Text())
		done, _ := v.Rename(f, at, "a new 'name'")
		edits = done.Edits
	}
	for _, a := range v.Actions(f.Span(at, at)) {
		edits = append(edits, a.Edits...)
	}
	for _, e := range edits {
		valid("an edit", e.Span)
	}
}
