// Package lsp serves internal/project and internal/ide over the Language Server Protocol.
//
// One goroutine reads messages and applies edits in order, and never waits for
// the compiler. Each edit makes a new state, which is the project with the open
// buffers laid over it, and replaces the checks of the documents that it affects.
// A request waits for the check of its document, and is dropped if that document
// is edited first. Diagnostics come only from checks that are still current.
//
// The index knows the Blueprints that are not open. It is updated in the background
// after file events, and again before any answer that must be complete.
package lsp

import (
	"errors"
	"fmt"
	"io"
	"log"

	"github.com/spf13/pflag"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/version"
)

const usage = `bp-lsp is the language server for mlua-swarm Blueprints in JSON, YAML and Lua.
An editor starts it, and talks to it on standard input and output.

Usage:
  bp-lsp [flags]

Flags:
`

// Main runs bp-lsp and returns its exit code: 0 after a shutdown request,
// 1 if the editor left without one, and 2 for bad usage.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := pflag.NewFlagSet("bp-lsp", pflag.ContinueOnError)
	flags.Bool("stdio", false, "talk on standard input and output, as is the default")
	flags.Int("clientProcessId", 0, "accepted and ignored: the server ends with its input")
	showVersion := flags.Bool("version", false, "print the version")
	flags.Usage = func() { fmt.Fprint(stdout, usage, flags.FlagUsages()) }
	err := flags.Parse(args)
	if err == nil && flags.NArg() > 0 {
		err = fmt.Errorf("unexpected argument %q: to check files in a terminal, use bpc check", flags.Arg(0))
	}
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return 0
	case err != nil:
		fmt.Fprintf(stderr, "bp-lsp: %v\nSee 'bp-lsp --help'.\n", err)
		return 2
	case *showVersion:
		fmt.Fprintln(stdout, "bp-lsp", version.String())
		return 0
	}
	return newServer(compiler.Compile, log.New(stderr, "bp-lsp: ", 0)).serve(stdin, stdout)
}
