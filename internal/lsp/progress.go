package lsp

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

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
		p.Message = fmt.Sprintf("%d of %d", count, total)
		if p.Kind != "end" {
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
