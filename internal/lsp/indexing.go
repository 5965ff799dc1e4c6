package lsp

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

// restFactor holds looking for changes to a tenth of one core, however large the project or many the events.
const restFactor = 9

// rest waits, and reports whether ctx still goes on.
func rest(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// wakeIndex asks for an update in the background. It needs the lock.
func (w *workspace) wakeIndex() {
	if len(w.index.wake) == 0 {
		w.indexDue = make(chan struct{})
		w.index.wake <- w.indexDue
	}
}

func (w *workspace) keepIndexed() {
	for {
		var due chan struct{}
		select {
		case due = <-w.index.wake:
		case <-w.ctx.Done():
			return
		}
		if err := project.Guard("", func() error {
			_, err := w.updateIndex(w.ctx, w.now())
			return err
		}); err != nil {
			_ = explained(w.log, err) // nobody is waiting for an answer
		}
		w.locked(func() {
			if close(due); w.indexDue == due {
				w.indexDue = nil
			}
		})
		rest(w.ctx, restFactor*w.index.latest().searchTime)
	}
}

// awaitIndex waits for the update that is due in the background, if there is one.
func (w *workspace) awaitIndex(ctx context.Context) error {
	var due chan struct{}
	w.locked(func() { due = w.indexDue })
	if due == nil {
		return nil
	}
	select {
	case <-due:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// updateIndex returns the catalog that is true of a state and of the disk.
func (w *workspace) updateIndex(ctx context.Context, s *state) (*catalog, error) {
	known, err := w.index.update(ctx, s, w.rootsIn(s), w.showProgress)
	if err == nil {
		w.locked(w.checkIncludedFiles)
	}
	return known, err
}

// rootsIn returns the roots of the workspace folders and of the open documents that may belong to a project.
func (w *workspace) rootsIn(s *state) []string {
	var folders []string
	w.locked(func() { folders = slices.Clone(w.folders) })
	var opened []string
	for _, b := range s.buffers {
		// A script in some folder is no reason to search all that lies below it.
		if b.isFile && (b.role != otherFile || b.mayBeOurs() && (s.project.ConfigOf(b.name) != "" || vfs.IsWorkTree(s.project.Root(b.name)))) {
			opened = append(opened, filepath.Dir(b.name))
		}
	}
	slices.Sort(opened)
	var roots, resolved []string
	for _, folder := range slices.Concat(folders, opened) {
		if root := s.project.RootOfFolder(folder); !slices.Contains(resolved, root) {
			roots, resolved = append(roots, nameFrom(folder, root)), append(resolved, root)
		}
	}
	return roots
}

// nameFrom names a root as the editor names a folder in it, which may be through a link.
func nameFrom(folder, root string) string {
	for ; vfs.Resolve(vfs.Disk{}, folder) != root; folder = filepath.Dir(folder) {
		if folder == filepath.Dir(folder) {
			return root
		}
	}
	return folder
}

// workingFolders returns the editor's folders. Without any, the folder that it was started in stands for them,
// as in a terminal; but not the home folder or the top, where a desktop starts every program.
func workingFolders(folders []string) []string {
	cwd, err := os.Getwd()
	home, _ := os.UserHomeDir() // there need be none
	if len(folders) > 0 || err != nil || cwd == home || cwd == filepath.Dir(cwd) {
		return folders
	}
	return []string{cwd}
}

const (
	// fewBlueprints are read again without a sign of progress, which would flicker at every save.
	fewBlueprints = 10
	reportEvery   = 200 * time.Millisecond
)

// showProgress is the progressFunc that tells the editor. The work never waits for that.
func (w *workspace) showProgress(total int) (step, end func()) {
	var done atomic.Int64
	working, end := context.WithCancel(w.ctx)
	step = func() { done.Add(1) }
	if !w.client.progress || total == 0 || total <= fewBlueprints && len(w.index.latest().blueprints) > 0 {
		return step, end
	}
	token := fmt.Sprint("bpc-index-", time.Now().UnixNano())
	type progress struct {
		Kind       string `json:"kind"`
		Title      string `json:"title,omitempty"`
		Message    string `json:"message"`
		Percentage *int64 `json:"percentage,omitempty"`
	}
	tell := func(p progress) {
		count := done.Load()
		if p.Message = fmt.Sprintf("%d of %d", count, total); p.Kind != "end" {
			p.Percentage = new(100 * count / int64(total))
		}
		w.notify(protocol.MethodProgress, struct {
			Token string   `json:"token"`
			Value progress `json:"value"`
		}{token, p})
	}
	created, err := w.conn.DispatchCall(w.ctx, protocol.ServerWindowWorkDoneProgressCreate, map[string]string{"token": token})
	go func() {
		if err != nil || created.Wait(w.ctx, nil) != nil {
			return
		}
		for tell(progress{Kind: "begin", Title: "Indexing Blueprints"}); rest(working, reportEvery); {
			tell(progress{Kind: "report"})
		}
		tell(progress{Kind: "end"})
		w.trim.Reset(trimAfterClose)
	}()
	return step, end
}
