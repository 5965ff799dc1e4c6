package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bpc/bpc/internal/syntax"
)

// maxMessage bounds a line of the protocol. It leaves room for the largest Blueprint, with its escapes.
const maxMessage = 64 << 20

// newTransport returns the SDK's transport, behind a filter. The SDK ends the session at the first line
// that it cannot decode, such as one with arguments nested too deep. The filter answers those itself.
func newTransport(in io.Reader, out io.Writer) sdk.Transport {
	replies := &lockedWriter{w: out}
	messages, pass := io.Pipe()
	go func() { _ = pass.CloseWithError(filter(in, pass, replies)) }()
	return &sdk.IOTransport{Reader: messages, Writer: replies, MaxLineLength: -1}
}

func filter(in io.Reader, pass, replies io.Writer) error {
	lines := bufio.NewScanner(in)
	lines.Buffer(nil, maxMessage+len("\n"))
	for lines.Scan() {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		to, message := pass, line
		if refusal := refuse(line); refusal != nil {
			to, message = replies, refusal
		}
		if _, err := fmt.Fprintf(to, "%s\n", message); err != nil {
			return err
		}
	}
	if err := lines.Err(); err != nil {
		return fmt.Errorf("cannot read a message, which may have at most %d MiB: %w", maxMessage>>20, err)
	}
	return nil
}

// refuse returns the reply to a line that is no message, or else nil.
func refuse(line []byte) []byte {
	var reply struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *jsonrpc.Error  `json:"error"`
	}
	var request struct{ ID json.RawMessage }
	if !json.Valid(line) {
		reply.Error = &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "each line must be one JSON value"}
	} else if _, err := jsonrpc.DecodeMessage(line); err != nil {
		_ = json.Unmarshal(line, &request) // if this fails, the reply has no id
		reply.Error = &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: syntax.Truncate(err.Error(), maxError)}
	} else {
		return nil
	}
	reply.Version, reply.ID = "2.0", request.ID
	text, _ := json.Marshal(reply) // the id was valid JSON
	return text
}

// A lockedWriter keeps the filter's lines and the SDK's apart. Each writes a line in one call.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(line []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(line)
}

func (*lockedWriter) Close() error { return nil }
