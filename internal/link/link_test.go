package link

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

func expand(name, text string, opts Options) *syntax.Document {
	doc := json.Parse(&diag.File{Name: name, Text: text})
	Expand(doc, opts)
	return doc
}

func agent(markdown string) *syntax.Document {
	return expand("a.json", `{"$agent_md": "a.md"}`, Options{Files: memfs.FS{"a.md": markdown}})
}

func jsonOf(n *syntax.Node) string {
	text, _ := n.MarshalJSON()
	return string(text)
}

func rulesOf(doc *syntax.Document) string {
	var rules []string
	for _, d := range doc.Problems {
		rules = append(rules, d.Rule)
	}
	return strings.Join(rules, " ")
}

func TestAgentFile(t *testing.T) {
	doc := agent("---\nname: scribe\ndescription: '  Writes. '\nmodel: 4\neffort: high\ntools: Read, , Grep\nworker_binding: w\nlints: {all: warn}\ncolor: blue\n---\nWrite the minutes.\n")
	const want = `{"name":"scribe","kind":"operator","spec":null,"meta":null,"profile":{"system_prompt":"Write the minutes.\n",` +
		`"model":null,"effort":"high","tools":["Read","Grep"],"description":"Writes.","extras":{"color":"blue"},` +
		`"version_hash":"d1f5af68815118a12efe8514b058b7b11faa2d7834100e5ce9e5b6d130691955","worker_binding":"w"},"lints":{"all":"warn"}}`
	if got := jsonOf(doc.Root); got != want || len(doc.Problems) > 0 {
		t.Errorf("got %s %v\nwant %s", got, doc.Problems, want)
	}
	if got := syntax.Find(doc.Root, "/profile/tools/1").Span.Text(); got != "Grep" {
		t.Errorf("the second tool lies on %q", got)
	}
}

func TestOutsideAgentsANearKeyReplacesNothing(t *testing.T) {
	doc := expand("a.json", `{"hints": {"global": {"$agent_md": "a.md", "names": 1, "specs": 2}}}`, Options{Files: memfs.FS{"a.md": "---\nname: a\n---\n"}})
	if got := syntax.Find(doc.Root, "/hints/global"); got.Get("name") == nil || got.Get("spec") == nil || got.Get("names") == nil {
		t.Errorf("got %s", jsonOf(got))
	}
}

func TestPartsOfAnAgentFile(t *testing.T) {
	for _, c := range []struct{ markdown, key, want string }{
		{"---\nname: a\n---", "system_prompt", `""`},
		{"---\nname: a\n---\n\nA\n---\nB", "system_prompt", `"\nA\n---\nB"`},
		{"---\nname: a\n----- x\nA", "system_prompt", `"-- x\nA"`},
		{"---\r\nname: a\r\n---\r\nA\r\nB\r\n", "system_prompt", `"A\r\nB\r\n"`},
		{"---\r\nname: a\r\ntools: A,B\r\n---\r\n", "tools", `["A","B"]`},
		{"---\nname: a\ntools: [' A ', '', 7, 'B,C']\n---\n", "tools", `["A","B,C"]`},
		{"---\nname: a\ntools: 7\n---\n", "tools", `[]`},
		{"---\nname: a\ndescription: |\n  A\n  --- B\n---\n", "description", `"A\n--- B"`},
		{"---\nname: a\nx: {$file: b}\n---\n", "extras", `{"x":{"$file":"b"}}`},
		{"---\nname: a\n---\n", "extras", `null`},
	} {
		doc := agent(c.markdown)
		if got := jsonOf(doc.Root.Get("profile").Get(c.key)); got != c.want || len(doc.Problems) > 0 {
			t.Errorf("%q: %s is %s, want %s; %v", c.markdown, c.key, got, c.want, doc.Problems)
		}
	}
}

func TestAgentFileAsWindowsSavesIt(t *testing.T) {
	const markdown = "---\r\nname: büro\r\n---\r\nGrüße 🙂\r\n"
	want := jsonOf(agent(markdown).Root)
	for _, bom := range []string{"\xEF\xBB\xBF", "\xFF\xFE", "\xFE\xFF"} {
		doc := agent(string(source.Encode(markdown, bom)))
		if got := jsonOf(doc.Root); got != want || rulesOf(doc) != "file-encoding" {
			t.Errorf("%q: got %s with %q", bom, got, rulesOf(doc))
		}
	}
	for _, unreadable := range []string{"---\nname: b\xFCro\n---\n", "---\rname: a\r---\r", "-\x00-\x00-\x00\n\x00", ""} {
		if got := rulesOf(agent(unreadable)); got != invalidAgent {
			t.Errorf("%q: got %q", unreadable, got)
		}
	}
}

func TestFirstFolderWins(t *testing.T) {
	folders := []string{"bp", "bp/first", "second", "given", "last"}
	for i, want := range folders {
		files := memfs.FS{}
		for _, folder := range folders[i:] {
			files[folder+"/p.txt"] = folder
		}
		doc := expand("bp/a.json", `{"v": {"$file": "p.txt"}, "blueprint_ref_includes": ["first", "../second"]}`, Options{files, folders[3:]})
		if got := doc.Root.Get("v").Text; got != want {
			t.Errorf("read from %q, want %q", got, want)
		}
	}
}

func TestOnlyRegularFilesAreRead(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"plain", "large"} {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate(filepath.Join(dir, "large"), source.MaxSize+1); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{".": "it is a folder", "plain/": "names a folder", "plain/x": "cannot find", "large": "larger than 16 MiB"} {
		doc := expand(filepath.Join(dir, "a.json"), `{"$file": "`+name+`"}`, Options{Files: source.Disk{}})
		if len(doc.Problems) != 1 || !strings.Contains(doc.Problems[0].Message, want) || doc.Root.Kind != syntax.Invalid {
			t.Errorf("%s: got %v, want %q", name, doc.Problems, want)
		}
	}
}

type countingFS struct {
	memfs.FS
	reads int
}

func (c *countingFS) ReadFile(path string, limit int) ([]byte, error) {
	c.reads++
	return c.FS.ReadFile(path, limit)
}

func list(n int, item func(int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func TestAFileIsReadOnce(t *testing.T) {
	files := &countingFS{FS: memfs.FS{"a.md": "---\nname: a\n---\nA"}}
	refs := []string{`{"$file": "a.md"}`, `{"$agent_md": "a.md"}`, `{"$agent_md": "./a.md"}`}
	doc := expand("a.json", list(3000, func(i int) string { return refs[i%3] }), Options{Files: files})
	if files.reads != 1 || len(doc.Problems) > 0 || doc.Root.Children[2999].Get("name").Pointer() != "/2999/name" {
		t.Errorf("%d reads, and %v", files.reads, doc.Problems)
	}
}

func TestLimits(t *testing.T) {
	files := memfs.FS{
		"big":     strings.Repeat("x", 1<<20),
		"wide.md": "---\nname: a\ntools: " + strings.Repeat("t,", 20_000) + "\n---\n",
		"deep.md": "---\nname: a\nx: " + strings.Repeat("[", 124) + strings.Repeat("]", 124) + "\n---\n",
	}
	repeat := func(n int, item string) string { return list(n, func(int) string { return item }) }
	for text, want := range map[string]string{
		repeat(64, `{"$file": "big"}`):         "",
		repeat(99, `{"$file": "big"}`):         "limit-exceeded",
		repeat(60, `{"$agent_md": "wide.md"}`): "limit-exceeded",
		`{"$agent_md": "deep.md"}`:             "",
		`[{"$agent_md": "deep.md"}]`:           "nesting-too-deep",
	} {
		if got := rulesOf(expand("a.json", text, Options{Files: files})); got != want {
			t.Errorf("%.40s: got %q, want %q", text, got, want)
		}
	}
	for n, want := range map[int]string{maxFailures: unresolved, 3 * maxFailures: "limit-exceeded"} {
		found := expand("a.json", repeat(n, `{"$file": "none"}`), Options{Files: files}).Problems
		if last := found[len(found)-1]; last.Rule != want || len(found) > maxFailures+2 {
			t.Errorf("%d missing files give %d problems, ending in %v", n, len(found), last)
		}
	}
	folders := list(1000, func(i int) string { return fmt.Sprintf(`"%d"`, i) })
	names := list(1000, func(i int) string { return fmt.Sprintf(`{"$file": "%d"}`, i) })
	counted := &countingFS{}
	doc := expand("a.json", `{"blueprint_ref_includes": `+folders+`, "v": `+names+`}`, Options{Files: counted})
	if !strings.HasSuffix(rulesOf(doc), unresolved+" limit-exceeded") || counted.reads > maxLookups+1 {
		t.Errorf("%d tries, ending in %v", counted.reads, doc.Problems[len(doc.Problems)-1])
	}
}

func FuzzAgentFile(f *testing.F) {
	for _, seed := range []string{
		"---\nname: a\ndescription: \" \\u00e9 \"\ntools: A, B\nlints: {all: deny}\nx: &a [1]\ny: *a\n---\nPrompt\n",
		"---\r\nname: >\r\n  a\r\ntools:\r\n  - ' A'\r\n---", "---\n---", "---\n- a\n---\n", "\xFF\xFE-\x00", "---\nname: [\n---\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		doc := agent(markdown)
		refused := slices.ContainsFunc(doc.Problems, func(d diag.Diagnostic) bool { return d.Rule != "file-encoding" && d.Rule != "duplicate-key" })
		if !refused && (!syntax.Whole(doc.Root) || !doc.Root.Get("name").Is(syntax.String)) {
			t.Errorf("no error explains %s", jsonOf(doc.Root))
		}
		inFile := func(s diag.Span) {
			if s.File == nil || s.Start < 0 || s.Start > s.End || s.End > len(s.File.Text) {
				t.Fatalf("the span %d-%d lies in no file", s.Start, s.End)
			}
		}
		for _, d := range doc.Problems {
			inFile(d.Span)
		}
		syntax.Walk(doc.Root, func(n *syntax.Node) bool {
			inFile(n.Span)
			inFile(syntax.Mark(n))
			if syntax.FormatOf(n) == syntax.Text && n.Span.Text() != n.Text {
				t.Errorf("%s is %q, but lies on %q", n.Pointer(), n.Text, n.Span.Text())
			}
			return true
		})
	})
}
