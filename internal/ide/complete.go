package ide

import "github.com/bpc/bpc/diag"

// CompletionKind says what a Completion inserts.
type CompletionKind uint8

// The kinds of Completion.
const (
	CompletionKey CompletionKind = iota
	// CompletionValue is an enum's value, a verdict or a rule's name.
	CompletionValue
	// CompletionSnippet is a whole node, expression or declaration.
	CompletionSnippet
	// CompletionName is an agent, an operator, a runner, a meta, a template or a step.
	CompletionName
	CompletionPath
	CompletionFile
	CompletionFolder
	// CompletionFunction is a Lua builder or method.
	CompletionFunction
)

// A Completion is one thing to insert at the cursor.
type Completion struct {
	// Label and Detail are plain text on one line; Doc is Markdown.
	Label, Detail, Doc string
	Kind               CompletionKind
	// Filter is what an editor should match against the text from the start of Edit to the cursor.
	Filter string
	// Edit's span is on one line and holds the cursor. Its text is plain, and
	// its later lines have their whole indentation, so an editor must not add to it.
	Edit diag.Edit
	// Snippet, if not empty, is Edit's text with tab stops, in the snippet
	// notation of TextMate and LSP. Its later lines leave out the indentation of
	// the cursor's line, which editors add to a snippet.
	Snippet string
}

// TriggerCharacters are those after which an editor should ask for completions unprompted.
var TriggerCharacters = []string{`"`, "'", ".", ":", "$", "/"}

// Complete returns what may be typed at the cursor, the best first. It does not
// filter by what is typed so far: editors do.
func (v *View) Complete(_ *diag.File, _ int) []Completion { return nil }
