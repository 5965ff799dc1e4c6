package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/bpc/bpc/compiler"
)

// broken has one syntax error.
const broken = `{"flow": {"kind": "seq", "children": [}}`

func frames(bodies ...string) string {
	var b strings.Builder
	for _, body := range bodies {
		fmt.Fprintf(&b, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return b.String()
}

func TestLifecycle(t *testing.T) {
	const (
		initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}`
		hover      = `{"jsonrpc":"2.0","id":"h","method":"textDocument/hover","params":{"textDocument":{"uri":"untitled:a"}}}`
		open       = `{"jsonrpc":"2.0","method":"textDocument/didOpen","params":{"textDocument":{"uri":"untitled:a.bp.json","text":"{"}}}`
		shutdown   = `{"jsonrpc":"2.0","id":2,"method":"shutdown"}`
		exit       = `{"jsonrpc":"2.0","method":"exit"}`
	)
	outcome := regexp.MustCompile(`"result"|-32\d\d\d|publishDiagnostics`)
	for _, c := range []struct {
		name, input, replies, logged string
		code                         int
	}{
		{"in order", frames(initialize, open, shutdown, exit), `"result" publishDiagnostics "result"`, "", 0},
		{"exit without shutdown", frames(initialize, exit, shutdown), `"result"`, "", 1},
		{"exit first", frames(exit), "", "", 1},
		{"the editor dies", frames(initialize) + "Content-Length: 99\r\n\r\n{", `"result"`, "", 1},
		{"too early", frames(hover, open, shutdown), "-32002 -32002", "", 1},
		{"too late", frames(initialize, shutdown, open, hover, exit), `"result" "result" -32600`, "", 0},
		{"initialize twice", frames(initialize, initialize), `"result" -32600`, "", 1},
		{"bad initialize", frames(`{"id":1,"method":"initialize","params":3}`, initialize), `-32602 "result"`, "", 1},
		{"not JSON", frames("{", "", "[]", initialize+"\r\n", shutdown), `-32700 -32700 -32600 "result" "result"`, "", 0},
		{"unknown method", frames(initialize, `{"method":"$/what"}`, `{"id":3,"method":"what"}`, shutdown), `"result" -32601 "result"`, "", 0},
		{"no parameters", frames(initialize, `{"id":3,"method":"textDocument/hover"}`, shutdown), `"result" -32602 "result"`, "", 0},
		{"bad notification", frames(initialize, `{"method":"textDocument/didOpen","params":1}`, shutdown), `"result" "result"`, "didOpen", 0},
		{"other headers", "content-type: application/vscode-jsonrpc; charset=utf-8\r\n" + strings.ToLower(frames(initialize)), `"result"`, "", 1},
		{"no length", "Hello: there\r\n\r\n", "", "Content-Length", 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			var stdout, stderr bytes.Buffer
			code := Main([]string{"--stdio", "--clientProcessId=7"}, strings.NewReader(c.input), &stdout, &stderr)
			if replies := strings.Join(outcome.FindAllString(stdout.String(), -1), " "); replies != c.replies || code != c.code {
				t.Errorf("got %s and exit code %d, want %s and %d", replies, code, c.replies, c.code)
			}
			if logged := stderr.String(); !strings.Contains(logged, c.logged) || c.logged == "" && logged != "" {
				t.Errorf("logged %q, want %q", logged, c.logged)
			}
		})
	}
}

func TestFlags(t *testing.T) {
	for _, c := range []struct {
		arg, stdout, stderr string
		code                int
	}{
		{"--version", "^bp-lsp \\S+", "^$", 0},
		{"--help", "--stdio", "^$", 0},
		{"--tcp", "^$", "unknown flag: --tcp", 2},
		{"a.bp.json", "^$", "use bpc check", 2},
	} {
		var stdout, stderr bytes.Buffer
		code := Main([]string{c.arg}, nil, &stdout, &stderr)
		if code != c.code || !regexp.MustCompile(c.stdout).Match(stdout.Bytes()) || !regexp.MustCompile(c.stderr).Match(stderr.Bytes()) {
			t.Errorf("%s: exit code %d, stdout %q, stderr %q", c.arg, code, &stdout, &stderr)
		}
	}
}

func codeOf(err error) int64 {
	if rpcErr, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return rpcErr.Code
	}
	return 0
}

// A gate holds each compilation until the test lets it go.
type gate struct {
	entered chan arrival
	leave   chan struct{}
}

type arrival struct {
	ctx  context.Context
	text string
}

func gatedEditor(t *testing.T) (e *editor, g gate, uri string) {
	g = gate{make(chan arrival), make(chan struct{})}
	e = newEditor(t, func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error) {
		select {
		case g.entered <- arrival{ctx, string(src)}:
		case <-t.Context().Done():
		}
		<-g.leave
		// A result that comes in spite of the cancellation must not be shown either.
		return compiler.Compile(context.Background(), name, src, opts)
	})
	e.history = map[string][]int32{}
	e.initialize("full")
	uri = e.uri("a.bp.json")
	e.open(uri, "json", broken)
	return e, g, uri
}

func TestEditsAreCoalesced(t *testing.T) {
	e, g, uri := gatedEditor(t)
	first := <-g.entered
	for range 50 {
		e.edit(uri, 0, 0, " ")
	}
	e.roundTrip()
	if first.ctx.Err() == nil {
		t.Error("the stale check was not cancelled")
	}
	close(g.leave)
	if second := <-g.entered; second.text != e.texts[uri] {
		t.Errorf("compiled %q, not the last text", second.text)
	}
	e.settle()
	if got := e.history[uri]; !slices.Equal(got, []int32{51}) {
		t.Errorf("published versions %v, want only 51", got)
	}
}

func TestAnEditEndsTheRequestsBeforeIt(t *testing.T) {
	e, g, uri := gatedEditor(t)
	first := <-g.entered
	defer close(g.leave)
	for range 20 {
		waiter, err := e.conn.DispatchCall(t.Context(), "textDocument/documentSymbol", about(uri))
		e.must(err)
		e.edit(uri, 0, 0, "\n")
		if err := waiter.Wait(t.Context(), nil); codeOf(err) != codeContentModified {
			t.Fatalf("got %v, want ContentModified", err)
		}
	}
	if first.ctx.Err() == nil {
		t.Error("a stale request kept its check running")
	}
}

func TestARequestOutlivesAChangeToAnotherFile(t *testing.T) {
	e, g, uri := gatedEditor(t)
	<-g.entered
	waiter, err := e.conn.DispatchCall(t.Context(), "textDocument/documentSymbol", about(uri))
	e.must(err)
	e.open(e.uri("bpc.yaml"), "yaml", "engine: '0.26'\n")
	e.roundTrip()
	close(g.leave)
	<-g.entered // the first check turns out to have looked for that file
	var symbols []reply
	if e.must(waiter.Wait(t.Context(), &symbols)); len(symbols) == 0 {
		t.Error("the outline is empty")
	}
}

func TestCancelRequest(t *testing.T) {
	e, g, uri := gatedEditor(t)
	<-g.entered
	defer close(g.leave)
	for _, id := range []jsonrpc2.ID{{Num: 77}, {Str: "x", IsString: true}} {
		waiter, err := e.conn.DispatchCall(t.Context(), "textDocument/hover", e.at(uri, 3), jsonrpc2.PickID(id))
		e.must(err)
		e.notify("$/cancelRequest", object{"id": id})
		if err := waiter.Wait(t.Context(), nil); codeOf(err) != codeCancelled {
			t.Errorf("request %v: got %v, want it cancelled", id, err)
		}
	}
}

func TestAPanicCostsOneCheckOrRequest(t *testing.T) {
	e := newEditor(t, func(ctx context.Context, name string, src []byte, opts compiler.Options) (*compiler.Result, error) {
		if src[0] == '!' {
			panic("boom")
		}
		result, err := compiler.Compile(ctx, name, src, opts)
		if src[0] == ' ' && err == nil {
			result.Blueprint = nil
		}
		return result, err
	})
	e.initialize("full")
	uri := e.uri("a.bp.json")
	e.open(uri, "json", "!"+broken)
	if got := e.settle()[uri].Diagnostics; len(got) != 1 || !strings.Contains(got[0].Message, "not checked") || !strings.Contains(e.takeLog(), "boom") {
		t.Errorf("after a panic in the compiler: %+v", got)
	}
	e.edit(uri, 0, 1, " ")
	if err := e.call("textDocument/documentSymbol", about(uri), nil); codeOf(err) != jsonrpc2.CodeInternalError {
		t.Errorf("after a panic in a feature: %v", err)
	}
	e.edit(uri, 0, 1, "")
	e.must(e.call("textDocument/documentSymbol", about(uri), nil))
	if got := e.settle()[uri].Diagnostics; len(got) == 0 || got[0].Code != "syntax-error" {
		t.Errorf("afterwards: %+v", got)
	}
}

func TestTheDiskIsWatched(t *testing.T) {
	t.Parallel()
	e := newEditor(t, compiler.Compile)
	e.initialize("full")
	e.open(e.uri("a.bp.json"), "json", broken)
	e.settle()
	e.write("bpc.yaml", "engine: [")
	e.await("the mistake in bpc.yaml, of which the server was not told", func() bool {
		time.Sleep(pollEvery / 20)
		return len(e.settle()[e.uri("bpc.yaml")].Diagnostics) > 0
	})
}
