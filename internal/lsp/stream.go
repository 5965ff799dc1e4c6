package lsp

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net/textproto"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
)

// A stream frames messages. Unlike the library's, it outlives a message that is
// not JSON-RPC, and writing never waits for the editor to read.
type stream struct {
	in  *textproto.Reader
	out io.Writer
	log *log.Logger

	mu sync.Mutex
	// sent is closed when the latest message has been written.
	sent chan struct{}
}

func newStream(in io.Reader, out io.Writer, logger *log.Logger) *stream {
	s := &stream{in: textproto.NewReader(bufio.NewReader(in)), out: out, log: logger, sent: make(chan struct{})}
	close(s.sent)
	return s
}

// ReadObject implements jsonrpc2.ObjectStream.
func (s *stream) ReadObject(v any) error {
	for {
		body, err := s.readBody()
		if err != nil {
			// The library would log this too late, after the server has ended.
			if !errors.Is(err, io.EOF) {
				s.log.Printf("cannot read the next message: %v", err)
			}
			return io.EOF
		}
		if err = json.Unmarshal(body, v); err == nil {
			return nil
		}
		refusal := struct {
			Version string         `json:"jsonrpc"`
			ID      *jsonrpc2.ID   `json:"id"`
			Error   jsonrpc2.Error `json:"error"`
		}{"2.0", nil, jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: err.Error()}}
		if _, ok := errors.AsType[*json.SyntaxError](err); ok {
			refusal.Error.Code = jsonrpc2.CodeParseError
		}
		if err := s.WriteObject(refusal); err != nil {
			return err
		}
	}
}

func (s *stream) readBody() ([]byte, error) {
	header, err := s.in.ReadMIMEHeader()
	if err != nil {
		return nil, err
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return nil, errors.New("a message has no valid Content-Length header")
	}
	body, err := io.ReadAll(io.LimitReader(s.in.R, int64(length)))
	if err == nil && len(body) < int(length) {
		err = io.EOF
	}
	return body, err
}

// WriteObject implements jsonrpc2.ObjectStream. Messages leave in the order of the calls.
func (s *stream) WriteObject(v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	previous, sent := s.sent, make(chan struct{})
	s.sent = sent
	go func() {
		defer close(sent)
		<-previous
		// An editor that has gone shows as the end of the input.
		fmt.Fprintf(s.out, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}()
	return nil
}

// Close implements jsonrpc2.ObjectStream. The files are the caller's to close.
func (*stream) Close() error { return nil }

// flush waits until all messages so far have been written.
func (s *stream) flush() {
	s.mu.Lock()
	sent := s.sent
	s.mu.Unlock()
	<-sent
}
