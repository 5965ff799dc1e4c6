package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/bpc/bpc/internal/workload"
)

const (
	projectSize = 1000
	// starts is how often a whole process is timed.
	starts = 5
)

// inLargeProject measures the index beside `bpc check`, and an edit there beside the same edit in a folder with that one file.
func inLargeProject(ctx context.Context, dir string, rounds int) error {
	large, small := filepath.Join(dir, "large"), filepath.Join(dir, "small")
	const edited = "team-0/flow-0.bp.json"
	for i := range projectSize {
		name := fmt.Sprintf("team-%d/flow-%d.bp.json", i/10, i)
		if err := write(filepath.Join(large, name), workload.Blueprint(workload.Options{Steps: 20, Seed: uint64(i)}).JSON()); err != nil {
			return err
		}
	}
	text := workload.Blueprint(workload.Options{Steps: 20}).JSON()
	if err := write(filepath.Join(small, edited), text); err != nil {
		return err
	}
	var checks, indexings []time.Duration
	var peaks []int
	for range starts {
		check := exec.CommandContext(ctx, filepath.Join(dir, "bpc"), "check")
		check.Dir = large
		began := time.Now()
		if out, err := check.CombinedOutput(); err != nil {
			return fmt.Errorf("bpc check: %w: %s", err, out)
		}
		checks = append(checks, time.Since(began))
		c, took, err := startIndexed(ctx, dir, large)
		if err != nil {
			return err
		}
		peak, err := c.megabytes(peakMemory)
		if c.stop(); err != nil {
			return err
		}
		indexings, peaks = append(indexings, took), append(peaks, peak)
	}
	edits, err := editByTurns(ctx, dir, []string{large, small}, edited, string(text), 10*rounds)
	if err != nil {
		return err
	}
	fmt.Printf("%d Blueprints of 20 steps. Medians of %d starts and of %d edits.\n\n", projectSize, starts, 10*rounds)
	fmt.Println("| work | against | bp-lsp, ms | that, ms | ratio |")
	fmt.Println("|---|---|--:|--:|--:|")
	fmt.Printf("| start to index built, peak %d MB | `bpc check` | %s |\n", middle(peaks), compare(middle(indexings), middle(checks)))
	fmt.Printf("| edit to diagnostics | that file alone | %s |\n", compare(edits[0], edits[1]))
	return nil
}

// startIndexed starts bp-lsp on a folder, and returns how long it took until the index was built.
func startIndexed(ctx context.Context, dir, folder string) (*session, time.Duration, error) {
	began := time.Now()
	c, err := start(ctx, ours(dir), folder)
	if err != nil {
		return nil, 0, err
	}
	select {
	case at := <-c.indexed:
		return c, at.Sub(began), nil
	case <-time.After(5 * time.Minute):
		c.stop()
		return nil, 0, errors.New("the index was not built")
	}
}

// editByTurns edits one file in a server for each folder, and returns the median times to diagnostics.
func editByTurns(ctx context.Context, dir string, folders []string, name, text string, rounds int) ([]time.Duration, error) {
	typists := make([]*typist, len(folders))
	for i, folder := range folders {
		c, _, err := startIndexed(ctx, dir, folder)
		if err != nil {
			return nil, err
		}
		defer c.stop()
		if typists[i], err = c.beginTyping(ctx, document{fileURI(filepath.Join(folder, name)), "json", text}); err != nil {
			return nil, err
		}
	}
	times := make([][]time.Duration, len(folders))
	for range warmUp + rounds {
		for i, t := range typists {
			took, err := t.editToDiagnostics(ctx)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], took)
		}
	}
	medians := make([]time.Duration, len(folders))
	for i := range times {
		medians[i] = middle(times[i][warmUp:])
	}
	return medians, nil
}

func write(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o644)
}
