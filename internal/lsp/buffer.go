package lsp

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/fix"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/testfile"
	"github.com/bpc/bpc/internal/vfs"
)

// A buffer is one version of an open document. It never changes.
type buffer struct {
	// uri is in the editor's spelling.
	uri string
	// key is the same for every spelling, and real for every link to the file.
	key, real string
	// name is what the compiler is told: it gives the format and the folder.
	name    string
	isFile  bool
	version int32
	text    string
	// savedBOM is the byte-order mark of the file on the disk.
	savedBOM string
	role     role

	// current ends when the document is edited or closed.
	current context.Context
	outdate context.CancelFunc
}

// A role is what a document is to bpc.
type role int

const (
	// otherFile matters only if a Blueprint reads it.
	otherFile role = iota
	blueprintFile
	testFile
	configFile
)

// extensions gives a format to a document whose name does not.
var extensions = map[string]string{"json": ".json", "jsonc": ".json", "yaml": ".yaml", "lua": ".lua"}

// newBuffer opens a document. One that is no file is taken to lie in folder.
func newBuffer(item protocol.TextDocumentItem, folder string) *buffer {
	b := &buffer{uri: item.URI, key: keyOf(item.URI), version: item.Version, text: item.Text}
	b.name, b.isFile = pathOf(item.URI)
	if b.isFile {
		b.real, b.savedBOM = vfs.Resolve(vfs.Disk{}, b.name), bomOf(b.name)
	} else {
		location, _, _ := strings.Cut(item.URI, "?")
		b.name, b.real = filepath.Join(folder, location[strings.LastIndexAny(location, ":/")+1:]), b.key
	}
	if _, known := syntax.FormatOfName(b.name); !known {
		b.name += extensions[item.LanguageID]
	}
	b.role = b.findRole()
	b.current, b.outdate = context.WithCancel(context.Background())
	return b
}

// edited returns the next version of the buffer.
func (b *buffer) edited(version int32, changes []any) *buffer {
	next := *b
	next.version, next.text = version, applyChanges(b.text, changes)
	next.role = next.findRole()
	next.current, next.outdate = context.WithCancel(context.Background())
	return &next
}

func (b *buffer) findRole() role {
	switch {
	case config.IsConfig(b.name):
		return configFile
	case testfile.IsName(b.name):
		return testFile
	// While its flow is being retyped a Blueprint does not look like one.
	case b.role == blueprintFile && (strings.Contains(b.text, "flow") || strings.Contains(b.text, "agents")),
		project.IsBlueprint(b.name, []byte(b.text)), b.isUntitledScript():
		return blueprintFile
	}
	return otherFile
}

func (b *buffer) isUntitled() bool { return strings.HasPrefix(b.uri, "untitled:") }

// isUntitledScript reports whether b is Lua that uses the builders and, having no name, can be nobody's module.
func (b *buffer) isUntitledScript() bool {
	return syntax.NamedAsLua(b.name) && b.isUntitled() &&
		(strings.Contains(b.text, builders.FlowModule) || strings.Contains(b.text, builders.BlueprintModule))
}

func (b *buffer) hasFrontMatter() bool {
	return project.IsMarkdown(b.name) && strings.HasPrefix(b.visibleText(), "---")
}

// mayBeOurs reports whether b is a file of bpc's, or looks like an agent file or a Lua module.
func (b *buffer) mayBeOurs() bool {
	return b.role != otherFile || b.isFile && (syntax.NamedAsLua(b.name) || b.hasFrontMatter())
}

const bom = "\uFEFF"

// bomOf returns the byte-order mark of a file on the disk, or "".
func bomOf(path string) string {
	head, _ := vfs.Disk{}.ReadFile(path, len(bom)) // a new file has none
	saved, _, _ := source.Decode(path, head, syntax.Text)
	return saved.BOM
}

// showsBOM reports whether the editor takes a byte-order mark for part of the text.
func (b *buffer) showsBOM() bool { return strings.HasPrefix(b.text, bom) }

// visibleText is the text as the compiler decodes it.
func (b *buffer) visibleText() string { return strings.TrimPrefix(b.text, bom) }

// content returns the bytes that saving would write. Editors hide a byte-order
// mark but write it back, and the engine refuses it.
func (b *buffer) content() []byte {
	if b.savedBOM == "" || b.showsBOM() {
		return []byte(b.text)
	}
	return source.Encode(b.text, b.savedBOM)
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
