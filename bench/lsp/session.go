package main

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/sourcegraph/jsonrpc2"
)

// A session is a running server.
type session struct {
	*jsonrpc2.Conn
	process  *exec.Cmd
	settings object
	// published receives each set of diagnostics as it arrives.
	published chan publication
}

type publication struct {
	at    time.Time
	count int
}

func start(ctx context.Context, s server) (*session, error) {
	process := exec.CommandContext(ctx, s.command[0], s.command[1:]...)
	process.Stderr = os.Stderr
	in, err := process.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	c := &session{process: process, settings: s.settings, published: make(chan publication, 64)}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	c.Conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(c.handle))
	return c, nil
}

func (c *session) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var params struct {
		Diagnostics []json.RawMessage
		Items       []struct{ Section string }
	}
	switch req.Method {
	case "textDocument/publishDiagnostics":
		err := json.Unmarshal(*req.Params, &params)
		c.published <- publication{time.Now(), len(params.Diagnostics)}
		return nil, err
	case "workspace/configuration":
		err := json.Unmarshal(*req.Params, &params)
		sections := make([]any, len(params.Items))
		for i, item := range params.Items {
			if sections[i] = c.settings[item.Section]; sections[i] == nil {
				sections[i] = object{}
			}
		}
		return sections, err
	}
	return nil, nil
}

func (c *session) initialize(ctx context.Context) error {
	err := c.Call(ctx, "initialize", object{
		"processId": nil, "rootUri": nil,
		"initializationOptions": object{"handledSchemaProtocols": []string{"file"}},
		"capabilities": object{
			"workspace":    object{"configuration": true},
			"textDocument": object{"completion": object{"completionItem": object{"snippetSupport": true}}},
		},
	}, nil)
	if err != nil {
		return err
	}
	if err := c.Notify(ctx, "initialized", object{}); err != nil {
		return err
	}
	return c.Notify(ctx, "workspace/didChangeConfiguration", object{"settings": c.settings})
}

// stop ends the server by closing its input.
func (c *session) stop() {
	_ = c.Close()
	_ = c.process.Wait()
}
