package project

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/vfs"
)

// A Unit is one compile of one Blueprint.
type Unit struct {
	Path string
	// Options are those that it was compiled with. Their Files are held to the root.
	Options compiler.Options
	// Result is nil if the file could not be read, or the compile was cancelled or panicked.
	Result *compiler.Result
	// Reads are the files that it read or looked for, itself included. See also Project.SettingsReads.
	Reads *vfs.Reads
	// Printed is what its script printed, unless Options.Print took that.
	Printed string
	// Err is why it was not checked. After a mistake in its configuration (*config.Error) there is
	// still a Result, made with no configuration: good for a hover, but its findings may be false.
	Err error
}

// Settings returns the options with which the Blueprint at path is compiled. With an error, they are those of no configuration.
func (p *Project) Settings(path string) (compiler.Options, error) {
	opts, err := p.loader.For(path)
	opts.Files, opts.WorkDir, opts.ProjectRoot, opts.Print = p.Files(path), p.opts.WorkDir, p.opts.ProjectRoot, p.opts.Print
	opts.Getenv = func(name string) (string, bool) {
		if !slices.Contains(p.opts.AllowEnv, name) {
			return "", false
		}
		return os.LookupEnv(name)
	}
	return opts, err
}

// Compile reads and compiles the Blueprint at path. If that is a link which
// leaves the root, the Result is of an empty text, with the one error outside-project.
func (p *Project) Compile(ctx context.Context, path string) *Unit {
	return p.compileFile(ctx, path, nil)
}

func (p *Project) compileFile(ctx context.Context, path string, adjust func(*compiler.Options)) *Unit {
	u := &Unit{Path: path, Reads: new(vfs.Reads)}
	err := p.admit(path)
	var src []byte
	if err == nil {
		src, err = p.Files(path).Recording(u.Reads).ReadFile(path, source.MaxSize)
	}
	switch {
	case source.IsOutside(err):
		u.Result, u.Err = compiler.Compile(ctx, path, nil, compiler.Options{})
		if u.Err == nil {
			u.Result.Diagnostics = []diag.Diagnostic{source.OutsideFile(path, err)}
		}
	case err != nil:
		u.Err = &config.ReadError{Path: path, Err: err}
	default:
		p.compile(ctx, u, src, adjust)
		if u.Err == nil {
			p.compiled.Store(absolute(path), u.Reads)
		}
	}
	return u
}

// CompileText compiles src as if it were the file at path, which need not exist.
func (p *Project) CompileText(ctx context.Context, path string, src []byte) *Unit {
	u := &Unit{Path: path}
	p.compile(ctx, u, src, nil)
	return u
}

// recording returns the files for one compile of the Blueprint at path.
func (p *Project) recording(path string, reads *vfs.Reads) source.FS {
	if p.admit(filepath.Dir(path)) != nil { // a link out of the project must not bring a root of its own
		return vfs.Confine(p.files)
	}
	return source.Sharing{FS: p.Files(path).Recording(reads), Texts: p.texts}
}

// compile compiles src into u, which does not keep it: the Result has the text.
// If adjust is not nil, it has the last word on the options.
func (p *Project) compile(ctx context.Context, u *Unit, src []byte, adjust func(*compiler.Options)) {
	u.Reads = cmp.Or(u.Reads, new(vfs.Reads))
	defer p.inputs.Add(u.Reads)
	u.Options, u.Err = p.Settings(u.Path)
	opts := u.Options
	opts.Files = p.recording(u.Path, u.Reads)
	var printed strings.Builder
	if opts.Print == nil {
		opts.Print = &printed
	}
	if adjust != nil {
		adjust(&opts)
	}
	compile := p.opts.Compile
	if compile == nil {
		compile = compiler.Compile
	}
	err := Guard(u.Path, func() (err error) {
		u.Result, err = compile(ctx, u.Path, src, opts)
		return err
	})
	u.Printed = printed.String()
	if err != nil {
		u.Err = err
	}
}

// Each calls work for the numbers below count, on as many goroutines as there are cores, and so
// bounds the memory of many compiles. Once ctx is cancelled it starts no more, and returns ctx's error.
func Each(ctx context.Context, count int, work func(i int)) error {
	var next atomic.Int64
	worker := func() {
		for i := int(next.Add(1) - 1); i < count && ctx.Err() == nil; i = int(next.Add(1) - 1) {
			work(i)
		}
	}
	var others sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), count) - 1 {
		others.Go(worker)
	}
	worker()
	others.Wait()
	return ctx.Err()
}

// A PanicError is a bug in bpc, met in the work on a file.
type PanicError struct {
	// File is empty if the work was on no one file.
	File, Cause, Stack string
}

func (e *PanicError) Error() string {
	if e.File == "" {
		return "internal error: " + e.Cause
	}
	return fmt.Sprintf("internal error on %s: %s", e.File, e.Cause)
}

// Guard turns a panic in the work on a file into a *PanicError, so that it costs no other file.
func Guard(file string, work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *PanicError: // passed on from another goroutine
			err = &PanicError{file, cause.Cause, cause.Stack}
		default:
			err = &PanicError{file, fmt.Sprint(cause), string(debug.Stack())}
		}
	}()
	return work()
}
