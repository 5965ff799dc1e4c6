package sandbox

import (
	"errors"
	"io/fs"
	"strings"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// A handle is an open file: text to read, or a standard stream.
type handle struct {
	text           string
	at             int
	output, closed bool
}

func (s *Sandbox) openIO() {
	in := s.in
	s.fileMeta = in.Register(in.NewTable(0, 0), functions{
		"__close":    func(a args) []value { anyHandle(a).closed = true; return nil },
		"__tostring": describeFile,
	})
	succeed := func(a args) []value { openHandle(a); return a.Values[:1] }
	methods := in.Register(in.NewTable(0, 0), functions{
		"close":   closeFile,
		"flush":   succeed,
		"lines":   func(a args) []value { return a.Return(lines(a, openHandle(a), false)) },
		"read":    func(a args) []value { return openHandle(a).read(a, a.Values[1:]) },
		"seek":    seek,
		"setvbuf": succeed,
		"write":   func(a args) []value { return s.writeTo(a, a.Get(1), openHandle(a), 2) },
	})
	in.SetField(s.fileMeta, "__index", methods.Value())
	in.SetField(s.fileMeta, "__name", interp.String("FILE*"))

	input, output := new(handle), &handle{output: true}
	stdout := s.file(output)
	library := in.Register(in.NewTable(0, 0), functions{
		"close":   closeFile,
		"flush":   func(a args) []value { return a.Return(stdout) },
		"input":   forbidden("io.input", "change its standard input; `io.open` reads files"),
		"lines":   s.ioLines,
		"open":    s.ioOpen,
		"output":  forbidden("io.output", "change files"),
		"popen":   forbidden("io.popen", "start a process"),
		"read":    func(a args) []value { return input.read(a, a.Values) },
		"tmpfile": forbidden("io.tmpfile", "change files"),
		"type":    ioType,
		"write":   func(a args) []value { return s.writeTo(a, stdout, output, 1) },
	})
	in.SetField(library, "stdin", s.file(input))
	in.SetField(library, "stdout", stdout)
	in.SetField(library, "stderr", s.file(&handle{output: true}))
	in.SetField(in.Globals, "io", library.Value())
}

func (s *Sandbox) file(h *handle) value {
	s.in.Allocate(64)
	return (&interp.Userdata{Meta: s.fileMeta, Data: h}).Value()
}

func handleOf(v value) (h *handle) {
	if u := v.AsUserdata(); u != nil {
		h, _ = u.Data.(*handle)
	}
	return h
}

func anyHandle(a args) *handle {
	h := handleOf(a.Get(1))
	if h == nil {
		a.Expected(1, "FILE*")
	}
	return h
}

func openHandle(a args) *handle {
	h := anyHandle(a)
	if h.closed {
		a.Errorf("attempt to use a closed file")
	}
	return h
}

// open returns a file's handle, or why there is none and C's number for that.
func (s *Sandbox) open(name, mode string) (h *handle, failure string, errno int) {
	const notFound, denied = 2, 13
	var t *text
	err := errWriting
	if mode == "r" {
		t, err = s.find(name, syntax.Text)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, s.reason(err), notFound
	case err != nil:
		return nil, s.reason(err), denied
	case !t.readable:
		s.withhold("this was refused", "bpc lets a script read only files of UTF-8 text")
		return nil, "it is not UTF-8 text", denied
	}
	if !t.loaded {
		t.loaded, s.Problems = true, append(s.Problems, t.problems...)
	}
	return &handle{text: t.file.Text}, "", 0
}

func (s *Sandbox) ioOpen(a args) []value {
	name, mode := a.String(1), strings.TrimSuffix(a.OptString(2, "r"), "b")
	if kind := strings.TrimSuffix(mode, "+"); kind != "r" && kind != "w" && kind != "a" {
		a.Bad(2, "invalid mode")
	}
	h, failure, errno := s.open(name, mode)
	if h == nil {
		return a.Return(value{}, a.NewString(name+": "+failure), interp.Int(errno))
	}
	return a.Return(s.file(h))
}

func (s *Sandbox) ioLines(a args) []value {
	h, failure, _ := s.open(a.String(1), "r")
	if h == nil {
		a.Errorf("cannot open file '%s' (%s)", a.String(1), failure)
	}
	return a.Return(lines(a, h, true), value{}, value{}, s.file(h))
}

func lines(a args, h *handle, closing bool) value {
	formats, site := a.NewList(a.Values[1:]...), a.Site()
	return a.NewFunction("for iterator", func(a args) []value {
		if h.closed {
			a.Errorf("file is already closed")
		}
		var list []value
		for _, format := range a.Pairs(formats) {
			list = append(list, format)
		}
		results := h.read(a, list)
		h.closed = closing && results[0].IsNil()
		results[0].Site = site
		return results
	})
}

func ioType(a args) []value {
	switch h := handleOf(a.Any(1)); {
	case h == nil:
		return a.Return(value{})
	case h.closed:
		return a.Return(interp.String("closed file"))
	}
	return a.Return(interp.String("file"))
}

func describeFile(a args) []value {
	if anyHandle(a).closed {
		return a.Return(interp.String("file (closed)"))
	}
	return a.Return(a.NewString("file (" + a.Address(a.Get(1)) + ")"))
}

func closeFile(a args) []value {
	openHandle(a).closed = true
	return a.Return(interp.Bool(true))
}

func (s *Sandbox) writeTo(a args, file value, h *handle, first int) []value {
	const badDescriptor = 9
	if !h.output {
		return a.Return(value{}, interp.String("Bad file descriptor"), interp.Int(badDescriptor))
	}
	for n := first; n <= len(a.Values); n++ {
		s.write(a.String(n))
	}
	return a.Return(file)
}

func seek(a args) []value {
	const invalid = 22
	h, whence := openHandle(a), a.OptString(2, "cur")
	from, ok := map[string]int{"set": 0, "cur": h.at, "end": len(h.text)}[whence]
	if !ok {
		a.Bad(2, "invalid option '"+whence+"'")
	}
	at := int64(from) + a.OptInt(3, 0)
	if at < 0 {
		return a.Return(value{}, interp.String("Invalid argument"), interp.Int(invalid))
	}
	h.at = int(min(at, int64(len(h.text))))
	return a.Return(interp.Int(at))
}

// read reads by each format in turn, until one fails. With none it reads a line.
func (h *handle) read(a args, formats []value) []value {
	if len(formats) == 0 {
		formats = []value{interp.String("l")}
	}
	results := a.Return()
	for _, format := range formats {
		v, length := readOne(a, h.text[h.at:], format)
		a.Spend(2 + length/32)
		h.at, results = h.at+length, append(results, v)
		if v.IsNil() {
			break
		}
	}
	return results
}

// readOne returns what a format reads from the start of text, and how much of it that takes.
func readOne(a args, text string, format value) (value, int) {
	kind, _ := format.AsString()
	kind = strings.TrimPrefix(kind, "*")
	count, counted := a.ToInt(format)
	kind = kind[:min(1, len(kind))]
	switch {
	case kind == "a":
		return a.Substring(text), len(text)
	case !counted && kind != "n" && kind != "l" && kind != "L":
		a.Bad(len(a.Values), "invalid format")
	case text == "":
	case counted:
		text = text[:min(uint64(count), uint64(len(text)))]
		return a.Substring(text), len(text)
	case kind == "n":
		rest := strings.TrimLeft(text, " \t\n\v\f\r")
		end := len(text) - len(strings.TrimLeft(rest, "+-.0123456789abcdefABCDEFxXpP"))
		a.Spend(end)
		if n, ok := token.ParseNumber(text[:end]); ok {
			a.Spend(n.Effort)
			return interp.Number(n), end
		}
	default:
		line, _, _ := strings.Cut(text, "\n")
		length := min(len(line)+1, len(text))
		if kind == "L" {
			line = text[:length]
		}
		return a.Substring(line), length
	}
	return value{}, 0
}
