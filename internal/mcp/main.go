// Package mcp serves bpc's commands as tools of the Model Context Protocol.
//
// Each call gets a new project.Project that is held to the roots, so it sees the files as they
// are then. It returns the command's own result type, and nothing here can write a file.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/version"
	"github.com/bpc/bpc/internal/vfs"
)

const usage = `bp-mcp lets a coding agent check, fix, simulate and test mlua-swarm Blueprints.
The agent's MCP client starts it, and talks to it on standard input and output. It writes no file.

Usage:
  bp-mcp [flags]

Flags:
`

// Main runs bp-mcp and returns its exit code: 0 when its input ends, 1 if the connection breaks, and 2 for bad usage.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	flags := pflag.NewFlagSet("bp-mcp", pflag.ContinueOnError)
	dirs := flags.StringArray("root", nil,
		"read only in `DIR`; repeat it for more. Relative paths start at the first (default the working folder)")
	showVersion := flags.Bool("version", false, "print the version")
	flags.Usage = func() { fmt.Fprint(stdout, usage, flags.FlagUsages()) }
	err := flags.Parse(args)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		return 0
	case err == nil && *showVersion:
		fmt.Fprintln(stdout, "bp-mcp", version.String())
		return 0
	case err == nil && flags.NArg() > 0:
		err = fmt.Errorf("unexpected argument %q: give each folder its own --root", flags.Arg(0))
	}
	var roots []string
	if err == nil {
		roots, err = enterRoots(*dirs)
	}
	if err != nil {
		fmt.Fprintf(stderr, "bp-mcp: %v\nSee 'bp-mcp --help'.\n", err)
		return 2
	}
	logger := log.New(stderr, "bp-mcp: ", 0)
	s := newServer(project.Options{Folders: roots, Within: roots}, logger)
	if err := s.sdk.Run(context.Background(), newTransport(stdin, stdout)); err != nil {
		logger.Print(err)
		return 1
	}
	return 0
}

// enterRoots returns the real paths of the roots, and makes the first the working folder.
func enterRoots(dirs []string) (roots []string, err error) {
	for _, dir := range dirs {
		if !vfs.IsDir(vfs.Disk{}, dir) {
			return nil, fmt.Errorf("--root %q is not a folder", dir)
		}
		roots = append(roots, vfs.Resolve(vfs.Disk{}, dir))
	}
	if roots != nil {
		return roots, os.Chdir(roots[0])
	}
	here := vfs.Resolve(vfs.Disk{}, ".")
	if filepath.Dir(here) == here { // desktop clients start their servers there
		return nil, fmt.Errorf("the working folder is %s, which would open every file; name the project's folder with --root", here)
	}
	return []string{here}, nil
}
