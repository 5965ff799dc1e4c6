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

var errInterrupted = errors.New("interrupted")

// writeFile gives path its new content whole or not at all. It keeps the file's mode and owner, and writes through a link.
func writeFile(path string, data []byte) error {
	// An interrupt waits for the rename, so that no temporary file is left.
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := replace(path, data, func() { signal.Stop(signals) })
	signal.Stop(signals)
	switch {
	case len(signals) > 0:
		return errInterrupted
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("cannot write %s: its folder does not exist", path)
	case err != nil:
		return fmt.Errorf("cannot write %s: %s", path, source.Reason(err))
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
