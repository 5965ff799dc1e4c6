package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/starter"
)

func (a *app) newCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "new FILE",
		Short: "Start a Blueprint, with its agent files and tests",
		Long: "Write a small workflow with a review gate, in the format of FILE's name, with its agent files, a test file\n" +
			"and, if there is none, a bpc.yaml. If any of those files is already there, nothing is written.",
		Example: "  bpc new review.bp.lua\n  bpc new flows/review.bp.yaml",
		Args:    oneArgument,
		RunE:    func(_ *cobra.Command, args []string) error { return a.start(args[0]) },
	}
}

func (a *app) start(path string) error {
	files, err := starter.Files(a.project, path)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", path, err)
	}
	for _, f := range files {
		if _, err := os.Lstat(f.Path); err == nil {
			return fmt.Errorf("cannot start %s: %s is already there; choose another name", path, f.Path)
		} else if !errors.Is(err, fs.ErrNotExist) {
			return project.CannotWrite(f.Path, err)
		}
	}
	for i, f := range files {
		if err := a.emit(f.Path, []byte(f.Text)); err != nil {
			for _, written := range files[:i+1] { // they would stand in the way of the next try
				if written != f || errors.Is(err, errInterrupted) {
					_ = os.Remove(written.Path) // the first error is the one to tell
				}
			}
			return err
		}
	}
	for _, f := range files {
		fmt.Fprintln(a.stderr, report.Plain("Wrote "+f.Path))
	}
	fmt.Fprintln(a.stderr, "Next, run 'bpc check' and 'bpc test'. 'bpc explain guide' teaches the format.")
	return nil
}
