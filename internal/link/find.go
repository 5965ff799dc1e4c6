package link

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

const unresolved = "unresolved-file-ref"

// A file is what was found at a path.
type file struct {
	// File is nil if err says why it could not be read.
	*diag.File
	path string
	err  error
	// decoded is false if the bytes are no text. The problems say why, until reported.
	decoded  bool
	problems []diag.Diagnostic
	agent    *agentFile
}

var errTooLarge = errors.New("too large")

// open returns the text file that ref names, or says why there is none and returns nil.
func (l *linker) open(ref *Reference) *file {
	name := ref.Name
	if name.Kind == syntax.Invalid || l.exhausted || !l.checkName(name) {
		return nil
	}
	f := l.find(name.Text)
	switch {
	case !l.spend(name, 0, 0):
	case f == nil:
		l.report(syntax.Problem(name, unresolved, "cannot find the file %s", syntax.Quote(name.Text)), l.whereWeLooked(name.Text))
	case source.IsOutside(f.err):
		d := source.Outside(syntax.Mark(name), f.path, f.err)
		d.Pointer = name.Pointer()
		l.report(d, d.Help)
	case errors.Is(f.err, errTooLarge):
		l.report(syntax.Problem(name, "limit-exceeded", "%s is larger than %d MiB, which is bpc's limit for an included file",
			syntax.Quote(f.path), source.MaxSize>>20),
			"include a smaller file")
	case f.err != nil:
		l.report(syntax.Problem(name, unresolved, "cannot read %s: %s", syntax.Quote(f.path), source.Reason(f.err)),
			"name a text file that you may read")
	default:
		ref.File = f.File
		l.reportEncoding(ref, f)
		if f.decoded {
			return f
		}
	}
	return nil
}

// checkName holds a name to the engine's rule: relative, and never upwards.
func (l *linker) checkName(name *syntax.Node) bool {
	const addFolder = "add its folder to `blueprint_ref_includes`, and name the file relative to that"
	text, quoted := filepath.ToSlash(name.Text), syntax.Quote(name.Text)
	switch {
	case text == "":
		l.report(syntax.Problem(name, unresolved, "the file's name is empty"), "give a path relative to the Blueprint's folder")
	case text[0] == '/' || filepath.VolumeName(text) != "":
		l.report(syntax.Problem(name, unresolved, "%s is an absolute path, which the engine refuses", quoted), addFolder)
	case slices.Contains(strings.Split(text, "/"), ".."):
		l.report(syntax.Problem(name, unresolved, "%s has a `..` segment, which the engine refuses", quoted), addFolder)
	case strings.HasSuffix(text, "/") || strings.HasSuffix(text, "/."):
		l.report(syntax.Problem(name, unresolved, "%s names a folder, not a file", quoted), "end it with the file's name")
	case l.Files == nil:
		l.report(syntax.Problem(name, unresolved, "cannot read %s: no files are available here", quoted),
			"check the Blueprint as a saved file, with this one beside it")
	default:
		return true
	}
	return false
}

// find returns the first thing of that name in the include folders, or nil.
func (l *linker) find(name string) *file {
	if l.folders == nil {
		l.folders, l.byName, l.byPath = Folders(l.doc.File.Name, l.written, l.Includes), map[string]*file{}, map[string]*file{}
	}
	f, known := l.byName[name]
	for i := 0; !known && f == nil && i < len(l.folders) && l.lookups <= maxLookups; i++ {
		l.lookups++
		f = l.read(filepath.Join(l.folders[i], name))
	}
	l.byName[name] = f
	return f
}

// Folders returns those in which the references of the Blueprint at path are looked for: in order, each once, its own first.
func Folders(path string, blueprint *syntax.Node, includes []string) []string {
	own := filepath.Dir(path)
	folders := []string{own}
	if list := blueprint.Get("blueprint_ref_includes"); list.Is(syntax.Array) {
		for _, item := range list.Children {
			switch {
			case item.Kind != syntax.String || syntax.FormatOf(item) == syntax.Text: // the engine reads this list before it expands it
			case filepath.IsAbs(item.Text) || item.Text != "" && os.IsPathSeparator(item.Text[0]):
				folders = append(folders, filepath.Clean(item.Text))
			default:
				folders = append(folders, filepath.Join(own, item.Text))
			}
		}
	}
	for _, folder := range includes {
		folders = append(folders, filepath.Clean(folder))
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(folders, func(folder string) bool {
		repeated := seen[folder]
		seen[folder] = true
		return repeated
	})
}

func (l *linker) read(path string) *file {
	if f := l.byPath[path]; f != nil {
		return f
	}
	data, err := l.Files.ReadFile(path, source.MaxSize)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	f := &file{path: path, err: err}
	if len(data) > source.MaxSize {
		f.err = errTooLarge
	} else if err == nil {
		f.File, f.problems, f.decoded = source.DecodeIncluded(l.Files, path, data)
	}
	if !f.decoded {
		l.text += len(data) // no use of it will count, but reading it took time
	}
	l.byPath[path] = f
	return f
}

func (l *linker) whereWeLooked(name string) string {
	const shown = 8
	var places []string
	for _, folder := range l.folders[:min(shown, len(l.folders))] {
		places = append(places, syntax.Quote(filepath.ToSlash(folder)))
	}
	if more := len(l.folders) - shown; more > 0 {
		places = append(places, fmt.Sprintf("and %d more", more))
	}
	advice := "if it is in another folder, add that to `blueprint_ref_includes`, or to `include` in bpc.yaml"
	if strings.Contains(filepath.ToSlash(name), `\`) {
		advice = "write `/` between folders, not `\\`"
	} else if l.failures < maxHints {
		l.lookups += source.HintLevels
		advice = cmp.Or(source.HintAbove(l.Files, l.folders[0], name), advice)
	}
	return "looked in " + strings.Join(places, ", ") + "; " + advice
}

// reportEncoding reports what decoding found, at the file's first use.
func (l *linker) reportEncoding(ref *Reference, f *file) {
	isAgent := ref.Name.Key == agentKey
	for _, d := range f.problems {
		switch {
		case !f.decoded && isAgent:
			d.Rule = invalidAgent
		case !f.decoded:
			d.Rule = unresolved
		case isAgent && f.BOM == "\uFEFF":
			d.Message = "the file starts with a byte-order mark, so the engine finds no front matter and refuses it"
		case !isAgent:
			// The engine takes a `$file` byte for byte, so saving it anew changes the text.
			d.Fixes = []diag.Fix{{Title: d.Fixes[0].Title, PlainUTF8: true}}
		}
		l.reportInFile(ref, d)
	}
	f.problems = nil
}
