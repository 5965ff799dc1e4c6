// Package sandbox is the part of Lua's standard library that reaches outside the
// interpreter. A script may read files below a few folders, see some environment
// variables, and print. It can do nothing else.
package sandbox

import (
	"errors"
	"fmt"
	"io"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax/lua/ast"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
)

type (
	value     = interp.Value
	args      = interp.Args
	functions = map[string]interp.Native
)

// Options say what a script may reach. Each may be nil.
type Options struct {
	Files source.FS
	// Folders are where files are looked for, in order, and all that may be read.
	Folders []string
	Getenv  func(string) (string, bool)
	Print   io.Writer
}

// A Sandbox is the record of what a script has reached.
type Sandbox struct {
	// Modules are the Lua files that it loaded, in order, and Chunks those that parsed.
	Modules []*diag.File
	Chunks  []*ast.Chunk
	// Problems are the warnings about how those files are saved.
	Problems []diag.Diagnostic
	// Withheld is the last thing that it asked for and was quietly denied, which may
	// be why it then fails.
	Withheld *Denial

	in      *interp.Interp
	opts    Options
	real    []string // the folders, with links followed
	texts   map[textKey]*text
	printed int

	library, loaded, preload, fileMeta *interp.Table
}

// Open adds the library to a state that has the rest already.
func Open(in *interp.Interp, opts Options) *Sandbox {
	s := &Sandbox{in: in, opts: opts, texts: map[textKey]*text{}}
	in.Register(in.Globals, functions{"print": s.print})
	in.Register(in.Globals.Field("os").AsTable(), functions{
		"getenv":    s.getenv,
		"setlocale": setLocale,
		"execute":   forbidden("os.execute", "start a process"),
		"exit":      forbidden("os.exit", "end the process"),
		"remove":    forbidden("os.remove", "change files"),
		"rename":    forbidden("os.rename", "change files"),
		"tmpname":   forbidden("os.tmpname", "change files"),
	})
	s.openIO()
	s.openPackage()
	return s
}

func forbidden(name, what string) interp.Native {
	return func(a args) []value {
		a.Throw(&interp.Error{
			Plain:   true,
			Message: fmt.Sprintf("`%s` is not allowed: bpc's sandbox does not let a script %s", name, what),
			Help:    "do that before the check, and have the script read the result from a file in its folder",
		})
		return nil
	}
}

// A Denial is a call that was quietly denied. The script may have been given the Reason, and may repeat it.
type Denial struct {
	Note   diag.Related
	Reason string
}

func (s *Sandbox) withhold(outcome, reason string) {
	s.Withheld = &Denial{diag.Related{Span: s.in.Site().Place().Span, Message: outcome + ": " + reason}, reason}
}

func (s *Sandbox) getenv(a args) []value {
	name := a.String(1)
	a.Spend(50 + len(name))
	if s.opts.Getenv != nil {
		if text, ok := s.opts.Getenv(name); ok {
			return a.Return(a.NewString(text))
		}
	}
	s.withhold("this gave nil", "the variable is not set, or `--allow-env` does not name it")
	return a.Return(value{})
}

func setLocale(a args) []value {
	if name := a.OptString(1, ""); name == "" || name == "C" {
		return a.Return(interp.String("C"))
	}
	return a.Return(value{})
}

func (s *Sandbox) print(a args) []value {
	line := a.NewBuffer()
	for i, v := range a.Values {
		if i > 0 {
			line.Add("\t")
		}
		line.Add(a.ToString(v))
	}
	line.Add("\n")
	text, _ := line.Value().AsString()
	s.write(text)
	return nil
}

// maxPrinted keeps a runaway script from filling a log.
const maxPrinted = 1 << 20

func (s *Sandbox) write(text string) {
	s.in.Spend(100)
	room := maxPrinted - s.printed
	if s.opts.Print == nil || room < 0 {
		return
	}
	s.printed += len(text)
	if len(text) > room {
		text = text[:room] + "\n(the rest is left out: the script prints more than 1 MiB)\n"
	}
	_, _ = io.WriteString(s.opts.Print, text) // a log that fails is no fault of the Blueprint
}

var (
	errOutside = errors.New("bpc lets a script read only the Blueprint's folder and the include folders")
	errWriting = errors.New("bpc does not let a script write files")
)
