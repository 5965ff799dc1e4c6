//go:build unix

package main

import (
	"fmt"
	"strings"
)

// columns are the commands of the second table.
var columns = []string{"check", "check --fix", "build", "inputs", "names", "graph", "simulate", "test", "diff"}

// A growth is a row of the second table, which compares a workload with a tenth of it.
type growth struct {
	name string
	size int
	// commands returns, by column, those that apply to the workload of a size.
	commands func(size int) map[string]command
}

func (b *bench) growths() []growth {
	checkOnly := func(pattern string, exit int) func(int) map[string]command {
		return func(size int) map[string]command {
			return map[string]command{"check": {args: b.command("check", fmt.Sprintf(pattern, size)).args, exit: exit}}
		}
	}
	cases := func(size int) map[string]command {
		folder := fmt.Sprint("cases-", size)
		return map[string]command{"check": b.command("check", folder), "test": b.command("test", folder)}
	}
	return []growth{
		{"10,000 steps with no fanout", 10_000, b.onFlow("playable")},
		{"10,000 routes", 10_000, b.onFlow("routes")},
		{"10,000 inputs", 10_000, b.onFlow("inputs")},
		{"1,000 files", 1000, b.onFiles},
		{"10,000 cases", 10_000, cases},
		{"10,000 steps in JSON", 10_000, checkOnly("steps-%d.bp.json", 0)},
		{"10,000 steps in YAML", 10_000, checkOnly("steps-%d.bp.yaml", 0)},
		{"10,000 contested names", 10_000, checkOnly("names-%d.bp.json", 0)},
		{"10,000 branches", 10_000, checkOnly("branches-%d.bp.json", 0)},
		{"5,000 faults", 5000, checkOnly("faults-%d.bp.json", 1)},
	}
}

// onFlow returns the commands on the files that addFlow writes.
func (b *bench) onFlow(kind string) func(int) map[string]command {
	return func(size int) map[string]command {
		stem := fmt.Sprint(kind, "-", size)
		commands := map[string]command{
			"check --fix": b.fix(stem + "-commas"),
			"simulate":    b.command("simulate", stem+".bp.json", "--init-ctx", stem+"-launch.json"),
			"test":        b.command("test", stem+"-tests"),
			"diff":        b.command("diff", stem+".bp.json", stem+"-changed.bp.json"),
		}
		for _, name := range []string{"check", "build", "inputs", "names", "graph"} {
			commands[name] = b.command(name, stem+".bp.json")
		}
		return commands
	}
}

// onFiles returns the commands that take a folder.
func (b *bench) onFiles(size int) map[string]command {
	folder := fmt.Sprint("files-", size)
	return map[string]command{
		"check":       b.command("check", folder),
		"check --fix": b.fix(folder + "-commas"),
		"build":       b.command("build", folder, "--out-dir", folder+"-built"),
		"test":        b.command("test", folder+"-tests"),
		"diff":        b.command("diff", folder, folder+"-changed"),
	}
}

// printGrowth prints, in each cell, the ratio of time and that of memory.
func (b *bench) printGrowth() error {
	fmt.Printf("| time / memory, against a tenth | `%s` |\n|---|%s\n", strings.Join(columns, "` | `"), strings.Repeat("---|", len(columns)))
	for _, g := range b.growths() {
		if !strings.Contains(g.name, b.only) {
			continue
		}
		large, small := g.commands(g.size), g.commands(g.size/10)
		cells := make([]string, len(columns))
		for i, column := range columns {
			if _, applies := large[column]; !applies {
				continue
			}
			whole, tenth, err := b.measure(large[column], small[column])
			if err != nil {
				return err
			}
			cells[i] = fmt.Sprintf("%.1f / %.1f", whole.milliseconds/tenth.milliseconds, whole.megabytes/tenth.megabytes)
		}
		fmt.Printf("| %s | %s |\n", g.name, strings.Join(cells, " | "))
	}
	return nil
}
