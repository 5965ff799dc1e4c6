//go:build unix

// Command cli times whole bpc processes beside what they are compared with, and
// prints the ratios as a Markdown table. Run it from the module's root:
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
	"strings"

	"github.com/goccy/go-yaml/parser"
)

func main() {
	runs := flag.Int("runs", 9, "runs of each slow command; quick ones get more")
	only := flag.String("only", "", "measure only the rows whose name holds this text")
	job := flag.String("job", "", "do one job on the path given and exit: write (the workloads), json or yaml (read a file)")
	flag.Parse()
	log.SetFlags(0)
	var err error
	if *job != "" {
		err = doJob(*job, flag.Arg(0))
	} else {
		err = compare(*runs, *only)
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

// A row compares one command with another.
type row struct {
	name, against, target string
	command, baseline     command
}

func rows(self, bpc string) []row {
	check := func(path string) command { return command{args: []string{bpc, "check", path}} }
	faulty := func(path string) command { return command{args: []string{bpc, "check", path}, exit: 1} }
	cores := func(n string) command { return command{args: check("1000-files").args, env: "GOMAXPROCS=" + n} }
	run := func(args ...string) command { return command{args: args} }
	fixes := func(agents string) command {
		return command{args: []string{bpc, "check", "--fix", "a.bp.json"}, rewrites: "commas-" + agents + "/a.bp.json"}
	}
	buildAll := func(path string) command { return run(bpc, "build", path, "--out-dir", path+"-built") }
	ungated := run(bpc, "diff", "--fail-on", "none", "gated-200.bp.yaml", "ungated-200.bp.yaml")
	actionlint := run("actionlint", "-shellcheck=", "-pyflakes=", "workflow.yml")
	const big, tenfold = "steps-10000.bp.json", "12, also memory"
	return []row{
		{"10,000 steps, JSON", "encoding/json", "2, and 200 MB", check(big), run(self, "-job", "json", big)},
		{"10,000 steps, YAML", "goccy's parser", "1.3", check("steps-10000.bp.yaml"), run(self, "-job", "yaml", "steps-10000.bp.yaml")},
		{"10,000 steps, JSON", "1,000", tenfold, check(big), check("steps-1000.bp.json")},
		{"10,000 steps, YAML", "1,000", tenfold, check("steps-10000.bp.yaml"), check("steps-1000.bp.yaml")},
		{"10,000 contested names", "1,000", tenfold, check("names-10000.bp.json"), check("names-1000.bp.json")},
		{"10,000 branches", "1,000", tenfold, check("branches-10000.bp.json"), check("branches-1000.bp.json")},
		{"5,000 faults", "500", tenfold, faulty("faults-10000.bp.json"), faulty("faults-1000.bp.json")},
		{"1,000 files", "100", tenfold, check("1000-files"), check("100-files")},
		{"10,000 steps, 1,000 misspelt refs", "the clean file", "2", faulty("misspelt.bp.json"), check(big)},
		{"10,000 steps, one shape error", "the clean file", "", faulty("shape-error.bp.json"), check(big)},
		{"10,000 steps on one line", "the indented file", "", check("minified.bp.json"), check(big)},
		{"10,000 steps built by Lua", "the JSON file", "", check("steps-10000.bp.lua"), check(big)},
		{"--fix, a trailing comma in each of 4,000 agents", "a check of the clean file", "3", fixes("4000"), check("agents-4000.bp.json")},
		{"--fix, a trailing comma in each of 4,000 agents", "400", tenfold, fixes("4000"), fixes("400")},
		{"20 steps, YAML", "actionlint", "1", check("steps-20.bp.yaml"), actionlint},
		{"20 steps, JSON", "actionlint", "1", check("steps-20.bp.json"), actionlint},
		{"20 steps, JSON", "ajv-cli", "0.033", check("steps-20.bp.json"), run("ajv", "validate", "--strict=false", "-s", "schema.json", "-d", "steps-20.bp.json")},
		{"1,000 files that share a 1 MB agent file", "100", "12, and 150 MB", check("1000-sharing"), check("100-sharing")},
		{"100 files among 100 MB of data", "the files alone", "", check("among-data"), check("100-files")},
		{"building 1,000 files", "100", tenfold, buildAll("1000-files"), buildAll("100-files")},
		{"building 900,000 values nested 120 deep", "checking", "2 GiB", run(bpc, "build", "deep.bp.json"), check("deep.bp.json")},
		{"building 64 MiB of control characters", "checking", "2 GiB", run(bpc, "build", "control/a.bp.json"), check("control/a.bp.json")},
		{"drawing 64 MiB of control characters", "checking", "", run(bpc, "graph", "control/a.bp.json"), check("control/a.bp.json")},
		{"testing 1,000 cases on 20 steps", "a check of that Blueprint", "10", run(bpc, "test", "cases-1000"), check("gated-10.bp.yaml")},
		{"testing 10,000 cases on 20 steps", "1,000", tenfold, run(bpc, "test", "cases-10000"), run(bpc, "test", "cases-1000")},
		{"testing a proof over 200 gated stages with retries", "a check of that Blueprint", "3", run(bpc, "test", "proof"), check("gated-200.bp.yaml")},
		{"comparing 10,000 steps, one of them changed", "a check of one side", "3", run(bpc, "diff", big, "changed.bp.json"), check(big)},
		{"comparing 200 gated stages, one gate removed", "a check of one side", "3", ungated, check("gated-200.bp.yaml")},
		{"comparing 1,000 files with themselves", "a check of one side", "3", run(bpc, "diff", "1000-files", "1000-files"), check("1000-files")},
		{"1,000 files on two cores", "one core", "0.59", cores("2"), cores("1")},
	}
}

func compare(runs int, only string) error {
	dir, err := os.MkdirTemp("", "bpc-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	self, err := os.Executable()
	if err != nil {
		return err
	}
	bpc := filepath.Join(dir, "bpc")
	// A child's peak memory starts at its parent's, so another process writes the workloads.
	for _, args := range [][]string{{"go", "build", "-o", bpc, "./cmd/bpc"}, {self, "-job", "write", dir}} {
		setup := exec.Command(args[0], args[1:]...)
		setup.Env = append(os.Environ(), "CGO_ENABLED=0")
		if out, err := setup.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", args[0], err, out)
		}
	}
	fmt.Println("| workload | bpc | against | that | time ratio | memory ratio | target, at most |\n|---|---|---|---|---|---|---|")
	for _, r := range rows(self, bpc) {
		if !strings.Contains(r.name, only) {
			continue
		}
		if _, err := exec.LookPath(r.baseline.args[0]); err != nil {
			log.Printf("left out, since %s is not on PATH: %s", r.against, r.name)
			continue
		}
		ours, theirs, err := measure(dir, runs, r.command, r.baseline)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s | %.3g | %.2g | %s |\n", r.name, ours, r.against, theirs,
			ours.milliseconds/theirs.milliseconds, ours.megabytes/theirs.megabytes, r.target)
	}
	return nil
}
