package ide

import (
	"strings"
	"sync"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
)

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
	// Also has the comma that the entry before lacks, if it does.
	Also []diag.Edit
	// Continues says that the cursor then stands where there is more to choose, so the list should open again.
	Continues bool
	// AskAgain says that the list depends on what is typed, so an editor must not just filter it.
	AskAgain bool
}

// TriggerCharacters are those after which an editor should ask for completions unprompted.
var TriggerCharacters = []string{`"`, "'", ".", ":", "$", "/"}

// Triggers reports whether the trigger character before the cursor should open a list. In JSON
// and YAML a colon ends a key, and the Enter that often follows must not accept a suggestion.
func (v *View) Triggers(f *diag.File, offset int) bool {
	before := f.Text[:max(0, min(offset, len(f.Text)))]
	return !strings.HasSuffix(before, ":") || v.formatOf(f) == syntax.Lua || strings.HasSuffix(before, categoryPrefix)
}

// Complete returns what may be typed at the cursor, the best first. It does not filter by what is
// typed so far: editors do. In a shared file, it offers what any of the Blueprints that read it would.
func (v *View) Complete(f *diag.File, offset int) []Completion {
	if offset < 0 || offset > len(f.Text) || 0 < offset && offset < len(f.Text) && f.Text[offset-1:offset+1] == "\r\n" {
		return nil
	}
	var all []Completion
	for _, r := range v.readersOf(f) {
		all = append(all, r.complete(f, offset)...)
	}
	return firstOfEach(all, func(c Completion) string { return c.Label + "\n" + c.Edit.NewText })
}

func (v *View) complete(f *diag.File, offset int) []Completion {
	c := &completer{View: v, root: shape.Root(v.host.Engine), inTest: isTest(f)}
	c.model = sync.OnceValue(c.mendedResult)
	c.modelView = sync.OnceValue(func() *View {
		if c.model() == v.result {
			return v
		}
		return New(c.model(), v.host)
	})
	if c.inTest {
		c.root = shape.Tests()
	}
	offers, inTag := c.inPromptTag(f, offset)
	switch format := v.formatOf(f); {
	case inTag:
	case format == syntax.Lua:
		offers = c.inLua(f, offset)
	case format == syntax.Text:
		offers = c.inFrontMatter(f, offset)
	default:
		c.site = v.locate(f, format, offset)
		if c.site != nil {
			offers = c.atHole()
		}
	}
	completions := make([]Completion, 0, len(offers))
	for _, o := range offers {
		if done, ok := c.render(o); ok && o.value.Text != marker {
			done.Edit.Span.File, done.Also = f, c.also
			completions = append(completions, done)
		}
	}
	return completions
}

// A completer serves one request.
type completer struct {
	*View
	*site
	// root is the type of the tree that the site's hole is in.
	root *shape.Type
	// model is the best result to take names and paths from.
	model     func() *compiler.Result
	modelView func() *View
	// inTest is set in a test file, and operand once the word has been narrowed to an operand of a condition or a prompt.
	inTest, operand bool
	// script is set in Lua.
	script *script
}

// mendedResult compiles again, with the word made whole, only if the word has cost the result something.
func (c *completer) mendedResult() *compiler.Result {
	r := c.result
	serves := c.inTest || FirstUnreadable(r) == nil ||
		!r.Blueprint.Unknown(symbols.ListKeys...) && (c.closed || c.quote == "") && len(c.nodesIn(r)) > 0
	if c.Format == syntax.Lua {
		serves = len(c.nodesIn(r)) > 0
	}
	if serves {
		return r
	}
	if mended := c.compileWith(c.mended); mended != nil && mended.Value.Kind != syntax.Invalid {
		return mended
	}
	return r
}

// compileWith compiles the Blueprint with other text in the word's place, and with the commas that a script lacks. It may return nil.
func (c *completer) compileWith(standIn string) *compiler.Result {
	if c.host.Recompile == nil {
		return nil
	}
	text := c.replacedBy(standIn)
	if c.Format == syntax.Lua && FirstUnreadable(c.result) != nil {
		text = withCommas(text)
	}
	return c.host.Recompile(map[string]string{c.file.Name: text})
}

// nodesIn returns the values of a result that stand for the word: in Lua the
// strings made of it, and elsewhere the members whose key leads to it.
func (c *completer) nodesIn(r *compiler.Result) (nodes []*syntax.Node) {
	syntax.Walk(r.Value, func(n *syntax.Node) bool {
		if c.Format == syntax.Lua && n.Kind == syntax.String && n.Span.Start == c.start &&
			sameFile(n.Span.File, c.file) && syntax.FormatOf(n) == syntax.Lua ||
			c.Format != syntax.Lua && n.KeySpan.Start == c.anchor && sameFile(n.KeySpan.File, c.file) {
			nodes = append(nodes, n)
		}
		return true
	})
	return nodes
}

func (c *completer) typeAt(n *syntax.Node) *shape.Type { return typeBelow(c.root, n) }

// atHole returns what the format allows at the site.
func (c *completer) atHole() []offer {
	if !c.isKey {
		return c.values(c.hole)
	}
	holder := c.hole.Parent()
	if len(holder.Children) > 1 || c.hasValue {
		return c.keys(holder)
	}
	// The word may be the first key of an object, or in YAML a value in that object's place.
	t, unbracketed := c.typeAt(holder), c.Format == syntax.YAML && holder.Span.Start == c.hole.KeySpan.Start
	switch {
	case !unbracketed:
		offers := c.snippets(holder)
		for i := range offers {
			offers[i].members = true
		}
		return append(offers, c.keys(holder)...)
	case !c.Block:
		return c.values(holder)
	case usualKind(t) == syntax.Array:
		holder.Kind, c.hole.Key = syntax.Array, ""
		offers := c.values(c.hole)
		for i := range offers {
			offers[i].asItem = true
		}
		return offers
	}
	if usualKind(t) == syntax.String {
		return c.values(holder)
	}
	return append(c.values(holder), c.keys(holder)...)
}
