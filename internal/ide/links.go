package ide

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
)

// A Link is the path in a file reference, and the file that it names.
type Link struct {
	Span diag.Span
	// Target has a Name, but may lack its Text.
	Target *diag.File
}

// Links returns the file references and the Lua `require`s in f whose files were found.
func (v *View) Links(f *diag.File) []Link {
	if isTest(f) {
		return v.testLinks(f)
	}
	v = v.recovered()
	links := v.moduleLinks(f)
	for _, ref := range v.result.References {
		if sameFile(ref.Path.File, f) {
			links = append(links, Link{unquoted(ref.Path), ref.File})
		}
	}
	slices.SortStableFunc(links, func(a, b Link) int { return compareSpans(a.Span, b.Span) })
	// One Lua expression may name many files, and a link has only one target.
	var single []Link
	for i := 0; i < len(links); {
		first, agree := links[i], true
		for ; i < len(links) && placeOf(links[i].Span) == placeOf(first.Span); i++ {
			agree = agree && sameFile(links[i].Target, first.Target)
		}
		if agree {
			single = append(single, first)
		}
	}
	return single
}

func (v *View) moduleLinks(f *diag.File) (links []Link) {
	if v.formatOf(f) != syntax.Lua || v.host.List == nil {
		return nil
	}
	s := scanScript(f.Text)
	for i, t := range s.tokens {
		required := s.text(i-1) == "require" || s.text(i-2) == "require" && s.text(i-1) == "(" && s.text(i+1) == ")"
		if required && s.stringAt(i) != "" {
			if name, ok := v.moduleFile(s.stringAt(i)); ok {
				links = append(links, Link{unquoted(f.Span(t.Start, t.End)), &diag.File{Name: name}})
			}
		}
	}
	return links
}

// moduleFile looks for a module where `require` does.
func (v *View) moduleFile(module string) (string, bool) {
	if module == builders.FlowModule || module == builders.BlueprintModule {
		return "", false
	}
	stem := strings.ReplaceAll(module, ".", "/")
	for _, root := range append([]string{filepath.Dir(v.result.File.Name)}, v.host.Includes...) {
		for _, name := range []string{filepath.Join(root, stem+".lua"), filepath.Join(root, stem, "init.lua")} {
			if slices.Contains(v.host.List(filepath.Dir(name)), filepath.Base(name)) {
				return name, true
			}
		}
	}
	return "", false
}
