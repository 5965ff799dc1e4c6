// Package cli is the bpc command: its flags, and all of its input and output.
package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/project"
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
	project   *project.Project
	readStdin bool
}

// Main runs bpc with the arguments after its name, and returns its exit code.
func Main(args []string, streams Streams) int {
	a := &app{streams: streams, stdout: bufio.NewWriterSize(streams.Out, 64<<10), stderr: bufio.NewWriter(streams.Err)}
	a.project = a.newProject(nil)
	err := project.Guard("", func() error { return a.execute(args) })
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

// execute runs a command. What fails before it starts is a mistake on the command line.
func (a *app) execute(args []string) error {
	root, started := a.rootCommand(), false
	holdBuiltInsToUsage(root)
	root.PersistentPreRun = func(*cobra.Command, []string) { started = true }
	root.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	cmd, err := root.ExecuteC()
	if _, misused := errors.AsType[usageError](err); err == nil || started && !misused {
		return err
	}
	if cmd == root && !strings.HasPrefix(args[0], "-") {
		err = noSuchCommand(root, args[0])
	}
	return advisedError{err, fmt.Sprintf("See '%s --help'.", cmd.CommandPath())}
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "bpc",
		Short: "Check, build, simulate and draw mlua-swarm Blueprints",
		Long: "bpc checks, builds, simulates and draws mlua-swarm Blueprints written in JSON, YAML or Lua.\n\n" +
			"It exits 0 with no errors, 1 with errors, and 2 if it could not do the job.",
		Version:            version.String(),
		SilenceErrors:      true,
		SilenceUsage:       true,
		DisableSuggestions: true,
	}
	root.SetVersionTemplate("bpc {{.Version}}\n")
	root.SetIn(a.streams.In)
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	choiceFlag(root, root.PersistentFlags(), &a.color, "color", "`WHEN` to use colour", "auto", "always", "never")
	root.AddCommand(
		a.checkCommand(), a.testCommand(), a.buildCommand(), a.namesCommand(), a.resolveCommand(),
		a.diffCommand(), a.inputsCommand(), a.simulateCommand(), a.graphCommand(), a.explainCommand(), a.schemaCommand(),
		a.newCommand(), a.stubsCommand(),
	)
	return root
}
