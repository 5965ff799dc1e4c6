package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/bpc/bpc/internal/source"
)

// The error of a write is one of these, or both.
var (
	errInterrupted = errors.New("interrupted")
	errCannotWrite = errors.New("cannot write")
)

// writeFile gives path its new content whole or not at all. It keeps the file's mode and owner, and writes through a link.
func writeFile(path string, data []byte) error {
	// An interrupt waits for the rename, so that no temporary file is left.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := replace(path, data, func() { signal.Stop(signals) })
	signal.Stop(signals)
	return writeError(path, err, len(signals) > 0)
}

// writeError says what became of path. An interrupt lets a write finish, which may still fail.
func writeError(path string, err error, interrupted bool) error {
	if renaming, ok := errors.AsType[*os.LinkError](err); ok {
		err = renaming.Err // the temporary file is no concern of the user's
	}
	switch {
	case err != nil && interrupted:
		return fmt.Errorf("%w, and %w", errInterrupted, writeError(path, err, false))
	case interrupted:
		return fmt.Errorf("%w after writing %s", errInterrupted, path)
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w %s: its folder does not exist", errCannotWrite, path)
	case err != nil:
		return fmt.Errorf("%w %s: %s", errCannotWrite, path, source.Reason(err))
	}
	return nil
}

func replace(path string, data []byte, mayBlock func()) error {
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		if target, err := os.Readlink(path); err == nil { // a link to a file that is yet to be made
			if !filepath.IsAbs(target) {
				dir, _ := filepath.Split(path) // Join would cancel a `..` against a linked folder
				target = dir + target
			}
			return replace(target, data, mayBlock)
		}
		return writeBeside(path, data, nil)
	case err != nil:
		return err
	case !old.Mode().IsRegular(): // such as /dev/stdout, which must not be replaced
		mayBlock()
		return os.WriteFile(path, data, 0o666)
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	}
	if path, err = filepath.EvalSymlinks(path); err != nil {
		return err
	}
	return writeBeside(path, data, old)
}

func writeBeside(path string, data []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666) // for a new file, the umask decides
	if old != nil {
		mode = old.Mode().Perm()
	}
	dir, _ := filepath.Split(path)
	temp := fmt.Sprintf("%s.bpc-%x.tmp", dir, rand.Uint64())
	f, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err == nil && old != nil {
		keepOwner(f, old)
		err = f.Chmod(old.Mode())
	}
	if err = errors.Join(err, f.Sync(), f.Close()); err == nil {
		err = os.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // the first error is the one to tell
	}
	return err
}
