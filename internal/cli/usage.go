package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/near"
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usageErrorf(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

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

// holdBuiltInsToUsage makes a wrong word after `help` or `completion` a failure, as it is elsewhere.
func holdBuiltInsToUsage(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			cmd.Args = func(_ *cobra.Command, args []string) error {
				if _, _, err := root.Find(args); err != nil {
					return noSuchCommand(root, args[0])
				}
				return nil
			}
		case "completion":
			cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() } // cobra checks arguments only if it can run
		}
	}
}
