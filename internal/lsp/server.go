package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/version"
)

// The protocol's error codes, beyond those of JSON-RPC.
const (
	codeNotInitialized  = -32002
	codeCancelled       = -32800
	codeContentModified = -32801
	codeRequestFailed   = -32803
)

// Why a request gets no answer.
var (
	errCancelled       = &jsonrpc2.Error{Code: codeCancelled, Message: "the request was cancelled"}
	errContentModified = &jsonrpc2.Error{Code: codeContentModified, Message: "the document has changed"}
)

// A phase is how far the connection has come.
type phase int

const (
	starting phase = iota
	running
	shutDown
)

// A server holds the lifecycle, and sends each message where it belongs.
type server struct {
	compile compileFunc
	log     *log.Logger

	// Only the reading goroutine changes these.
	phase         phase
	workspace     *workspace
	notifications *protocol.Handler

	// cancels has the context.CancelCauseFunc of each request being answered, by its jsonrpc2.ID.
	cancels  sync.Map
	requests sync.WaitGroup
}

func newServer(compile compileFunc, logger *log.Logger) *server {
	return &server{compile: compile, log: logger}
}

// serve talks to one editor until it leaves, and returns the exit code.
func (s *server) serve(in io.Reader, out io.Writer) int {
	stream := newStream(in, out, s.log)
	conn := jsonrpc2.NewConn(context.Background(), stream, s, jsonrpc2.SetLogger(s.log))
	<-conn.DisconnectNotify()
	stream.flush()
	if s.phase != shutDown {
		return 1
	}
	return 0
}

// Handle implements jsonrpc2.Handler. The next message is not read until it returns.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	msg := &glsp.Context{Method: req.Method}
	if req.Params != nil {
		msg.Params = *req.Params
	}
	answer := func(work func() (any, error)) { s.answer(ctx, conn, req, work) }
	refuse := func(code int64, message string) {
		answer(func() (any, error) { return nil, &jsonrpc2.Error{Code: code, Message: message} })
	}
	switch {
	case ctx.Err() != nil: // it follows exit
	case req.Method == protocol.MethodExit:
		_ = conn.Close() // fails only if it is closed already
	case req.Notif && s.phase != running: // dropped, as the protocol asks
	case req.Notif:
		answer(func() (any, error) { return nil, s.notified(msg) })
	case s.phase == shutDown:
		refuse(jsonrpc2.CodeInvalidRequest, "the server has been shut down")
	case req.Method == protocol.MethodInitialize && s.phase == running:
		refuse(jsonrpc2.CodeInvalidRequest, "the server is initialized already")
	case req.Method == protocol.MethodInitialize:
		answer(func() (any, error) { return s.initialize(ctx, conn, msg) })
	case s.phase == starting:
		refuse(codeNotInitialized, "the first request must be initialize")
	case req.Method == protocol.MethodShutdown:
		s.phase = shutDown
		s.requests.Wait()
		s.workspace.drain()
		answer(func() (any, error) { return nil, nil })
	default:
		s.start(ctx, req.ID, msg, answer)
	}
}

func (s *server) initialize(ctx context.Context, conn *jsonrpc2.Conn, msg *glsp.Context) (any, error) {
	client, err := readClient(msg.Params)
	if err != nil {
		return nil, invalidParams(err)
	}
	s.workspace = newWorkspace(ctx, client, conn, s.compile, s.log)
	s.notifications = s.workspace.handler()
	s.phase = running
	return client.offer(), nil
}

func (s *server) notified(msg *glsp.Context) error {
	if msg.Method != protocol.MethodCancelRequest {
		_, err := dispatch(s.notifications, msg)
		if rpcErr, ok := errors.AsType[*jsonrpc2.Error](err); ok && rpcErr.Code == jsonrpc2.CodeMethodNotFound {
			return nil
		}
		return err
	}
	var params struct{ ID jsonrpc2.ID } // glsp's CancelParams loses the id
	if err := json.Unmarshal(msg.Params, &params); err != nil {
		return err
	}
	if cancel, ok := s.cancels.Load(params.ID); ok {
		cancel.(context.CancelCauseFunc)(errCancelled)
	}
	return nil
}

// start answers a request in the background. An edit to its document ends it, or requests would queue up behind typing.
func (s *server) start(ctx context.Context, id jsonrpc2.ID, msg *glsp.Context, answer func(func() (any, error))) {
	var params struct {
		TextDocument protocol.TextDocumentIdentifier
	}
	_ = json.Unmarshal(msg.Params, &params) // dispatch reports bad parameters
	ctx, cancel := context.WithCancelCause(ctx)
	s.cancels.Store(id, cancel)
	b := s.workspace.buffer(params.TextDocument.URI)
	s.requests.Go(func() {
		answer(func() (any, error) {
			defer s.cancels.Delete(id)
			defer cancel(nil)
			if b != nil {
				defer context.AfterFunc(b.current, func() { cancel(errContentModified) })()
			}
			result, err := s.workspace.serve(ctx, b, msg)
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			return result, err
		})
	})
}

// answer does the work of one message and sends its reply, whatever goes wrong.
func (s *server) answer(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request, work func() (any, error)) {
	var result any
	err := explained(s.log, project.Guard("", func() (err error) {
		result, err = work()
		return err
	}))
	switch {
	case req.Notif:
	case err == nil:
		err = conn.Reply(ctx, req.ID, result)
	default:
		rpcErr, ok := errors.AsType[*jsonrpc2.Error](err)
		if !ok {
			rpcErr = &jsonrpc2.Error{Code: codeRequestFailed, Message: err.Error()}
		}
		err = conn.ReplyWithError(ctx, req.ID, rpcErr)
	}
	if err != nil && !errors.Is(err, jsonrpc2.ErrClosed) {
		s.log.Printf("%s: %v", req.Method, err)
	}
}

// explained logs the stack of a panic, and returns the error to show for it. Any other error is returned as it is.
func explained(logger *log.Logger, err error) error {
	bug, ok := errors.AsType[*project.PanicError](err)
	if !ok {
		return err
	}
	logger.Printf("panic: %s\nThis is a bug in bp-lsp %s. Please report it at %s/issues, with the file and the lines below.\n%s",
		bug.Cause, version.String(), version.Home, bug.Stack)
	return &jsonrpc2.Error{
		Code: jsonrpc2.CodeInternalError, Message: "internal error in bp-lsp, whose log says how to report it: " + bug.Cause,
	}
}

// dispatch has glsp decode a message and call its handler.
func dispatch(h *protocol.Handler, msg *glsp.Context) (any, error) {
	h.SetInitialized(true) // the lifecycle is the server's
	result, known, valid, err := h.Handle(msg)
	switch {
	case !known:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "unknown method " + msg.Method}
	case !valid:
		return nil, invalidParams(err)
	}
	return result, err
}

func invalidParams(err error) error {
	return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: err.Error()}
}

// reason is an error's text without its JSON-RPC code.
func reason(err error) string {
	if rpcErr, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return rpcErr.Message
	}
	return err.Error()
}
