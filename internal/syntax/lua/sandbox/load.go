package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/parse"
)

func (s *Sandbox) openPackage() {
	in := s.in
	s.loaded, s.preload = in.NewTable(0, 0), in.NewTable(0, 0)
	s.library = in.Register(in.NewTable(0, 0),
		functions{"loadlib": forbidden("package.loadlib", "load native code"), "searchpath": s.searchPath})
	in.SetField(s.library, "config", interp.String("/\n;\n?\n!\n-\n"))
	in.SetField(s.library, "cpath", interp.String(""))
	in.SetField(s.library, "loaded", s.loaded.Value())
	in.SetField(s.library, "path", interp.String("./?.lua;./?/init.lua"))
	in.SetField(s.library, "preload", s.preload.Value())
	in.SetField(in.Globals, "package", s.library.Value())
	for name, library := range in.Pairs(in.Globals) {
		if library.AsTable() != nil {
			in.RawSet(s.loaded, name, library)
		}
	}
	in.Register(in.Globals, functions{"dofile": s.doFile, "load": load, "loadfile": s.loadFile, "require": s.require})
}

// Preload makes a module available to `require`.
func (s *Sandbox) Preload(name string, open func() *interp.Table) {
	s.in.SetField(s.preload, name, s.in.NewFunction(name, func(a args) []value { return a.Return(open().Value()) }))
}

func (s *Sandbox) require(a args) []value {
	name := interp.String(a.String(1))
	if module := a.RawGet(s.loaded, name); module.Truthy() {
		return a.Return(module)
	}
	loader, from := a.RawGet(s.preload, name), interp.String(":preload:")
	if loader.IsNil() {
		t, err := s.search(a.String(1), a.Index(s.library.Value(), interp.String("path")))
		if err != nil {
			a.Throw(s.notFound(a, err))
		}
		loader, from = s.mustCompile(t), interp.String(t.file.Name)
	}
	if module := a.Call1(loader, name, from); !module.IsNil() {
		a.RawSet(s.loaded, name, module)
	} else if a.RawGet(s.loaded, name).IsNil() {
		a.RawSet(s.loaded, name, interp.Bool(true))
	}
	return a.Return(a.RawGet(s.loaded, name), from)
}

// search tries each template of a path in one folder before the next folder.
func (s *Sandbox) search(module string, path value) (*text, error) {
	templates, ok := path.AsString()
	if !ok {
		s.in.Errorf("'package.path' must be a string")
	}
	failure := fs.ErrNotExist
	if len(module) > maxPath {
		return nil, failure
	}
	for _, folder := range s.opts.Folders {
		for template := range strings.SplitSeq(templates, ";") {
			s.in.Spend(len(template) + strings.Count(template, "?")*len(module))
			t, err := s.read(folder, strings.ReplaceAll(template, "?", strings.ReplaceAll(module, ".", "/")), syntax.Lua)
			if err == nil {
				return t, nil
			}
			if template != "" && !errors.Is(err, fs.ErrNotExist) {
				failure = err
			}
		}
	}
	s.haltIfOutside(module, failure)
	return nil, failure
}

func (s *Sandbox) searchPath(a args) []value {
	t, err := s.search(a.String(1), interp.String(a.String(2)))
	if err != nil {
		return a.Return(value{}, a.NewString(s.reason(err)))
	}
	if name, err := filepath.Rel(s.opts.Folders[0], t.file.Name); err == nil {
		return a.Return(a.NewString(name))
	}
	return a.Return(interp.String(t.file.Name))
}

func (s *Sandbox) notFound(a args, err error) *interp.Error {
	name := a.String(1)
	e := &interp.Error{
		Value:   a.NewString("module '" + name + "' not found:"),
		Site:    a.Get(1).Site,
		Plain:   true,
		Message: fmt.Sprintf("there is no module %s", syntax.Quote(name)),
	}
	var known []string
	for key := range a.Pairs(s.preload) {
		known = append(known, a.ToString(key))
	}
	if meant, ok := near.Suggest(name, known); ok {
		e.Help = fmt.Sprintf("did you mean %s?", syntax.Quote(meant))
	} else if !errors.Is(err, fs.ErrNotExist) {
		e.Message = fmt.Sprintf("the module %s cannot be read: %s", syntax.Quote(name), source.Reason(err))
	} else if bare, ok := strings.CutSuffix(name, ".lua"); ok {
		e.Help = fmt.Sprintf("a module's name has no extension: write %s", syntax.Quote(bare))
	} else {
		file := strings.ReplaceAll(name[:min(len(name), maxPath)], ".", "/")
		e.Help = fmt.Sprintf("bpc looks for %s and %s in the Blueprint's folder, then in the `include` folders of bpc.yaml",
			syntax.Quote(file+".lua"), syntax.Quote(file+"/init.lua"))
		a.Spend(2 * source.HintLevels * (2000 + 200*len(file))) // as for so many reads
		e.Help = cmp.Or(source.HintAbove(s.opts.Files, s.opts.Folders[0], file+".lua", file+"/init.lua"), e.Help)
	}
	return e
}

// paying charges a token's worth of parsing.
func paying(in *interp.Interp) func(int) {
	return func(effort int) {
		in.Spend(12 + effort)
		in.Allocate(64)
	}
}

// compile returns the function of a Lua file, or the error of one that does not parse.
func (s *Sandbox) compile(t *text, env value) (value, *interp.Error) {
	name := filepath.Base(t.file.Name)
	if !t.readable {
		return value{}, &interp.Error{Value: s.in.NewString(name + ": " + t.problems[0].Message), Problem: &t.problems[0]}
	}
	if !t.loaded {
		t.loaded, s.Modules = true, append(s.Modules, t.file)
		for _, problem := range t.problems {
			if t.file.BOM == "\uFEFF" {
				problem.Message = "the file starts with a byte-order mark, which the engine skips in a module but refuses in a Blueprint"
			}
			s.Problems = append(s.Problems, problem)
		}
	}
	if t.chunk == nil {
		s.in.Spend(len(t.file.Text) / 4)
		chunk, err := parse.Parse(t.file, parse.Options{Shebang: true, Tick: paying(s.in)})
		if err != nil {
			return value{}, &interp.Error{
				Value: s.in.NewString(fmt.Sprintf("%s:%d: %s", name, err.Line, err.Reason)), Problem: &err.Problem,
			}
		}
		t.chunk, s.Chunks = chunk, append(s.Chunks, chunk)
	}
	return s.in.Load(t.chunk, name, env), nil
}

func (s *Sandbox) mustCompile(t *text) value {
	fn, err := s.compile(t, s.in.Globals.Value())
	if err != nil {
		s.in.Throw(err)
	}
	return fn
}

func (s *Sandbox) doFile(a args) []value {
	name := a.String(1)
	t, err := s.find(name, syntax.Lua)
	if err != nil {
		a.Throw(&interp.Error{
			Value:   a.NewString("cannot open " + name),
			Site:    a.Get(1).Site,
			Plain:   true,
			Message: fmt.Sprintf("the file %s cannot be read: %s", syntax.Quote(name), source.Reason(err)),
		})
	}
	return a.Call(s.mustCompile(t))
}

func (s *Sandbox) loadFile(a args) []value {
	t, err := s.find(a.String(1), syntax.Lua)
	if err != nil {
		return a.Return(value{}, a.NewString("cannot open "+a.String(1)+": "+s.reason(err)))
	}
	fn, failure := s.compile(t, environment(a, 3))
	if failure != nil {
		return a.Return(value{}, failure.Value)
	}
	return a.Return(fn)
}

func environment(a args, n int) value {
	if n <= len(a.Values) {
		return a.Get(n)
	}
	return a.Globals.Value()
}

func load(a args) []value {
	refuse := func(format string, values ...any) []value {
		return a.Return(value{}, a.NewString(fmt.Sprintf(format, values...)))
	}
	code, isText := a.Text(a.Get(1))
	name := a.OptString(2, code)
	if !isText {
		name = a.OptString(2, "=(load)")
		if !a.Get(1).IsFunction() {
			a.Expected(1, "function")
		}
		if err := a.Protect(value{}, func() { code = readPieces(a) }); err != nil {
			return a.Return(value{}, err.Value)
		}
	}
	switch mode := a.OptString(3, "t"); {
	case strings.HasPrefix(code, "\x1b"):
		return refuse("attempt to load a binary chunk (mode is 't')")
	case !strings.Contains(mode, "t"):
		return refuse("attempt to load a text chunk (mode is '%s')", mode)
	}
	a.Spend(200 + len(code)/2)
	a.Allocate(512 + len(code))
	chunk, err := parse.Parse(&diag.File{Text: code}, parse.Options{Outer: a.Site().Place(), Tick: paying(a.Interp)})
	if err != nil {
		return refuse("%s:%d: %s", chunkName(name), err.Line, err.Reason)
	}
	return a.Return(a.Load(chunk, chunkName(name), environment(a, 4)))
}

func readPieces(a args) string {
	all := a.NewBuffer()
	for {
		v := a.Call1(a.Get(1))
		piece, ok := a.Text(v)
		if !ok && !v.IsNil() {
			a.Errorf("reader function must return a string")
		}
		all.Add(piece)
		if piece == "" {
			code, _ := all.Value().AsString()
			return code
		}
	}
}

// chunkName is what Lua's messages call text that was loaded under a name.
func chunkName(name string) string {
	const room, quotedRoom = 59, 45
	if strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		return name[1:min(len(name), 1+room)]
	}
	if line, _, cut := strings.Cut(name[:min(len(name), quotedRoom)], "\n"); cut || len(name) >= quotedRoom {
		name = line + "..."
	}
	return `[string "` + name + `"]`
}
