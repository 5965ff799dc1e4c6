package ide_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/ide"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/workload"
)

func workloads(steps int) map[string]workspace {
	b := workload.Blueprint(workload.Options{Steps: steps, Seed: 3})
	all := map[string]workspace{}
	for name, text := range map[string][]byte{"w.bp.json": b.JSON(), "min.bp.json": b.Minified(), "w.bp.yaml": b.YAML(), "flow.bp.yaml": b.JSON()} {
		all[name] = workspace{main: name, files: memfs.FS{name: string(text)}}
	}
	return all
}

// In a sound Blueprint, what is written at a place is among what is offered there.
func TestWhatIsWrittenIsOffered(t *testing.T) {
	for name, w := range workloads(8) {
		t.Run(name, func(t *testing.T) {
			result, v, asked := w.compile(nil), w.view(), 0
			offered := func(span diag.Span, want string) {
				asked++
				for _, c := range v.Complete(result.File, span.Start+1) {
					if c.Label == want {
						if strings.Trim(c.Edit.NewText, `"'`) != want || strings.Trim(c.Edit.Span.Text(), `"'`) != want {
							t.Errorf("%s: %q would replace %q", show(span), c.Edit.NewText, c.Edit.Span.Text())
						}
						return
					}
				}
				t.Errorf("%s: %q is not offered", show(span), want)
			}
			syntax.Walk(result.Value.Get("flow"), func(n *syntax.Node) bool {
				if n.Key != "" {
					offered(n.KeySpan, n.Key)
				}
				isRead := n.Key == "at" && slices.Contains([]string{"in", "lhs", "items"}, n.Parent().Key) && strings.Count(n.Text, ".") == 1
				if n.Kind == syntax.String && (isRead || slices.Contains([]string{"kind", "op", "ref", "join"}, n.Key)) {
					offered(n.Span, n.Text)
				}
				return n.Key != "value" || n.Parent().Get("op") == nil
			})
			if asked < 100 {
				t.Errorf("only %d places were tried", asked)
			}
		})
	}
}

// A snippet leaves nothing wrong but its blanks: the text parses, and no key is missing or unknown.
func TestSnippetsAreSound(t *testing.T) {
	for name, texts := range map[string][]string{
		"a.bp.yaml": {
			"id: a\nflow: ‸\n", "id: a\nflow:\n  ‸\n", "id: a\nflow: {‸}\n", "id: a\nflow:\n  kind: seq\n  children:\n  - ‸\n",
			"id: a\nflow:\n  kind: seq\n  children:\n    - value: ‸\n      kind: let\n      at: $.a\n",
			"id: a\nflow:\n  kind: seq\n  children:\n    - body: ‸\n      kind: try\n      catch: {kind: seq, children: []}\n",
			"id: a\nflow: {kind: seq, children: []}\nagents:\n  ‸\n", "id: a\nflow: {kind: seq, children: []}\nrunners: [‸]\n",
		},
		"a.bp.json": {
			`{"id": "a", "flow": ‸}`, "{\n  \"flow\": ‸\n  \"id\": \"a\"\n}", `{"id": "a", "flow": {"kind": "let", "at": "$.a", "value": {‸}}}`,
			`{"id": "a", "flow": {"kind": "seq", "children": []}, "subprocesses": [‸]}`,
		},
	} {
		for _, marked := range texts {
			before, after, _ := strings.Cut(marked, caret)
			w := workspace{main: name, files: memfs.FS{name: before + after}}
			snippets := slices.DeleteFunc(w.view().Complete(&diag.File{Name: name, Text: before + after}, len(before)), func(c ide.Completion) bool {
				return c.Kind != ide.CompletionSnippet
			})
			if len(snippets) == 0 {
				t.Errorf("no snippet at %q", marked)
			}
			for _, c := range snippets {
				text := before + c.Edit.NewText + after
				for _, d := range w.compile(map[string]string{name: text}).Diagnostics {
					if slices.Contains([]string{"syntax-error", "unknown-field", "missing-field"}, d.Rule) {
						t.Errorf("%s\n%s: %s", text, d.Rule, d.Message)
					}
				}
			}
		}
	}
}

// BenchmarkRequest times each request on a fresh view of a compiled file, beside the compile itself.
func BenchmarkRequest(b *testing.B) {
	for _, name := range []string{"w.bp.json", "min.bp.json", "w.bp.yaml"} {
		w := workloads(1000)[name]
		result := w.compile(nil)
		f := result.File
		var ref, path *syntax.Node
		syntax.Walk(result.Value.Get("flow"), func(n *syntax.Node) bool {
			if n.Key == "ref" && n.Parent().Get("in").Get("at") != nil {
				ref, path = n, n.Parent().Get("in").Get("at")
			}
			return true
		})
		run := func(request string, ask func(*ide.View) bool) {
			b.Run(fmt.Sprint(name, "/", request), func(b *testing.B) {
				for b.Loop() {
					if !ask(ide.New(result, ide.Host{Recompile: w.compile})) {
						b.Fatal("no answer")
					}
				}
			})
		}
		run("compile", func(*ide.View) bool { return w.compile(nil) != nil })
		run("key", func(v *ide.View) bool { return len(v.Complete(f, ref.KeySpan.Start+1)) > 0 })
		run("name", func(v *ide.View) bool { return len(v.Complete(f, ref.Span.Start+1)) > 0 })
		run("path", func(v *ide.View) bool { return len(v.Complete(f, path.Span.Start+1)) > 0 })
		run("hover", func(v *ide.View) bool { return v.Hover(f, path.Span.Start+1) != nil })
		run("highlight", func(v *ide.View) bool { return len(v.Highlights(f, path.Span.Start+1)) > 0 })
		run("rename", func(v *ide.View) bool {
			done, _ := v.Rename(f, path.Span.End-2, "renamed")
			return len(done.Edits) > 0
		})
		run("outline", func(v *ide.View) bool { return len(v.Outline(f)) > 0 })
	}
}
