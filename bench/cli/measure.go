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
	// rewrites is a pattern of files that the command changes, which are put back after each run. It runs in their folder.
	rewrites string
}

// A cost is a process's time and peak resident memory.
type cost struct{ milliseconds, megabytes float64 }

func (c cost) String() string {
	return fmt.Sprintf("%.4g ms, %.0f MB", float64(int(c.milliseconds*10))/10, c.megabytes)
}

func (b *bench) measureOnce(c command) (cost, error) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	cmd.Dir, cmd.Env = filepath.Join(b.dir, filepath.Dir(c.rewrites)), append(os.Environ(), c.env)
	if c.rewrites != "" {
		paths, _ := filepath.Glob(filepath.Join(b.dir, c.rewrites)) // the patterns are valid
		for _, path := range paths {
			original, err := os.ReadFile(path)
			if err != nil {
				return cost{}, err
			}
			defer func() { _ = os.WriteFile(path, original, 0o644) }() // it was just written, so it can be
		}
	}
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState.ExitCode() != c.exit {
		return cost{}, fmt.Errorf("%q should exit with %d: %w", c.args, c.exit, err)
	}
	if b.cpu {
		elapsed = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return cost{elapsed.Seconds() * 1e3, peak / 1e6}, nil
}

// measure runs two commands by turns, so that noise falls on both, and returns their medians.
func (b *bench) measure(first, second command) (cost, cost, error) {
	var costs [2][]cost
	for start := time.Now(); len(costs[0]) < b.runs || time.Since(start) < time.Second; {
		for i, c := range []command{first, second} {
			one, err := b.measureOnce(c)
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
