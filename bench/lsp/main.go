// Command lsp measures bp-lsp: beside the general JSON and YAML language servers, which
// are given the Blueprint schema, and then in a large repository and under load. It reads
// memory from /proc, so it needs Linux. From the top of the repository:
//
//	npm ci --prefix bench/lsp && go run ./bench/lsp
//
// With -only project or -only load it needs no npm. Memory over 10,000 edits has a benchmark of its own:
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
	"slices"
	"time"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/workload"
	"github.com/bpc/bpc/schema"
)

// A part is one table of the output. It works in dir, where bpc and bp-lsp have been built.
type part struct {
	name string
	run  func(ctx context.Context, dir string, rounds int) error
}

var parts = []part{{"servers", besideOtherServers}, {"project", inLargeProject}, {"load", underLoad}}

func main() {
	rounds := flag.Int("rounds", 20, "edits to time, after 6 that warm the server up")
	only := flag.String("only", "", "the one part to run: servers, project or load")
	flag.Parse()
	log.SetFlags(0)
	if err := run(*only, max(1, *rounds)); err != nil {
		log.Fatal(err)
	}
}

func run(only string, rounds int) error {
	chosen := slices.DeleteFunc(parts, func(p part) bool { return only != "" && p.name != only })
	if len(chosen) == 0 {
		return fmt.Errorf("there is no part %q", only)
	}
	dir, err := os.MkdirTemp("", "bench-lsp")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if out, err := exec.Command("go", "build", "-o", dir, "./cmd/bp-lsp", "./cmd/bpc").CombinedOutput(); err != nil {
		return fmt.Errorf("building: %s", bytes.TrimSpace(out))
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Hour)
	defer cancel()
	for _, p := range chosen {
		if err := p.run(ctx, dir, rounds); err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Println()
	}
	return nil
}

func besideOtherServers(ctx context.Context, dir string, rounds int) (err error) {
	if _, err := os.Stat("bench/lsp/node_modules"); err != nil {
		return fmt.Errorf("%w: from the top of the repository, first run npm ci --prefix bench/lsp", err)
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
			for i, s := range []server{ours(dir), c.other} {
				if times[i], err = measure(ctx, s, doc, rounds); err != nil {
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
