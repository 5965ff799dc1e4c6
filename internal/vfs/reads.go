package vfs

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
)

// Reads are the files that some work read, or looked for in vain. The zero value
// is empty, and it is safe for concurrent use.
type Reads struct {
	mu     sync.Mutex
	byReal map[string]Read
	bySize map[int64][]fs.FileInfo
}

// A Read is one file of Reads.
type Read struct {
	// Path is the name under which it was first asked for.
	Path  string
	stamp stamp
	info  fs.FileInfo
}

// Found reports whether the file was there.
func (r Read) Found() bool { return r.stamp.exists }

// A stamp tells the states of a file apart.
type stamp struct {
	exists         bool
	size, modified int64
	mode           fs.FileMode
}

func stampOf(info fs.FileInfo, err error) stamp {
	if err != nil {
		return stamp{}
	}
	return stamp{true, info.Size(), info.ModTime().UnixNano(), info.Mode()}
}

// Note adds a file, by the name that it is asked for and its real path, as it is now in files.
func (r *Reads) Note(files FS, path, resolved string) {
	info, err := files.Stat(resolved)
	r.add(resolved, Read{path, stampOf(info, err), info})
}

// Add adds all of some other reads.
func (r *Reads) Add(other *Reads) {
	for resolved, read := range other.All() {
		r.add(resolved, read)
	}
}

func (r *Reads) add(resolved string, read Read) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byReal == nil {
		r.byReal, r.bySize = map[string]Read{}, map[int64][]fs.FileInfo{}
	}
	if _, seen := r.byReal[resolved]; !seen {
		r.byReal[resolved] = read
		if read.Found() {
			r.bySize[read.stamp.size] = append(r.bySize[read.stamp.size], read.info)
		}
	}
}

// Has reports whether the file with that real path was read or looked for.
func (r *Reads) Has(resolved string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, ok := r.byReal[resolved]
	return ok
}

// Holds reports whether a file on the disk was read, under its real path or under another, as on a disk that ignores letter case.
func (r *Reads) Holds(resolved string, file fs.FileInfo) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.byReal[resolved].Found() {
		return true
	}
	return slices.ContainsFunc(r.bySize[file.Size()], func(read fs.FileInfo) bool { return os.SameFile(read, file) })
}

// All returns a copy of the reads, by real path.
func (r *Reads) All() map[string]Read {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.byReal)
}

// Changed reports whether one of the files has come, gone or been written since. It
// goes by size and time, so it does not see every change to the text of an overlay.
func (r *Reads) Changed(files FS) bool {
	for _, read := range r.All() {
		if stampOf(files.Stat(read.Path)) != read.stamp {
			return true
		}
	}
	return false
}
