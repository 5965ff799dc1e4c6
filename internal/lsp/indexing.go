package lsp

import (
	"context"
	"time"

	"github.com/bpc/bpc/internal/project"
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
			close(due)
			if w.indexDue == due {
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
