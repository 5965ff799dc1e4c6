// Command lsp times bp-lsp beside the general JSON and YAML language servers,
// which are given the Blueprint schema. From the top of the repository:
//
//	npm ci --prefix bench/lsp && go run ./bench/lsp
//
// Memory over 10,000 edits has a benchmark of its own:
//
//	go test ./internal/lsp -run '^$' -bench Memory -benchtime 1x
package main

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/workload"
	"github.com/bpc/bpc/schema"
)

func main() {
	rounds := flag.Int("rounds", 20, "edits to time, after 6 that warm the server up")
	flag.Parse()
	log.SetFlags(0)
	if err := run(max(1, *rounds)); err != nil {
		log.Fatal(err)
	}
}

func run(rounds int) error {
	if _, err := os.Stat("bench/lsp/node_modules"); err != nil {
		return fmt.Errorf("%w: from the top of the repository, first run npm ci --prefix bench/lsp", err)
	}
	dir, err := os.MkdirTemp("", "bench-lsp")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	ours := server{name: "bp-lsp", command: []string{filepath.Join(dir, "bp-lsp")}}
	if out, err := exec.Command("go", "build", "-o", ours.command[0], "./cmd/bp-lsp").CombinedOutput(); err != nil {
		return fmt.Errorf("building bp-lsp: %s", bytes.TrimSpace(out))
	}
	schemaPath := filepath.Join(dir, "schema.json")
	if err := os.WriteFile(schemaPath, schema.Blueprint(blueprint.Engine{}), 0o644); err != nil {
		return err
	}
	fmt.Printf("Medians of %d edits, in ms. The other server's built-in delay is not counted.\n\n", rounds)
	fmt.Println("| file | other server | its delay | diagnostics: bp-lsp | other | ratio | completion: bp-lsp | other | ratio |")
	fmt.Println("|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, steps := range []int{20, 1000} {
		blueprint := workload.Blueprint(workload.Options{Steps: steps})
		for _, c := range []struct {
			language string
			text     []byte
			other    server
		}{
			{"json", blueprint.JSON(), jsonServer(fileURI(schemaPath))},
			{"yaml", blueprint.YAML(), yamlServer(fileURI(schemaPath))},
		} {
			doc := document{fileURI(filepath.Join(dir, "bench.bp."+c.language)), c.language, string(c.text)}
			var times [2]timing
			for i, s := range []server{ours, c.other} {
				if times[i], err = measure(context.Background(), s, doc, rounds); err != nil {
					return fmt.Errorf("%s on %d steps of %s: %w", s.name, steps, c.language, err)
				}
			}
			fmt.Printf("| %d steps, %s | %s | %d | %s | %s |\n", steps, c.language, c.other.name, c.other.delay.Milliseconds(),
				compare(times[0].diagnostics, times[1].diagnostics-c.other.delay), compare(times[0].completion, times[1].completion))
		}
	}
	return nil
}

func compare(ours, other time.Duration) string {
	return fmt.Sprintf("%.1f | %.1f | %.2f", ours.Seconds()*1000, other.Seconds()*1000, ours.Seconds()/other.Seconds())
}
