package mcp

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"maps"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/version"
)

const instructions = "These tools check mlua-swarm Blueprints (*.bp.json, *.bp.yaml, *.bp.lua) " +
	"without calling an agent or writing a file. " +
	"Before you write one, call explain with the topic \"guide\". Call check after each edit, and simulate or test before a launch."

// maxCalls bounds the calls that work at once, and so the memory. Later ones wait their turn.
const maxCalls = 4

type server struct {
	sdk *sdk.Server
	// options are those of every call's project.
	options project.Options
	log     *log.Logger
	turns   chan struct{}
}

func newServer(options project.Options, logger *log.Logger) *server {
	s := &server{options: options, log: logger, turns: make(chan struct{}, maxCalls)}
	s.sdk = sdk.NewServer(&sdk.Implementation{Name: "bp-mcp", Version: version.String()}, &sdk.ServerOptions{
		Instructions: instructions, Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}},
	})
	s.addTools()
	return s
}

// addTool adds a tool that takes the arguments A. The SDK's own typed tools would read
// each number as a float, and the engine tells 1 from 1.0.
func addTool[A windowed](s *server, name, description string, work func(context.Context, A) (*result, error)) {
	input := inputSchema[A]()
	tool := &sdk.Tool{
		Name: name, Description: description, InputSchema: input.Schema(), OutputSchema: outputSchema(name),
		Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)},
	}
	s.sdk.AddTool(tool, func(ctx context.Context, request *sdk.CallToolRequest) (reply *sdk.CallToolResult, err error) {
		select {
		case s.turns <- struct{}{}:
			defer func() { <-s.turns }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		err = project.Guard("", func() error {
			args, err := readArguments[A](input, request.Params.Arguments)
			if err != nil {
				return err
			}
			r, err := work(ctx, args)
			if err == nil {
				reply = r.reply(args.part())
			}
			return err
		})
		switch {
		case ctx.Err() != nil: // what was cut short must not pass for a result
			return nil, ctx.Err()
		case err != nil:
			return s.failure(err), nil
		}
		return reply, nil
	})
}

// maxError bounds the text of an error, which may quote an argument.
const maxError = 4 << 10

// failure is the reply of a call that could not do its job. The model reads it, so it says what to change.
func (s *server) failure(err error) *sdk.CallToolResult {
	text := report.Plain(syntax.Truncate(err.Error(), maxError))
	if mistakes, ok := errors.AsType[*config.Error](err); ok {
		text = syntax.Truncate(shown(mistakes.Diagnostics), maxError)
	}
	if bug, ok := errors.AsType[*project.PanicError](err); ok {
		s.log.Printf("%s\n%s", text, bug.Stack)
		text += fmt.Sprintf("\nThis is a bug in bp-mcp %s. Please report it at %s/issues.", version.String(), version.Home)
	}
	return &sdk.CallToolResult{IsError: true, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

// outputs has the members of each tool's result, and under "*" those that any may have.
//
//go:embed outputs.json
var outputs []byte

// outputSchema requires no member, since a Blueprint with errors may give only its diagnostics.
func outputSchema(tool string) *jsonschema.Schema {
	var members map[string]map[string]*jsonschema.Schema
	if err := json.Unmarshal(outputs, &members); err != nil || members[tool] == nil {
		panic(fmt.Sprintf("no output schema for %s: %v", tool, err))
	}
	properties := members["*"]
	maps.Copy(properties, members[tool])
	return &jsonschema.Schema{Type: "object", Properties: properties}
}
