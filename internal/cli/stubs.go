package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax/lua/stubs"
)

func (a *app) stubsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "stubs DIR",
		Short: "Write definitions of flow_dsl and bp_dsl for lua-language-server",
		Long: "Write flow_dsl.lua and bp_dsl.lua into DIR. lua-language-server finds them anywhere in its workspace,\n" +
			"or in a folder of its workspace.library. Run this again after an upgrade of bpc.",
		Example:           "  bpc stubs types",
		Args:              oneArgument,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE:              func(_ *cobra.Command, args []string) error { return a.writeStubs(args[0]) },
	}
}

func (a *app) writeStubs(dir string) error {
	files := stubs.Files()
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		switch old, err := a.project.FS().ReadFile(path, source.MaxSize); {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return project.CannotWrite(path, err)
		case !bytes.Contains(old, []byte(stubs.Mark)): // it may be the engine's own module
			return fmt.Errorf("%s was not written by 'bpc stubs', so it is left alone; choose another folder", path)
		}
	}
	for _, f := range files {
		path := filepath.Join(dir, f.Name)
		if err := a.emit(path, []byte(f.Text)); err != nil {
			return err
		}
		fmt.Fprintln(a.stderr, report.Plain("Wrote "+path))
	}
	return nil
}
