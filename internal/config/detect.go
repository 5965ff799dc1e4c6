package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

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

var nodeKinds = []string{"step", "seq", "branch", "fanout", "loop", "try", "assign", "let"}

// flowKey spares most other files a parse.
var flowKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`flow["']?\s*:`) })

// IsBlueprint reports whether a file is named as a Blueprint, or is JSON or YAML
// with a top-level `flow` that is a node, even if it is broken further on.
func IsBlueprint(name string, src []byte) bool {
	if NamedAsBlueprint(name) || !mayHoldBlueprint(name) {
		return NamedAsBlueprint(name)
	}
	format, _ := syntax.FormatOfName(name)
	// Of a file that is too long or badly encoded, the beginning tells.
	f, _, _ := source.Decode(name, src[:min(len(src), source.Limit(format))], format)
	if !flowKey().MatchString(f.Text) {
		return false
	}
	read := yaml.Parse
	if format == syntax.JSON {
		read = json.Parse
	}
	kind := read(f).Root.Get("flow").Get("kind")
	return kind.Is(syntax.String) && slices.Contains(nodeKinds, kind.Text)
}
