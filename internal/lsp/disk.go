package lsp

import (
	"path/filepath"
	"slices"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

const (
	// pollEvery is how often the files that checks have read are looked at. Not
	// every editor can watch files, and few watch outside the project.
	pollEvery = time.Second
	// searchEvery is how often new readers of an open file are looked for, if the editor does not watch files.
	searchEvery = 5 * pollEvery
)

// watchFiles asks the editor to tell of every change on the disk, since a Blueprint may read a file of any name.
func (w *workspace) watchFiles() error {
	if !w.client.watchesFiles {
		return nil
	}
	const method = protocol.MethodWorkspaceDidChangeWatchedFiles
	options := protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: "**/*"}}}
	_, err := w.conn.DispatchCall(w.ctx, protocol.ServerClientRegisterCapability, protocol.RegistrationParams{
		Registrations: []protocol.Registration{{ID: method, Method: method, RegisterOptions: options}},
	})
	return err
}

// filesChanged takes the editor's word that some files on the disk have come, gone or been written.
func (w *workspace) filesChanged(uris []string) {
	var files []string
	for _, uri := range uris {
		if path, ok := pathOf(uri); ok {
			files = append(files, vfs.Resolve(vfs.Disk{}, path))
		}
	}
	w.locked(func() {
		for _, b := range w.state.buffers {
			if slices.Contains(files, b.real) {
				w.followEncoding(b)
			}
		}
		// An open file's text is the buffer's, whatever the disk holds.
		closed := slices.DeleteFunc(slices.Clone(files), func(file string) bool { return w.state.holding(file) != nil })
		if slices.ContainsFunc(closed, w.mayChangeSettings) {
			w.state = w.state.fresh()
		}
		w.recheckReadersOf(closed, "")
		if slices.ContainsFunc(files, w.mayChangeIndex) {
			w.recheckFolderUsers("")
			w.wakeIndex()
		}
	})
}

// followEncoding rechecks a buffer that was saved with a byte-order mark where it had none, or the reverse.
func (w *workspace) followEncoding(b *buffer) {
	saved := *b
	saved.savedBOM = bomOf(b.real)
	if saved.savedBOM != b.savedBOM {
		w.state = w.state.edited(&saved)
		w.checkDocument(&saved, true)
		w.recheckReadersOf([]string{b.real}, b.key)
	}
}

// mayChangeSettings also holds for a .git, which makes a root.
func (w *workspace) mayChangeSettings(file string) bool {
	return config.IsConfig(file) || filepath.Base(file) == ".git" || w.state.project.SettingsReads().Has(file)
}

// mayChangeIndex spares the index the events of a build. A name with no extension may be a folder's, or git's HEAD.
func (w *workspace) mayChangeIndex(file string) bool {
	_, known := syntax.FormatOfName(file)
	return known || filepath.Ext(file) == "" || filepath.Base(file) == ".gitignore" || len(w.index.latest().readers[file]) > 0
}

// recheckChanged rechecks the documents that rest on a file which is no longer as it was read.
func (w *workspace) recheckChanged() {
	reads := map[*check]*vfs.Reads{}
	w.locked(func() {
		for _, c := range w.checks {
			if c.found != nil {
				reads[c] = c.reads
			}
		}
	})
	var stale []*check
	for c, read := range reads {
		if read.Changed(c.state.project.FS()) {
			stale = append(stale, c)
		}
	}
	if len(stale) == 0 {
		return
	}
	w.locked(func() {
		w.state = w.state.fresh()
		for _, c := range stale {
			if w.checks[c.buffer.key] == c {
				w.recheck(c)
			}
		}
		w.wakeIndex()
	})
}

func (w *workspace) poll() {
	for searched := time.Now(); rest(w.ctx, pollEvery); {
		began := time.Now()
		w.recheckChanged()
		if !w.client.watchesFiles && time.Since(searched) > searchEvery {
			searched = time.Now()
			w.locked(w.wakeIndexForIncludedFiles)
		}
		rest(w.ctx, restFactor*time.Since(began))
	}
}

func (w *workspace) wakeIndexForIncludedFiles() {
	for _, b := range w.state.buffers {
		if b.role == otherFile && b.mayBeOurs() && len(w.index.latest().blueprints) > 0 {
			w.wakeIndex()
		}
	}
}
