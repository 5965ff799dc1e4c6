package lsp

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"
	"github.com/rogpeppe/go-internal/txtar"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/compiler"
)

// TestScenarios plays each testdata/*.txtar. Its files make the project, and its
// comment is a transcript: "> command", then the output, indented.
// UPDATE_GOLDEN=1 rewrites the output.
func TestScenarios(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no scenarios")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			s := &scenario{editor: newEditor(t, compiler.Compile)}
			archive, err := txtar.ParseFile(path)
			s.must(err)
			for _, f := range archive.Files {
				s.write(f.Name, string(f.Data))
			}
			want := string(archive.Comment)
			got := s.play(want)
			if logged := s.takeLog(); logged != "" {
				t.Errorf("the server logged:\n%s", logged)
			}
			if os.Getenv("UPDATE_GOLDEN") != "" {
				archive.Comment = []byte(got)
				s.must(os.WriteFile(path, txtar.Format(archive), 0o644))
			} else if got != want {
				t.Error(udiff.Unified("want", "got", want, got))
			}
		})
	}
}

type scenario struct {
	*editor
	out strings.Builder
}

var word = regexp.MustCompile("\"(\\\\.|[^\"\\\\])*\"|`[^`]*`|\\S+")

func (s *scenario) play(transcript string) string {
	for line := range strings.Lines(transcript) {
		if !strings.HasPrefix(line, "  ") {
			s.out.WriteString(line)
		}
		if command, ok := strings.CutPrefix(line, "> "); ok {
			words := word.FindAllString(command, -1)
			for i, w := range words {
				if text, err := strconv.Unquote(w); err == nil {
					words[i] = text
				}
			}
			words = append(words, "", "", "")
			s.do(words[0], words[1], words[2], words[3])
		}
	}
	return s.out.String()
}

func (s *scenario) printf(format string, args ...any) {
	text := strings.NewReplacer(s.root+"/", "", s.dir+string(filepath.Separator), "").Replace(fmt.Sprintf(format, args...))
	for line := range strings.Lines(text) {
		fmt.Fprintln(&s.out, "  "+strings.TrimRight(line, "\r\n"))
	}
}

// find returns the offset of a text in a document, or of the ‸ in that text.
func (s *scenario) find(uri, text string) int {
	offset := strings.Index(s.text(uri), strings.Replace(text, "‸", "", 1))
	if offset < 0 {
		s.Fatalf("%s does not hold %q", uri, text)
	}
	return offset + max(0, strings.Index(text, "‸"))
}

func (s *scenario) do(command, name, a, b string) {
	uri := s.uri(name)
	switch command {
	case "initialize":
		s.initialize(name)
	case "offered":
		var offered map[string]json.RawMessage
		s.must(json.Unmarshal(s.initialize(name), &offered))
		for _, key := range slices.Sorted(maps.Keys(offered)) {
			s.printf("%s %s", key, offered[key])
		}
	case "open": // name [text [language]]
		s.open(uri, b, cmp.Or(a, s.text(uri)))
	case "close":
		s.close(uri)
	case "replace": // name old new
		at := s.find(uri, a)
		s.edit(uri, at, at+len(a), b)
	case "write": // name text: on the disk, with no word to the server
		s.write(name, a)
	case "remove":
		s.must(os.Remove(keyOf(uri)))
	case "symlink": // name target
		if err := os.Symlink(a, keyOf(uri)); err != nil {
			s.Skip(err)
		}
	case "saved":
		s.notify("textDocument/didSave", about(uri))
	case "watched":
		s.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": uri, "type": 2}}})
	case "diagnostics": // [messages]
		s.diagnostics(name == "messages")
	case "symbols": // query
		s.settle()
		var symbols []reply
		s.must(s.call("workspace/symbol", object{"query": name}, &symbols))
		for _, symbol := range symbols {
			s.printf("%s, kind %v, of %s", s.mark(symbol.Location.URI, symbol.Location.Range), symbol.Kind, symbol.ContainerName)
		}
	case "log":
		s.settle()
		s.printf("%s", s.takeLog())
	case "line": // name text
		text, at := s.text(uri), s.find(uri, a)
		line, _, _ := strings.Cut(text[strings.LastIndexByte(text[:at], '\n')+1:], "\n")
		s.printf("%s", line)
	default: // a request: name place [argument]
		s.settle()
		if err := s.ask(command, uri, s.at(uri, s.find(uri, a)), b); err != nil {
			s.printf("%v", err)
		}
	}
}

// mark shows a range, and the start of the text that it covers.
func (s *scenario) mark(uri string, r protocol.Range) string {
	text := s.text(uri)
	start, end := offsetIn(text, r.Start), offsetIn(text, r.End)
	if start < 0 || end < start {
		s.Fatalf("%v is not in %s", r, uri)
	}
	return fmt.Sprintf("%s:%d:%d %.30q", uri, r.Start.Line+1, r.Start.Character+1, text[start:end])
}

func (s *scenario) diagnostics(messages bool) {
	latest := s.settle()
	for _, uri := range slices.Sorted(maps.Keys(latest)) {
		p := latest[uri]
		if len(p.Diagnostics) == 0 {
			s.printf("%s clean", uri)
		}
		if _, open := s.texts[uri]; open && len(p.Diagnostics) > 0 && (p.Version == nil || *p.Version != s.versions[uri]) {
			s.Errorf("the diagnostics of %s are not of version %d", uri, s.versions[uri])
		}
		for _, d := range p.Diagnostics {
			s.printf("%s %s %s", s.mark(uri, d.Range), []string{1: "error", "warning", "info"}[d.Severity], cmp.Or(d.Code, "-"))
			if messages {
				s.printf("%s", d.Message)
			}
			for _, r := range d.RelatedInformation {
				s.printf("  see %s", s.mark(r.Location.URI, r.Location.Range))
			}
		}
	}
}
