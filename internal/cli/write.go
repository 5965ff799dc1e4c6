package cli

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/bpc/bpc/internal/project"
)

// The error of a write is one of these, or both.
var (
	errInterrupted = errors.New("interrupted")
	errCannotWrite = project.ErrCannotWrite
)

var interrupts = []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}

// uninterrupted runs a write of path. An interrupt waits for its end, so that no temporary file is left.
func uninterrupted(path string, write func() error) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, interrupts...)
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
	case err != nil:
		return project.CannotWrite(path, err)
	}
	return nil
}
