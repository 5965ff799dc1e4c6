package cli

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/internal/source"
)

// sources is the disk, and remembers the files that a run depends on, so that no output replaces one.
type sources struct {
	source.Disk
	paths sync.Map
}

// ReadFile implements source.FS.
func (s *sources) ReadFile(path string, limit int) ([]byte, error) {
	data, err := s.Disk.ReadFile(path, limit)
	if err == nil {
		s.add(path)
	}
	return data, err
}

func (s *sources) add(path string) { s.paths.Store(path, nil) }

func (s *sources) has(file os.FileInfo) bool {
	for path := range s.paths.Range {
		if info, err := os.Stat(path.(string)); err == nil && os.SameFile(info, file) {
			return true
		}
	}
	return false
}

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

// emit writes a result to the file of an output flag, or to stdout.
func (a *app) emit(path string, data []byte) error {
	if info, err := os.Stat(path); err == nil && a.sources.has(info) {
		return fmt.Errorf("%s is an input of this command, and the output would replace it", path)
	}
	switch {
	case a.isStdout(path):
		_, _ = a.stdout.Write(data) // Main reports a failure
	case isBehind(path, a.streams.Err):
		_, _ = a.stderr.Write(data)
	default:
		return writeFile(path, data)
	}
	return nil
}
