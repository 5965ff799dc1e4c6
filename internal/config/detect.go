package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

// NamedAsBlueprint reports whether a file is a Blueprint whatever it holds: *.bp.{json,yaml,yml,lua}, in any letter case.
func NamedAsBlueprint(name string) bool {
	_, known := syntax.FormatOfName(name)
	return known && strings.EqualFold(filepath.Ext(strings.TrimSuffix(name, filepath.Ext(name))), ".bp")
}

// mayHoldBlueprint reports whether a file's content could make it a Blueprint.
func mayHoldBlueprint(name string) bool {
	format, _ := syntax.FormatOfName(name)
	return format == syntax.JSON || format == syntax.YAML
}

var (
	nodeKinds   = []string{"step", "seq", "branch", "fanout", "loop", "try", "assign", "let"}
	nestingKeys = []string{"children", "body", "then", "else", "catch"}
)

// flowKey spares most other files a parse.
var flowKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`flow["']?\s*:`) })

// IsBlueprint reports whether a file is named as a Blueprint, or is JSON or YAML
// with a top-level `flow` that is a node, even if it is broken further on.
func IsBlueprint(name string, src []byte) bool {
	if NamedAsBlueprint(name) {
		return true
	}
	if !mayHoldBlueprint(name) {
		return false
	}
	format, _ := syntax.FormatOfName(name)
	f := legible(name, src[:min(len(src), source.Limit(format))])
	if !flowKey().MatchString(f.Text) {
		return false
	}
	read := yaml.Skim
	if format == syntax.JSON {
		read = json.Parse
	}
	doc := read(f)
	flow := doc.Root.Get("flow")
	if kind := flow.Get("kind"); kind.Is(syntax.String) {
		return slices.Contains(nodeKinds, strings.ToLower(strings.TrimSpace(kind.Text)))
	}
	// With sorted keys, reading may stop before `kind`.
	return doc.Garbled && slices.ContainsFunc(nestingKeys, func(key string) bool { return flow.Get(key) != nil })
}

// legible returns the text of a file, or if it is badly encoded its ASCII, which tells as well what it is.
func legible(name string, src []byte) *diag.File {
	if f, _, ok := source.Decode(name, src, syntax.JSON); ok {
		return f
	}
	ascii := slices.DeleteFunc(slices.Clone(src), func(b byte) bool { return b == 0 || b >= utf8.RuneSelf })
	return &diag.File{Name: name, Text: string(ascii)}
}
