// Package cli is the bpc command: its flags, and all of its input and output.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/version"
)

// Streams are a process's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// An exitCode is the error of a command that has already said what went wrong.
type exitCode int

const (
	errFound  exitCode = 1 // the Blueprint has mistakes
	errFailed exitCode = 2 // bpc could not do the job
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// An app is one run of bpc.
type app struct {
	streams Streams
	// stdout and stderr keep their first error, which flush finds.
	stdout, stderr *bufio.Writer
	color          string
	sharedFlags
	loader    *config.Loader
	readStdin bool
}

// Main runs bpc with the arguments after its name, and returns its exit code.
func Main(args []string, streams Streams) int {
	a := &app{streams: streams, stdout: bufio.NewWriterSize(streams.Out, 64<<10), stderr: bufio.NewWriter(streams.Err)}
	root := a.rootCommand()
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	err := guard("", root.Execute)
	code, said := errors.AsType[exitCode](err)
	if err != nil && !said {
		a.complain(err)
		code = errFailed
	}
	_ = a.stderr.Flush() // there is nowhere left to report its failure
	if err := a.stdout.Flush(); err != nil {
		fmt.Fprintf(streams.Err, "bpc: cannot write the output: %s\n", source.Reason(err))
		code = errFailed
	}
	return int(code)
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bpc",
		Short: "Check, build, simulate and draw mlua-swarm Blueprints",
		Long: "bpc checks, builds, simulates and draws mlua-swarm Blueprints written in JSON, YAML or Lua.\n\n" +
			"It exits 0 with no errors, 1 with errors, and 2 if it could not do the job.",
		Version:       version.String(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetVersionTemplate("bpc {{.Version}}\n")
	root.SetIn(a.streams.In)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return usageError{cmd, err} })
	choiceFlag(root, root.PersistentFlags(), &a.color, "color", "when to use colour", "auto", "always", "never")
	root.AddCommand(
		a.checkCommand(), a.buildCommand(), a.namesCommand(), a.resolveCommand(),
		a.inputsCommand(), a.simulateCommand(), a.graphCommand(), a.explainCommand(), a.schemaCommand(),
	)
	return root
}

// A usageError is a mistake on the command line.
type usageError struct {
	cmd *cobra.Command
	error
}

// oneArgument checks that a command was given the one argument that its usage names.
func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) == 1 {
		return nil
	}
	return usageError{cmd, fmt.Errorf("%s takes one %s, but was given %d", cmd.Name(), strings.Fields(cmd.Use)[1], len(args))}
}

// complain says on stderr why a job could not be done.
func (a *app) complain(err error) {
	if bad, ok := errors.AsType[*config.Error](err); ok {
		a.diagnose(bad.Diagnostics)
		return
	}
	lead := a.style(a.streams.Err).Paint(report.Red, "bpc:") + " "
	for line := range strings.Lines(strings.TrimSpace(err.Error())) {
		fmt.Fprintln(a.stderr, lead+report.Line(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", "  ")))
		lead = ""
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(a.stderr, "See '%s --help'.\n", usage.cmd.CommandPath())
	}
}

// diagnose writes diagnostics on stderr, as every command but check does.
func (a *app) diagnose(diagnostics []diag.Diagnostic) {
	style := a.style(a.streams.Err)
	for _, d := range diagnostics {
		style.Diagnostic(a.stderr, d)
	}
}

// guard turns a panic in the work on a file into an error, so that it costs no other file.
func guard(file string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if file != "" {
				file = " on " + file
			}
			err = fmt.Errorf("internal error%s: %v\nThis is a bug in bpc %s. Please report it at %s/issues, with the file and the lines below.\n%s",
				file, cause, version.String(), version.Home, debug.Stack())
		}
	}()
	return work()
}
