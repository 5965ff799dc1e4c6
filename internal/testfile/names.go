package testfile

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
)

// What comes before the extension in the name of a test file, and of a Blueprint.
const (
	testMark      = ".bptest"
	blueprintMark = ".bp"
)

// cut returns a path without its mark and its extension, which may be in any letter case.
func cut(path, mark string) (stem string, marked bool) {
	stem = strings.TrimSuffix(path, filepath.Ext(path))
	if ext := filepath.Ext(stem); strings.EqualFold(ext, mark) {
		return strings.TrimSuffix(stem, ext), true
	}
	return stem, false
}

// IsName reports whether path is named as a test file: NAME.bptest.yaml, .yml or .json.
func IsName(path string) bool {
	format, _ := syntax.FormatOfName(path)
	_, marked := cut(path, testMark)
	return marked && (format == syntax.JSON || format == syntax.YAML)
}

// GoldenPath returns the path of the golden file of a test file.
func GoldenPath(path string) string {
	stem, _ := cut(path, testMark)
	return stem + testMark + ".golden"
}

// PathFor returns the path for a new test file of a Blueprint, and whether that name alone leads back to a Blueprint.
func PathFor(blueprint string) (path string, leadsBack bool) {
	stem, marked := cut(blueprint, blueprintMark)
	return stem + testMark + ".yaml", marked
}

// A Lister lists folders.
type Lister interface {
	ReadDir(path string) ([]fs.DirEntry, error)
}

// BlueprintPath returns the path of the Blueprint that the file tests: the one that its
// `blueprint` key names, or else the NAME.bp.* beside it. If the path is "", the error says why.
func (f *File) BlueprintPath(files Lister) (string, diag.Diagnostic) {
	if f.Blueprint != nil {
		return Beside(f.File.Name, f.Blueprint.Text), diag.Diagnostic{}
	}
	dir := filepath.Dir(f.File.Name)
	stem, _ := cut(filepath.Base(f.File.Name), testMark)
	entries, _ := files.ReadDir(dir) // a folder that cannot be listed has none
	var exact, otherCase, all []string
	for _, entry := range entries {
		name := entry.Name()
		other, marked := cut(name, blueprintMark)
		if _, known := syntax.FormatOfName(name); !marked || !known || entry.IsDir() {
			continue
		}
		all = append(all, name)
		if other == stem {
			exact = append(exact, name)
		} else if strings.EqualFold(other, stem) {
			otherCase = append(otherCase, name)
		}
	}
	if exact == nil {
		exact = otherCase
	}
	if len(exact) == 1 {
		return filepath.Join(dir, exact[0]), diag.Diagnostic{}
	}
	d := diag.Diagnostic{Rule: unresolved, Severity: diag.Error, Span: f.File.Line(1)}
	if len(exact) > 1 {
		d.Message = "this file could test " + syntax.QuoteList(exact, "or")
		d.Help = "say which, as in `blueprint: " + exact[0] + "`"
		return "", d
	}
	d.Message = "there is no Blueprint " + syntax.Quote(stem+".bp.*") + " beside this file"
	d.Help = "give the two files one name, or name the Blueprint with the key `blueprint`"
	if meant, ok := near.Suggest(stem+".bp.yaml", all); ok {
		d.Help = "if it tests " + syntax.Quote(meant) + ", rename it to match, or add `blueprint: " + meant + "`"
	}
	return "", d
}
