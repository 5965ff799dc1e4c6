//go:build unix

// Command cli times whole bpc processes beside what they are compared with, and
// prints the ratios as two Markdown tables. Run it from the module's root:
//
//	go run ./bench/cli
//
// The rows for actionlint and ajv-cli need those programs on PATH.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/goccy/go-yaml/parser"
)

func main() {
	var b bench
	flag.IntVar(&b.runs, "runs", 5, "runs of each slow command; quick ones get more")
	flag.StringVar(&b.only, "only", "", "measure only the rows whose name holds this text")
	flag.BoolVar(&b.cpu, "cpu", false, "compare CPU time and not wall time, as on a busy machine")
	job := flag.String("job", "", "do one job on the path given and exit: write (the workloads), json or yaml (read a file)")
	flag.Parse()
	log.SetFlags(0)
	var err error
	if *job != "" {
		err = doJob(*job, flag.Arg(0))
	} else {
		err = b.run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

func doJob(job, path string) error {
	if job == "write" {
		return writeWorkloads(path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if job == "yaml" {
		_, err = parser.ParseBytes(data, 0)
		return err
	}
	var value any
	return json.Unmarshal(data, &value)
}

// A bench is one run of the benchmark.
type bench struct {
	runs int
	only string
	cpu  bool
	// dir holds the workloads, self is this program, and bpc the one under test.
	dir, self, bpc string
}

func (b *bench) run() (err error) {
	if b.self, err = os.Executable(); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "bpc-bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.dir) }()
	b.bpc = filepath.Join(b.dir, "bpc")
	// A child's peak memory starts at its parent's, so another process writes the workloads.
	for _, args := range [][]string{{"go", "build", "-o", b.bpc, "./cmd/bpc"}, {b.self, "-job", "write", b.dir}} {
		setup := exec.Command(args[0], args[1:]...)
		setup.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := setup.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", args[0], err, out)
		}
	}
	if err := b.printComparisons(); err != nil {
		return err
	}
	fmt.Println()
	return b.printGrowth()
}
