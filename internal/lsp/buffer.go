package lsp

import (
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
)

// A buffer is one version of an open document. It never changes.
type buffer struct {
	// uri is in the editor's spelling.
	uri string
	// key is the same for every spelling, and real for every link to the file.
	key, real string
	// name is what the compiler is told: it gives the format and the folder.
	name    string
	version int32
	text    string
	role    role
}

// A role is what a document is to bpc.
type role int

const (
	// bystander is any other file. It matters only if a Blueprint reads it.
	bystander role = iota
	blueprintFile
	configFile
)

// extensions gives a format to a document whose name does not.
var extensions = map[string]string{"json": ".json", "jsonc": ".json", "yaml": ".yaml", "lua": ".lua"}

// newBuffer opens a document. One that is no file is taken to lie in root.
func newBuffer(item protocol.TextDocumentItem, root string) *buffer {
	b := &buffer{uri: item.URI, key: keyOf(item.URI), version: item.Version, text: item.Text}
	if path, ok := pathOf(item.URI); ok {
		b.name, b.real = path, realPath(path)
	} else {
		location, _, _ := strings.Cut(item.URI, "?")
		b.name, b.real = filepath.Join(root, location[strings.LastIndexAny(location, ":/")+1:]), b.key
	}
	if _, known := syntax.FormatOfName(b.name); !known {
		b.name += extensions[item.LanguageID]
	}
	b.role = b.findRole()
	return b
}

func (b *buffer) findRole() role {
	switch {
	case config.IsConfig(b.name):
		return configFile
	// While its flow is being retyped a Blueprint does not look like one.
	case b.role == blueprintFile && (strings.Contains(b.text, "flow") || strings.Contains(b.text, "agents")),
		project.IsBlueprint(b.name, []byte(b.text)), b.isUntitledScript():
		return blueprintFile
	}
	return bystander
}

// isUntitledScript reports whether b is Lua that uses the builders and, having no name, can be nobody's module.
func (b *buffer) isUntitledScript() bool {
	format, _ := syntax.FormatOfName(b.name)
	return format == syntax.Lua && strings.HasPrefix(b.uri, "untitled:") &&
		(strings.Contains(b.text, builders.FlowModule) || strings.Contains(b.text, builders.BlueprintModule))
}

const bom = "\uFEFF"

// showsBOM reports whether the editor takes a byte-order mark for part of the text.
func (b *buffer) showsBOM() bool { return strings.HasPrefix(b.text, bom) }

// edited returns the next version of the buffer.
func (b *buffer) edited(version int32, changes []any) *buffer {
	next := *b
	next.version, next.text = version, applyChanges(b.text, changes)
	next.role = next.findRole()
	return &next
}

// applyChanges makes each change to the text that the one before left. Editors
// send a formatter's thousands of changes last place first; such a run leaves
// the earlier positions as they were, so the text is indexed and copied once.
func applyChanges(text string, changes []any) string {
	f := &diag.File{Text: text}
	var run []diag.Edit
	for _, change := range changes {
		switch change := change.(type) {
		case protocol.TextDocumentContentChangeEventWhole:
			f, run = &diag.File{Text: change.Text}, nil
		case protocol.TextDocumentContentChangeEvent:
			span := spanOf(f, *change.Range)
			if len(run) > 0 && span.End >= run[len(run)-1].Span.Start {
				f, run = &diag.File{Text: applyRun(f.Text, run)}, nil
				span = spanOf(f, *change.Range)
			}
			run = append(run, diag.Edit{Span: span, NewText: change.Text})
		}
	}
	return applyRun(f.Text, run)
}

func applyRun(text string, run []diag.Edit) string {
	slices.Reverse(run)
	return fix.Apply(text, run)
}
