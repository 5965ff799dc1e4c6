package lsp

import (
	"io/fs"
	"os"

	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// A recorder notes each file that a check reads, or looks for in vain.
type recorder struct {
	snapshot
	folders folders
	// reads has the path that was asked for, by the real one.
	reads map[string]string
	// stamps has the state of those on the disk, by the path asked for.
	stamps map[string]stamp
}

func newRecorder(s snapshot) *recorder {
	return &recorder{s, folders{}, map[string]string{}, map[string]stamp{}}
}

// ReadFile implements source.FS.
func (r *recorder) ReadFile(path string, limit int) ([]byte, error) {
	b, resolved := r.resolve(path, r.folders)
	r.reads[resolved] = path
	if b != nil {
		return r.asSaved(b), nil
	}
	return r.readDisk(path, limit)
}

func (r *recorder) readDisk(path string, limit int) ([]byte, error) {
	if _, seen := r.stamps[path]; !seen {
		r.stamps[path] = stampOf(path) // first, so that a write during the read is noticed
	}
	return source.Disk{}.ReadFile(path, limit)
}

// asSaved returns a buffer in its file's encoding. Editors hide a byte-order
// mark but write it back, and the engine refuses it.
func (r *recorder) asSaved(b *buffer) []byte {
	if path, ok := pathOf(b.uri); ok && !b.showsBOM() {
		head, _ := r.readDisk(path, len(bom)) // a new file has none
		if saved, _, _ := source.Decode(path, head, syntax.Text); saved.BOM != "" {
			return source.Encode(b.text, saved.BOM)
		}
	}
	return []byte(b.text)
}

// diskChanged reports whether a file that came from the disk is different now.
func (r *recorder) diskChanged() bool {
	for path, then := range r.stamps {
		if stampOf(path) != then {
			return true
		}
	}
	return false
}

// A stamp tells the states of a file apart. That of a missing file is zero.
type stamp struct {
	size, modified int64
	mode           fs.FileMode
}

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), info.Mode()}
}
