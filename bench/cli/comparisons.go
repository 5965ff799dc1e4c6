//go:build unix

package main

import (
	"fmt"
	"log"
	"os/exec"
	"strings"
)

// A comparison is a row of the first table.
type comparison struct {
	name, against, target string
	command, baseline     command
}

// command returns a run of bpc.
func (b *bench) command(args ...string) command {
	return command{args: append([]string{b.bpc}, args...)}
}

// fix returns a run of --fix on the Blueprints in a folder.
func (b *bench) fix(folder string) command {
	c := b.command("check", "--fix")
	c.rewrites = folder + "/*"
	return c
}

func (b *bench) comparisons() []comparison {
	bpc := b.command
	check := func(path string) command { return bpc("check", path) }
	faulty := func(path string) command { return command{args: check(path).args, exit: 1} }
	cores := func(n string) command { return command{args: check("files-1000").args, env: "GOMAXPROCS=" + n} }
	checkBoth := func(old, now string) command { return bpc("check", "--allow", "duplicate-blueprint-id", old, now) }
	run := func(args ...string) command { return command{args: args} }
	actionlint := run("actionlint", "-shellcheck=", "-pyflakes=", "small/.github/workflows/a.yml")
	ajv := run("ajv", "validate", "--strict=false", "-s", "schema.json", "-d", "small/a.bp.json")
	const big, bigYAML, control = "steps-10000.bp.json", "steps-10000.bp.yaml", "control/a.bp.json"
	const gated, ungated = "gated-200.bp.yaml", "ungated-200.bp.yaml"
	return []comparison{
		{"10,000 steps, JSON", "encoding/json", "1.2; memory 2", check(big), run(b.self, "-job", "json", big)},
		{"10,000 steps, YAML", "goccy's parser", "1.3", check(bigYAML), run(b.self, "-job", "yaml", bigYAML)},
		{"10,000 steps, 1,000 misspelt refs", "the clean file", "2", faulty("misspelt.bp.json"), check(big)},
		{"10,000 steps, one shape error", "the clean file", "", faulty("shape-error.bp.json"), check(big)},
		{"10,000 steps on one line", "the indented file", "", check("minified.bp.json"), check(big)},
		{"10,000 steps built by Lua", "the JSON file", "", check("steps-10000.bp.lua"), check(big)},
		{"a router of 10,000 routes", "1,000", "12; 200 MB", check("routes-10000.bp.json"), check("routes-1000.bp.json")},
		{"20 steps, YAML", "actionlint", "1.1", check("small/a.bp.yaml"), actionlint},
		{"20 steps, JSON", "actionlint", "1.1", check("small/a.bp.json"), actionlint},
		{"20 steps, JSON", "ajv-cli", "0.033", check("small/a.bp.json"), ajv},
		{"1,000 files that share a 1 MB agent file", "100", "12; 150 MB", check("sharing-1000"), check("sharing-100")},
		{"100 files among 100 MB of data", "the files alone", "", check("among-data"), check("files-100")},
		{"1,000 files on two cores", "one core", "0.59", cores("2"), cores("1")},
		{"fixing a trailing comma in each of 4,000 agents", "a check of the clean file", "3", b.fix("steps-4000-commas"), check("steps-4000.bp.json")},
		{"building 900,000 values nested 120 deep", "a check", "2 GiB", bpc("build", "deep.bp.json"), check("deep.bp.json")},
		{"building 64 MiB of control characters", "a check", "2 GiB", bpc("build", control), check(control)},
		{"drawing 64 MiB of control characters", "a check", "", bpc("graph", control), check(control)},
		{"testing 1,000 cases on 20 steps", "a check of that Blueprint", "10", bpc("test", "cases-1000"), check("gated-10.bp.yaml")},
		{"testing a proof over 200 gated stages with retries", "a check of that Blueprint", "3", bpc("test", "proof"), check(gated)},
		{"comparing 10,000 steps, one of them changed", "a check of both files", "3", bpc("diff", big, "changed.bp.json"), checkBoth(big, "changed.bp.json")},
		{"comparing 200 gated stages, one gate removed", "a check of both files", "3", bpc("diff", "--fail-on", "none", gated, ungated), checkBoth(gated, ungated)},
		{"comparing 1,000 files, each changed", "a check of both folders", "3", bpc("diff", "files-1000", "files-1000-changed"), checkBoth("files-1000", "files-1000-changed")},
	}
}

func (b *bench) printComparisons() error {
	fmt.Println("| workload | bpc | compared with | its figures | time ratio | memory ratio | target, at most |\n|---|---|---|---|---|---|---|")
	for _, c := range b.comparisons() {
		if !strings.Contains(c.name, b.only) {
			continue
		}
		if _, err := exec.LookPath(c.baseline.args[0]); err != nil {
			log.Printf("left out, since %s is not on PATH: %s", c.against, c.name)
			continue
		}
		ours, theirs, err := b.measure(c.command, c.baseline)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s | %s | %s | %.3g | %.2g | %s |\n", c.name, ours, c.against, theirs,
			ours.milliseconds/theirs.milliseconds, ours.megabytes/theirs.megabytes, c.target)
	}
	return nil
}
