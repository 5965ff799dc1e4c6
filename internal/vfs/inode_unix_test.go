//go:build unix

package vfs

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestAReplacedFileKeepsItsOwner(t *testing.T) {
	dir := Resolve(Disk{}, t.TempDir())
	path, files := filepath.Join(dir, "a"), Confine(Disk{}, dir)
	if err := files.WriteFile(path, Bytes(nil)); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(path, 1234, 5678); err != nil {
		t.Skip("only root can give a file away")
	}
	var stat syscall.Stat_t
	if err := files.WriteFile(path, Bytes([]byte("a"))); err != nil || syscall.Stat(path, &stat) != nil || stat.Uid != 1234 || stat.Gid != 5678 {
		t.Errorf("owned by %d:%d (%v)", stat.Uid, stat.Gid, err)
	}
}
