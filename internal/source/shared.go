package source

import (
	"sync"
	"weak"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// Texts lets many compiles hold one copy of a file that they all include, as their findings
// do until they are reported. It keeps no file alive by itself. The zero value is empty.
type Texts struct {
	mu     sync.Mutex
	byPath map[string]weak.Pointer[diag.File]
}

// Sharing is an FS whose included files are decoded through Texts.
type Sharing struct {
	FS
	Texts *Texts
}

// DecodeIncluded is Decode for the data that files gave for an included file.
func DecodeIncluded(files FS, path string, data []byte) (f *diag.File, problems []diag.Diagnostic, ok bool) {
	sharing, shared := files.(Sharing)
	if !shared {
		return Decode(path, data, syntax.Text)
	}
	t := sharing.Texts
	t.mu.Lock()
	f = t.byPath[path].Value()
	t.mu.Unlock()
	if f != nil && f.Text == string(data) {
		return f, nil, true
	}
	if f, problems, ok = Decode(path, data, syntax.Text); ok && len(problems) == 0 {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.byPath == nil {
			t.byPath = map[string]weak.Pointer[diag.File]{}
		}
		t.byPath[path] = weak.Make(f)
	}
	return f, problems, ok
}
