package cli

import (
	"fmt"
	"io"
	"os"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/bpc/bpc/internal/report"
)

func isTerminal(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"
}

// style returns the look of what is written to one of the streams.
func (a *app) style(w io.Writer) report.Style {
	style := report.Style{Colour: a.color == "always" || a.color == "auto" && os.Getenv("NO_COLOR") == "" && isTerminal(w)}
	if f, ok := w.(*os.File); ok {
		style.Width, _, _ = term.GetSize(int(f.Fd())) // only a terminal has one
	}
	return style
}

// progress keeps a count of the files done on a terminal, until stop is called. A quick run never shows it.
func (a *app) progress(done *atomic.Int64, total int) (stop func()) {
	if !isTerminal(a.streams.Err) {
		return func() {}
	}
	quit, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		line := ""
		for ticks := time.Tick(300 * time.Millisecond); ; {
			select {
			case <-ticks:
				line = fmt.Sprintf("\rchecked %d of %d", done.Load(), total)
				fmt.Fprint(a.streams.Err, line)
			case <-quit:
				if line != "" {
					fmt.Fprintf(a.streams.Err, "\r%*s\r", len(line), "")
				}
				return
			}
		}
	}()
	return func() {
		close(quit)
		<-stopped
	}
}
