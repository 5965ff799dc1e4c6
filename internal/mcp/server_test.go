package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

// The tests in clienttest drive every tool as a client does. These reach what a client cannot.

const echo = `{"id": "a", "flow": {"kind": "let", "at": "$.y", "value": {"op": "path", "at": "$.x"}}}`

// save returns a new folder with some files.
func save(t testing.TB, files map[string]string) string {
	dir := t.TempDir()
	for path, text := range files {
		path = filepath.Join(dir, path)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func enter(t *testing.T, files map[string]string) { t.Chdir(save(t, files)) }

type client struct{ *sdk.ClientSession }

func connect(t testing.TB, options project.Options, roots ...string) client {
	for _, root := range roots {
		options.Within = append(options.Within, vfs.Resolve(vfs.Disk{}, root))
	}
	options.Folders = options.Within
	requests, send := io.Pipe()
	replies, answer := io.Pipe()
	if _, err := newServer(options, log.New(io.Discard, "", 0)).sdk.Connect(context.Background(), newTransport(requests, answer), nil); err != nil {
		t.Fatal(err)
	}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: replies, Writer: send}, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return client{session}
}

// call returns the text of a reply, after "refused: " if it is an error.
func (c client) call(ctx context.Context, tool, args string) string {
	reply, err := c.CallTool(ctx, &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(args)})
	switch {
	case err != nil:
		return "protocol error: " + err.Error()
	case reply.IsError:
		return "refused: " + reply.Content[0].(*sdk.TextContent).Text
	}
	return reply.Content[0].(*sdk.TextContent).Text
}

func (c client) expect(t *testing.T, tool, args, want string) string {
	t.Helper()
	got := c.call(t.Context(), tool, args)
	if !strings.Contains(got, want) {
		t.Errorf("%s %s: want %q in:\n%s", tool, syntax.Truncate(args, 100), want, syntax.Truncate(got, 2000))
	}
	return got
}

func TestAPanicCostsOneCall(t *testing.T) {
	enter(t, map[string]string{"a.bp.json": echo, "bug.bp.json": echo, "half.bp.json": echo})
	c := connect(t, project.Options{Compile: func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error) {
		switch name {
		case "bug.bp.json":
			panic("in the compiler")
		case "half.bp.json": // the tool's own code then panics
			return nil, nil
		}
		return compiler.Compile(ctx, name, src, opts)
	}}, ".")
	for range maxCalls + 1 {
		c.expect(t, "check", `{"path": "bug.bp.json"}`, "This is a bug in bp-mcp")
		c.expect(t, "graph", `{"path": "half.bp.json"}`, "This is a bug in bp-mcp")
	}
	c.expect(t, "check", `{}`, "Not checked: bug.bp.json")
	c.expect(t, "check", `{"path": "a.bp.json"}`, "no problems")
}

func TestACancelledCallStopsAndHoldsUpNoOther(t *testing.T) {
	enter(t, map[string]string{"a.bp.json": echo})
	started, stopped := make(chan bool), make(chan bool)
	c := connect(t, project.Options{Compile: func(ctx context.Context, _ string, _ []byte, _ compiler.Options) (*compiler.Result, error) {
		started <- true
		<-ctx.Done()
		stopped <- true
		return nil, ctx.Err()
	}}, ".")
	ctx, cancel := context.WithCancel(t.Context())
	go c.call(ctx, "check", `{}`)
	<-started
	c.expect(t, "explain", `{"topic": "seq"}`, "children")
	cancel()
	<-stopped
}

func TestNumbersKeepTheirText(t *testing.T) {
	enter(t, map[string]string{"a.bp.json": echo})
	c := connect(t, project.Options{}, ".")
	c.expect(t, "simulate", `{"path": "a.bp.json", "run": {"launch": {"x": [1.0, 9007199254740993]}}}`, "[1.0,9007199254740993]")
	c.expect(t, "check", `{"offset": 0.0, "max_bytes": 1e4}`, "no problems")
}

// bpc itself would read all of the repository, and the roots are only a part of it.
func TestRootsInsideARepository(t *testing.T) {
	including := func(dir string) string {
		return `{id: a, blueprint_ref_includes: [` + dir + `], flow: {kind: let, at: $.y, value: {op: lit, value: {$file: note.txt}}}}`
	}
	enter(t, map[string]string{
		"private/note.txt": "top secret", "shared/note.txt": "for all", "flows/leak.bp.yaml": including("../private"),
		"flows/a.bp.yaml": including("../shared"), "flows/b.bp.yaml": including("sub"), "flows/sub/note.txt": "ours",
	})
	for _, args := range []string{"init", "add .", "-c user.name=t -c user.email=t@example.com commit -m start"} {
		if out, err := exec.Command("git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Skipf("git: %v: %s", err, out)
		}
	}
	c := connect(t, project.Options{}, "flows", "shared")
	c.expect(t, "build", `{"path": "flows/a.bp.yaml"}`, "for all")
	c.expect(t, "check", `{"path": "flows/sub/note.txt"}`, "Checked 1 Blueprint: no problems")
	c.expect(t, "diff", `{"path": "flows/a.bp.yaml", "against": "HEAD"}`, "no changes")
	c.expect(t, "build", `{"path": "flows/leak.bp.yaml"}`, "outside-project")
	now := fmt.Sprintf(`{"filename": "flows/leak.bp.yaml", "text": %q, "against": "HEAD"}`, including("sub"))
	if got := c.expect(t, "diff", now, "could not be compared"); strings.Contains(got, "secret") {
		t.Errorf("the old version was read outside the roots:\n%s", got)
	}
	if err := os.WriteFile("bpc.yaml", []byte(`engine: "0.26"`), 0o644); err != nil {
		t.Fatal(err)
	}
	c.expect(t, "check", `{"path": "flows"}`, "refused: the settings here are in bpc.yaml")
}

func TestLimitsOfArguments(t *testing.T) {
	enter(t, map[string]string{"a.bp.json": echo})
	c := connect(t, project.Options{}, ".")
	nested := func(depth int) string {
		return `{"path": "a.bp.json", "launch": {"x": ` + strings.Repeat("[", depth-1) + strings.Repeat("]", depth-1) + `}}`
	}
	c.expect(t, "check", nested(127), "no problems")
	c.expect(t, "check", nested(128), "nesting-too-deep")
	c.expect(t, "check", nested(997), "nesting-too-deep") // three levels of the message lie around it
	c.expect(t, "check", nested(998), "protocol error")

	text := func(size int) string {
		return fmt.Sprintf(`{"filename": "b.bp.json", "text": %q}`, echo+strings.Repeat(" ", size-len(echo)))
	}
	c.expect(t, "check", text(16<<20), "no problems")
	c.expect(t, "check", text(16<<20+1), "limit-exceeded")

	for size, want := range map[int]string{minResult - 1: "refused", minResult: "# seq", maxResult: "# seq", maxResult + 1: "refused"} {
		c.expect(t, "explain", fmt.Sprintf(`{"topic": "seq", "max_bytes": %d}`, size), want)
	}
	if got := c.expect(t, "check", fmt.Sprintf(`{"offset": %q}`, strings.Repeat("x", 1<<20)), "refused"); len(got) > 2*maxError {
		t.Errorf("an error has %d bytes", len(got))
	}
}

func TestTheFilterAnswersWhatIsNoMessage(t *testing.T) {
	const ping = `{"jsonrpc": "2.0", "id": 1, "method": "ping"}`
	for line, want := range map[string]string{
		`{"jsonrpc"`: `"id":null,"error":{"code":-32700`, ping + ping: `-32700`, "[" + ping + "]": `-32600`, `{"id": "x"}`: `"id":"x","error":{"code":-32600`,
	} {
		var passed, replies strings.Builder
		err := filter(strings.NewReader(line+"\n\n "+ping+" \r\n"), &passed, &replies)
		if err != nil || passed.String() != ping+"\n" || !strings.Contains(replies.String(), want) {
			t.Errorf("%s: %v, passed %q, replied %q", line, err, &passed, &replies)
		}
	}
	for _, size := range []int{maxMessage, maxMessage + 1} {
		err := filter(strings.NewReader(ping+strings.Repeat(" ", size-len(ping))+"\n"), io.Discard, io.Discard)
		if (err == nil) != (size == maxMessage) {
			t.Errorf("a line of %d bytes: %v", size, err)
		}
	}
}

func TestUsage(t *testing.T) {
	t.Chdir("/")
	for args, want := range map[string]string{"": "would open every file", "--root nowhere": "not a folder", "flows": "its own --root"} {
		var stderr strings.Builder
		if code := Main(strings.Fields(args), strings.NewReader(""), io.Discard, &stderr); code != 2 || !strings.Contains(stderr.String(), want) {
			t.Errorf("%q: exit %d, %s", args, code, &stderr)
		}
	}
	if code := Main([]string{"--root", t.TempDir()}, strings.NewReader(""), io.Discard, io.Discard); code != 0 {
		t.Errorf("exit %d at the end of the input", code)
	}
}

func TestAValueIsLeftOutRatherThanShortened(t *testing.T) {
	long := strings.Repeat("x", 2*minResult)
	r := &result{value: map[string]any{"ctx": long, "files": []string{long, "a", long}, "none": []int{}, "ok": true}}
	for offset, want := range map[itemCount]string{
		0: `"next_offset":2,"left_out":["ctx","files[0]"]},"files":["a"],"none":[],"ok":true}`,
		2: `"left_out":["ctx","files[2]"]},"none":[],"ok":true}`,
	} {
		if got := string(r.reply(window{offset, minResult}).StructuredContent.(json.RawMessage)); !strings.HasSuffix(got, want) {
			t.Errorf("at %d: %s", offset, got)
		}
	}
}

// FuzzCall holds that any arguments get a reply, which is no bug and shows nothing from outside the root.
func FuzzCall(f *testing.F) {
	tools := []string{"check", "fix", "build", "inputs", "names", "graph", "simulate", "test", "diff", "explain"}
	for i := range tools {
		for _, args := range []string{
			`{"path": "root/a.bp.json", "launch": {"x": 1e400}, "engine": "0.26"}`, `{"path": "root/a.bp.json", "offset": 1, "max_bytes": 1024}`,
			`{"filename": "root/a.bp.lua", "text": "return dofile '../private.bp.json'"}`, `{"path": "root/../private.bp.json", "text": null}`,
			`{"path": "root/a.bp.json", "run": {"launch": {"$file": "private.bp.json"}, "answers": {"a": [1]}}}`,
			`{"filename": "root/bpc.yaml", "text": ""}`, `{"path": "root", "old": "root"}`, `{"topic": "F.p"}`, `[]`, `null`,
		} {
			f.Add(uint8(i), args)
		}
	}
	dir := save(f, map[string]string{"root/a.bp.json": echo, "root/a.bptest.yaml": "cases: [{name: a}]", "private.bp.json": `{"id": "top secret"}`})
	c := connect(f, project.Options{}, filepath.Join(dir, "root"))
	f.Fuzz(func(t *testing.T, tool uint8, args string) {
		if !json.Valid([]byte(args)) {
			if refuse([]byte(args)) == nil {
				t.Fatal("it is taken for a message")
			}
			return
		}
		t.Chdir(dir)
		got := c.call(t.Context(), tools[int(tool)%len(tools)], args)
		if strings.Contains(got, "internal error") || strings.Contains(got, "top secret") || strings.Contains(got, "connection closed") {
			t.Fatal(got)
		}
	})
}
