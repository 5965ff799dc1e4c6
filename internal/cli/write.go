package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/bpc/bpc/internal/source"
)

// The error of a write is one of these, or both.
var (
	errInterrupted = errors.New("interrupted")
	errCannotWrite = errors.New("cannot write")
)

// uninterrupted runs a write of path. An interrupt waits for its end, so that no temporary file is left.
func uninterrupted(path string, write func() error) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := write()
	signal.Stop(signals)
	return writeError(path, err, len(signals) > 0)
}

// writeError says what became of path. An interrupt lets a write finish, which may still fail.
func writeError(path string, err error, interrupted bool) error {
	switch {
	case err != nil && interrupted:
		return fmt.Errorf("%w, and %w", errInterrupted, writeError(path, err, false))
	case interrupted:
		return fmt.Errorf("%w after writing %s", errInterrupted, path)
	case source.IsOutside(err):
		return fmt.Errorf("%w %s: a symbolic link leads it out of the project or into .git (outside-project)", errCannotWrite, path)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w %s: its folder does not exist", errCannotWrite, path)
	case err != nil:
		return fmt.Errorf("%w %s: %s", errCannotWrite, path, source.Reason(err))
	}
	return nil
}
