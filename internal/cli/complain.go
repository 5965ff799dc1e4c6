package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/version"
)

// A usageError is a mistake on the command line.
type usageError struct {
	cmd *cobra.Command
	error
}

// An advisedError has lines of our own to follow it. The error may quote a user, so it is kept to one line.
type advisedError struct {
	error
	advice string
}

// complain says on stderr why a job could not be done.
func (a *app) complain(err error) {
	if bad, ok := errors.AsType[*config.Error](err); ok {
		a.diagnose(bad.Diagnostics)
		return
	}
	fmt.Fprintln(a.stderr, a.style(a.streams.Err).Paint(report.Red, "bpc:"), report.Plain(err.Error()))
	if advised, ok := errors.AsType[advisedError](err); ok {
		a.relay(advised.advice)
	}
	if usage, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(a.stderr, "See '%s --help'.\n", usage.cmd.CommandPath())
	}
}

// guard turns a panic in the work on a file into an error, so that it costs no other file.
func guard(file string, work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			if file != "" {
				file = " on " + file
			}
			err = advisedError{
				fmt.Errorf("internal error%s: %v", file, cause),
				fmt.Sprintf("This is a bug in bpc %s. Please report it at %s/issues, with the file and the lines below.\n%s", version.String(), version.Home, debug.Stack()),
			}
		}
	}()
	return work()
}

// oneArgument checks that a command was given the one argument that its usage names.
func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) == 1 {
		return nil
	}
	return fmt.Errorf("%s takes one %s, but was given %d", cmd.Name(), strings.Fields(cmd.Use)[1], len(args))
}

// optionalArgument checks that a command was given at most one argument.
func optionalArgument(cmd *cobra.Command, args []string) error {
	if len(args) <= 1 {
		return nil
	}
	return fmt.Errorf("%s takes at most one argument, but was given %d", cmd.Name(), len(args))
}

// noSuchCommand guesses what was meant by a word in place of a command.
func noSuchCommand(root *cobra.Command, word string) error {
	known := []string{"--version"}
	for _, cmd := range root.Commands() {
		known = append(known, cmd.Name())
	}
	meant, ok := near.Suggest(word, known)
	if _, err := os.Stat(word); err == nil {
		meant, ok = "check "+word, true
	}
	if ok {
		return fmt.Errorf("no command is named %q; did you mean 'bpc %s'?", word, meant)
	}
	return fmt.Errorf("no command is named %q", word)
}
