//go:build unix

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

type command struct {
	args []string
	env  string
	// exit is the status that shows that it did its job.
	exit int
	// rewrites is a file that the command changes, and that is put back after each run. The command runs in its folder.
	rewrites string
}

// A cost is a process's wall time and peak resident memory.
type cost struct{ milliseconds, megabytes float64 }

func (c cost) String() string {
	return fmt.Sprintf("%.4g ms, %.0f MB", float64(int(c.milliseconds*10))/10, c.megabytes)
}

func (c command) run(dir string) (cost, error) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), c.env)
	if c.rewrites != "" {
		path := filepath.Join(dir, c.rewrites)
		cmd.Dir = filepath.Dir(path)
		original, err := os.ReadFile(path)
		if err != nil {
			return cost{}, err
		}
		defer func() { _ = os.WriteFile(path, original, 0o644) }() // it was just written, so it can be
	}
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState.ExitCode() != c.exit {
		return cost{}, fmt.Errorf("%q should exit with %d: %w", c.args, c.exit, err)
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{elapsed.Seconds() * 1e3, peak / 1e6}, nil
}

// measure runs two commands by turns, so that noise falls on both, and returns their medians.
func measure(dir string, runs int, a, b command) (costA, costB cost, err error) {
	var costs [2][]cost
	for start := time.Now(); len(costs[0]) < runs || time.Since(start) < 3*time.Second; {
		for i, c := range []command{a, b} {
			one, err := c.run(dir)
			if err != nil {
				return cost{}, cost{}, err
			}
			costs[i] = append(costs[i], one)
		}
	}
	return median(costs[0]), median(costs[1]), nil
}

func median(costs []cost) cost {
	var times, peaks []float64
	for _, c := range costs {
		times, peaks = append(times, c.milliseconds), append(peaks, c.megabytes)
	}
	slices.Sort(times)
	slices.Sort(peaks)
	return cost{times[len(costs)/2], peaks[len(costs)/2]}
}
