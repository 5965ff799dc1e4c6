package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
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
	// indexed receives the time at which a piece of work with progress ends.
	indexed chan time.Time
}

type publication struct {
	at    time.Time
	uri   string
	count int
}

// start runs and initializes a server. The folder may be "".
func start(ctx context.Context, s server, folder string) (*session, error) {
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
	c := &session{process: process, settings: s.settings, published: make(chan publication, 64), indexed: make(chan time.Time, 64)}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{out, in}
	c.Conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(c.handle))
	if err := c.initialize(ctx, folder); err != nil {
		c.stop()
		return nil, err
	}
	return c, nil
}

func (c *session) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var params struct {
		URI         string
		Diagnostics []json.RawMessage
		Items       []struct{ Section string }
		Value       struct{ Kind string }
	}
	switch req.Method {
	case "textDocument/publishDiagnostics":
		err := json.Unmarshal(*req.Params, &params)
		c.published <- publication{time.Now(), params.URI, len(params.Diagnostics)}
		return nil, err
	case "$/progress":
		err := json.Unmarshal(*req.Params, &params)
		if params.Value.Kind == "end" {
			c.indexed <- time.Now()
		}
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

func (c *session) initialize(ctx context.Context, folder string) error {
	var root *string
	if folder != "" {
		root = new(fileURI(folder))
	}
	err := c.Call(ctx, "initialize", object{
		"processId": nil, "rootUri": root,
		"initializationOptions": object{"handledSchemaProtocols": []string{"file"}},
		"capabilities": object{
			"workspace":    object{"configuration": true},
			"window":       object{"workDoneProgress": folder != ""},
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

// The fields of /proc/PID/status that give resident memory.
const (
	peakMemory    = "VmHWM"
	currentMemory = "VmRSS"
)

// megabytes returns one of the server's figures of memory.
func (c *session) megabytes(field string) (int, error) {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.process.Process.Pid))
	if err != nil {
		return 0, err
	}
	var kilobytes int
	_, rest, _ := strings.Cut(string(status), field+":")
	_, err = fmt.Sscan(rest, &kilobytes)
	return kilobytes >> 10, err
}

// stop ends the server by closing its input.
func (c *session) stop() {
	_ = c.Close()
	_ = c.process.Wait()
}
