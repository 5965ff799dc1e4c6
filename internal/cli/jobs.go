package cli

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
)

// A job is one file to check.
type job struct {
	path, name string
	// found marks a file from a folder, which is passedOver if it is no Blueprint.
	found, passedOver, excluded bool

	// src, options and repair are kept only for fixing.
	src         []byte
	options     compiler.Options
	repair      *repair
	printed     strings.Builder
	diagnostics []diag.Diagnostic
	err         error
}

// collect lists the files behind the paths, each once, in the order given.
func (c *checker) collect(paths []string) []*job {
	var jobs []*job
	cwd, _ := os.Getwd() // without one, a file named in two ways is checked twice
	listed := map[string]*job{}
	add := func(j *job) {
		key := filepath.Clean(j.path)
		if !filepath.IsAbs(key) {
			key = filepath.Join(cwd, key)
		}
		if first := listed[key]; first != nil {
			first.found = first.found && j.found
			return
		}
		listed[key], jobs = j, append(jobs, j)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); path == stdin || err != nil || !info.IsDir() {
			add(&job{path: path, name: c.nameOf(path)})
			continue
		}
		found, errs := c.loader.Discover(path)
		for _, path := range found {
			add(&job{path: path, name: path, found: true})
		}
		for _, err := range errs {
			add(&job{path: err.Path, name: err.Path, err: err})
		}
	}
	return jobs
}

func (c *checker) compileAll(ctx context.Context, jobs []*job) {
	var next, done atomic.Int64
	defer c.progress(&done, len(jobs))()
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(jobs)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
				if j := jobs[i]; j.err == nil {
					j.err = guard(j.name, func() error { return c.compileJob(ctx, j) })
				}
				done.Add(1)
			}
		})
	}
	workers.Wait()
}

func (c *checker) readJob(j *job) ([]byte, error) {
	if !j.found || config.NamedAsBlueprint(j.name) {
		return c.readBlueprint(j.path)
	}
	src, err := c.peek(j.path)
	// A broken link or a pipe holds no Blueprint; a file that we may not read could.
	j.passedOver = err == nil && !config.IsBlueprint(j.name, src) || err != nil && !errors.Is(err, fs.ErrPermission)
	if !j.passedOver {
		c.sources.add(j.path)
	}
	return src, err
}

func (c *checker) compileJob(ctx context.Context, j *job) error {
	src, err := c.readJob(j)
	if err != nil || j.passedOver {
		return err
	}
	fixing := c.fix || c.diff
	if fixing {
		j.src = src
	}
	if config.IsConfig(j.name) {
		if problems := config.Check(j.name, src); len(problems) > 0 {
			return &config.Error{Diagnostics: problems}
		}
		j.excluded = true
		return nil
	}
	s, err := c.settingsFor(j.name, &j.printed)
	if fixing {
		j.options = s.Options
	}
	if j.excluded = s.Excluded && c.forceExclude; err != nil || j.excluded {
		return err
	}
	result, err := compiler.Compile(ctx, j.name, src, s.Options)
	if err != nil {
		return err
	}
	if j.diagnostics = result.Diagnostics; fixing {
		return c.repair(ctx, j)
	}
	return nil
}
