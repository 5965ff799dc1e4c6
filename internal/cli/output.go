package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/vfs"
)

func addOutputFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVarP(path, "output", "o", "", "write to `FILE` and not to standard output")
}

// isBehind reports whether path is the file behind a stream. Replacing that would lose what `>>` keeps.
func isBehind(path string, stream io.Writer) bool {
	f, ok := stream.(*os.File)
	if !ok {
		return false
	}
	named, namedErr := os.Stat(path)
	open, err := f.Stat()
	return namedErr == nil && err == nil && os.SameFile(named, open)
}

func (a *app) isStdout(path string) bool {
	return path == "" || path == stdin || isBehind(path, a.streams.Out)
}

// checkReportName refuses an --output-file that is named as a source, and clears one that is standard output.
func (a *app) checkReportName(path *string) error {
	if a.isStdout(*path) {
		*path = ""
	}
	if project.NamedAsBlueprint(*path) || testfile.IsName(*path) {
		return usageErrorf("--output-file takes the name of the report to write, but %s is that of a Blueprint or a test file", *path)
	}
	return nil
}

// emit writes a result to the file of an output flag, or to stdout.
func (a *app) emit(path string, data []byte) error { return a.stream(path, vfs.Bytes(data)) }

// stream is emit for a result that need not be held in memory. It makes the file's folder.
func (a *app) stream(path string, content vfs.Content) error {
	switch {
	case a.project.IsInput(path):
		return fmt.Errorf("%s is an input of this command, and the output would replace it", path)
	case a.isStdout(path):
		content(a.stdout) // Main reports a failure
		return nil
	case isBehind(path, a.streams.Err):
		content(a.stderr)
		return nil
	case vfs.IsDevice(path): // opening a pipe blocks, so an interrupt must not wait
		return writeError(path, a.project.WriteOutput(path, content), false)
	}
	return uninterrupted(path, func() error { return a.project.WriteOutput(path, content) })
}
