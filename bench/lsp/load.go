package main

import (
	"context"
	"fmt"
	"path/filepath"
	"time"

	"github.com/bpc/bpc/internal/workload"
)

// underLoad measures what could make a server fall behind or run out of memory.
func underLoad(ctx context.Context, dir string, _ int) error {
	fmt.Println("| load | result |")
	fmt.Println("|---|---|")
	for _, count := range []int{1, 10} {
		if err := runawayScripts(ctx, dir, count); err != nil {
			return err
		}
	}
	return fastTyping(ctx, dir)
}

// runawayScripts opens Blueprints that all require a module which allocates until it is stopped.
func runawayScripts(ctx context.Context, dir string, count int) error {
	folder := filepath.Join(dir, fmt.Sprint("runaway-", count))
	if err := write(filepath.Join(folder, "runaway.lua"), []byte("local t = {}\nwhile true do t[#t + 1] = {} end\n")); err != nil {
		return err
	}
	const script = `return require("runaway")`
	docs := make([]document, count)
	for i := range docs {
		path := filepath.Join(folder, fmt.Sprint(i, ".bp.lua"))
		if err := write(path, []byte(script)); err != nil {
			return err
		}
		docs[i] = document{fileURI(path), "lua", script}
	}
	c, err := start(ctx, ours(dir), folder)
	if err != nil {
		return err
	}
	defer c.stop()
	waiting := map[string]bool{}
	for _, doc := range docs {
		if err := c.open(ctx, doc); err != nil {
			return err
		}
		waiting[doc.uri] = true
	}
	for indexed := false; len(waiting) > 0 || !indexed; {
		select {
		case p := <-c.published:
			delete(waiting, p.uri)
		case <-c.indexed:
			indexed = true
		case <-c.DisconnectNotify():
			return fmt.Errorf("the server died with %d scripts open", count)
		}
	}
	peak, err := c.megabytes(peakMemory)
	fmt.Printf("| %d open and indexed, with a runaway module | peak %d MB |\n", count, peak)
	return err
}

// fastTyping types faster than a large file compiles, with the requests that an editor sends, and cancels none.
func fastTyping(ctx context.Context, dir string) error {
	const keystrokes, between, afterClose = 40, 100 * time.Millisecond, 5 * time.Second
	c, err := start(ctx, ours(dir), "")
	if err != nil {
		return err
	}
	defer c.stop()
	text := workload.Blueprint(workload.Options{Steps: 10_000}).JSON()
	t, err := c.beginTyping(ctx, document{"untitled:large.bp.json", "json", string(text)})
	if err != nil {
		return err
	}
	alone, err := t.editToCompletion(ctx)
	if err != nil {
		return err
	}
	about := object{"textDocument": object{"uri": t.uri}, "position": t.cursor}
	for range keystrokes - 1 {
		if err := t.edit(ctx); err != nil {
			return err
		}
		for _, method := range []string{"completion", "documentSymbol", "documentHighlight"} {
			if _, err := c.DispatchCall(ctx, "textDocument/"+method, about); err != nil {
				return err
			}
		}
		time.Sleep(between)
	}
	last, err := t.editToCompletion(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("| 10,000 steps: a completion after %d quick keystrokes | %d ms, and %d ms after one |\n", keystrokes, last.Milliseconds(), alone.Milliseconds())
	peak, err := c.megabytes(peakMemory)
	if err != nil {
		return err
	}
	if err := c.Notify(ctx, "textDocument/didClose", about); err != nil {
		return err
	}
	time.Sleep(afterClose)
	held, err := c.megabytes(currentMemory)
	fmt.Printf("| memory %v after that file is closed | %d MB, from a peak of %d MB |\n", afterClose, held, peak)
	return err
}
