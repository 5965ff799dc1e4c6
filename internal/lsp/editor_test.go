package lsp

import (
	"context"
	"encoding/json"
	"io"
	"log"
	"maps"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

type object = map[string]any

// capabilities has those of the most able editor, and of the least.
var capabilities = map[string]json.RawMessage{
	"full": json.RawMessage(`{
		"workspace": {"applyEdit": true, "workspaceEdit": {"documentChanges": true, "resourceOperations": ["create"]}, "didChangeWatchedFiles": {"dynamicRegistration": true}},
		"window": {"workDoneProgress": true},
		"textDocument": {
			"publishDiagnostics": {"relatedInformation": true},
			"completion": {"completionItem": {"snippetSupport": true, "documentationFormat": ["markdown"]}, "completionItemKind": {"valueSet": [19]}},
			"hover": {"contentFormat": ["markdown", "plaintext"]},
			"documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
			"codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": []}}, "isPreferredSupport": true},
			"rename": {"prepareSupport": true}}}`),
	"bare": json.RawMessage(`{"workspace": {"applyEdit": true}, "textDocument": []}`),
}

// A shown is a published diagnostic. glsp's type cannot read the code.
type shown struct {
	Range              protocol.Range
	Severity           int
	Code, Message      string
	RelatedInformation []protocol.DiagnosticRelatedInformation
}

type published struct {
	URI         string
	Version     *int32
	Diagnostics []shown
}

// An editor talks to a server over the real protocol, and keeps its own model of each text.
type editor struct {
	testing.TB
	server *server
	conn   *jsonrpc2.Conn
	// dir is the project's folder, and root its URI.
	dir, root string
	texts     map[string]string
	versions  map[string]int32

	mu      sync.Mutex
	log     strings.Builder
	latest  map[string]published
	history map[string][]int32 // the versions published, if not nil
	applied []json.RawMessage
	// told has the server's registrations, messages and signs of progress, in short.
	told []string
}

func newEditor(t testing.TB, compile compileFunc) *editor {
	e := &editor{TB: t, dir: t.TempDir(), texts: map[string]string{}, versions: map[string]int32{}, latest: map[string]published{}}
	e.root = uriOf(e.dir, "")
	e.server = newServer(compile, log.New(e, "", 0))
	near, far := net.Pipe()
	var serving sync.WaitGroup
	serving.Go(func() { e.server.serve(far, far) })
	e.conn = jsonrpc2.NewConn(context.Background(), jsonrpc2.NewBufferedStream(near, jsonrpc2.VSCodeObjectCodec{}), e, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	t.Cleanup(func() {
		_ = e.conn.Close()
		serving.Wait()
	})
	return e
}

// Write takes the server's log.
func (e *editor) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.log.Write(p)
}

// takeLog returns what has been logged since the last call.
func (e *editor) takeLog() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	defer e.log.Reset()
	return e.log.String()
}

func (e *editor) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch req.Method {
	case protocol.ServerTextDocumentPublishDiagnostics:
		var p published
		if err := json.Unmarshal(*req.Params, &p); err != nil || p.Diagnostics == nil {
			e.Errorf("bad diagnostics %s: %v", *req.Params, err)
		}
		e.latest[p.URI] = p
		if e.history != nil && p.Version != nil {
			e.history[p.URI] = append(e.history[p.URI], *p.Version)
		}
	case protocol.ServerWorkspaceApplyEdit:
		var p struct{ Edit json.RawMessage }
		_ = json.Unmarshal(*req.Params, &p)
		e.applied = append(e.applied, p.Edit)
		_ = conn.Reply(ctx, req.ID, object{"applied": true})
	case protocol.ServerWindowWorkDoneProgressCreate:
		_ = conn.Reply(ctx, req.ID, nil)
	case protocol.ServerClientRegisterCapability:
		var p struct{ Registrations []struct{ Method string } }
		_ = json.Unmarshal(*req.Params, &p)
		e.told = append(e.told, "register "+p.Registrations[0].Method)
		_ = conn.Reply(ctx, req.ID, nil)
	case protocol.MethodProgress:
		var p struct {
			Value struct{ Kind, Message string }
		}
		_ = json.Unmarshal(*req.Params, &p)
		e.told = append(e.told, p.Value.Kind+" "+p.Value.Message)
	case protocol.ServerWindowShowMessage:
		var p protocol.ShowMessageParams
		_ = json.Unmarshal(*req.Params, &p)
		e.told = append(e.told, "message "+p.Message)
	default:
		e.Errorf("unexpected %s", req.Method)
	}
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) call(method string, params, result any) error {
	return e.conn.Call(e.Context(), method, params, result)
}

func (e *editor) notify(method string, params any) {
	e.must(e.conn.Notify(e.Context(), method, params))
}

func (e *editor) initialize(ability string) (offered json.RawMessage) {
	var result struct{ Capabilities json.RawMessage }
	e.must(e.call("initialize", object{"rootUri": e.root, "capabilities": capabilities[ability]}, &result))
	e.notify("initialized", object{})
	return result.Capabilities
}

// uri takes a name in the project, or a whole URI.
func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return e.root + "/" + name
}

func (e *editor) write(name, text string) {
	path := filepath.Join(e.dir, name)
	e.must(os.MkdirAll(filepath.Dir(path), 0o755))
	e.must(os.WriteFile(path, []byte(text), 0o644))
}

// text returns a document's buffer, or else its file.
func (e *editor) text(uri string) string {
	if text, ok := e.texts[uri]; ok {
		return text
	}
	data, _ := os.ReadFile(keyOf(uri))
	return string(data)
}

func (e *editor) open(uri, language, text string) {
	e.texts[uri], e.versions[uri] = text, 1
	e.notify("textDocument/didOpen", object{"textDocument": object{"uri": uri, "languageId": language, "version": 1, "text": text}})
}

func (e *editor) close(uri string) {
	delete(e.texts, uri)
	e.notify("textDocument/didClose", about(uri))
}

func (e *editor) edit(uri string, start, end int, insert string) {
	text := e.texts[uri]
	e.texts[uri] = text[:start] + insert + text[end:]
	e.versions[uri]++
	e.notify("textDocument/didChange", object{
		"textDocument":   object{"uri": uri, "version": e.versions[uri]},
		"contentChanges": []object{{"range": protocol.Range{Start: positionIn(text, start), End: positionIn(text, end)}, "text": insert}},
	})
}

func about(uri string) object { return object{"textDocument": object{"uri": uri}} }

// at returns parameters that suit every request about a place.
func (e *editor) at(uri string, offset int) object {
	p := positionIn(e.texts[uri], offset)
	return object{
		"textDocument": object{"uri": uri}, "position": p, "range": protocol.Range{Start: p, End: p},
		"context": object{"includeDeclaration": true}, "newName": "renamed",
	}
}

// roundTrip returns when each side has read all that the other has sent.
func (e *editor) roundTrip() {
	e.must(e.call("textDocument/hover", about("nothing:"), nil))
}

// patience is far longer than anything should take, even on a busy machine.
const patience = time.Minute

// await fails the test unless something comes true.
func (e *editor) await(what string, happened func() bool) {
	e.Helper()
	for deadline := time.Now().Add(patience); !happened(); time.Sleep(200 * time.Microsecond) {
		if time.Now().After(deadline) {
			e.Fatalf("gave up waiting for %s", what)
		}
	}
}

// wasTold reports whether the server has told something, as told has it.
func (e *editor) wasTold(what string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Contains(e.told, what)
}

// settle waits until the server has nothing left to do, and returns what is shown.
func (e *editor) settle() map[string]published {
	e.roundTrip()
	w := e.server.workspace
	e.await("the server to settle", func() (idle bool) {
		w.locked(func() {
			idle = w.indexDue == nil && !slices.ContainsFunc(slices.Collect(maps.Values(w.checks)), func(c *check) bool { return !c.ended })
		})
		return idle
	})
	e.roundTrip()
	e.mu.Lock()
	defer e.mu.Unlock()
	return maps.Clone(e.latest)
}

// positionIn and offsetIn count as the protocol says, with none of the server's code.
func positionIn(text string, offset int) protocol.Position {
	before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text[:offset])
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return protocol.Position{Line: uint32(strings.Count(before, "\n")), Character: uint32(len(utf16.Encode([]rune(line))))}
}

// offsetIn returns -1 for a position that is not in the text.
func offsetIn(text string, p protocol.Position) int {
	var at protocol.Position
	for i, r := range text + "\x00" {
		switch {
		case at == p:
			return i
		case r == '\n' || r == '\r' && !strings.HasPrefix(text[i+1:], "\n"):
			at = protocol.Position{Line: at.Line + 1}
		default:
			at.Character += uint32(utf16.RuneLen(r))
		}
	}
	return -1
}
