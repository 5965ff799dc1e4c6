package lsp

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// A reply has the fields of every kind of answer, or of one item in it.
type reply struct {
	Range, SelectionRange protocol.Range
	Position              protocol.Position
	URI, Target           string
	Location              *protocol.Location
	Kind                  any
	Name, ContainerName   string
	Label, Title          string
	Placeholder           string
	Children, Items       []reply
	Contents              protocol.MarkupContent
	Documentation         any
	TextEdit              protocol.TextEdit
	InsertTextFormat      int
	IsPreferred           bool
	Diagnostics           []shown
	Edit                  json.RawMessage
	Command               string
	Arguments             []json.RawMessage
}

// ask makes a request of a scenario, and prints the answer.
func (s *scenario) ask(feature, uri string, params object, argument string) error {
	switch feature {
	case "rename":
		params["newName"] = argument
	case "uses":
		feature, params["context"] = "references", object{"includeDeclaration": false}
	case "fixAll":
		feature, params["context"] = "codeAction", object{"only": []string{"source.fixAll"}}
	case "inlayHint": // from the place to the end
		params["range"] = protocol.Range{Start: params["position"].(protocol.Position), End: protocol.Position{Line: 1e6}}
	}
	var raw json.RawMessage
	if err := s.call("textDocument/"+feature, params, &raw); err != nil {
		return err
	}
	var one reply
	var many []reply
	switch raw[0] {
	case 'n':
		s.printf("null")
		return nil
	case '[':
		s.must(json.Unmarshal(raw, &many))
	default:
		s.must(json.Unmarshal(raw, &one))
	}
	switch feature {
	case "hover":
		s.printf("%s %s, mentions %q: %v", s.mark(uri, one.Range), one.Contents.Kind, argument, strings.Contains(one.Contents.Value, argument))
	case "prepareRename":
		s.printf("%s as %q", s.mark(uri, one.Range), one.Placeholder)
	case "rename":
		s.apply(raw)
	case "completion":
		s.completions(uri, one.Items, argument)
	case "documentSymbol":
		s.symbols(uri, many, "")
	case "codeAction":
		return s.actions(many, argument)
	default:
		for _, r := range many {
			if feature == "inlayHint" {
				r.Range = protocol.Range{Start: r.Position, End: r.Position}
			}
			s.printf("%s", strings.TrimSpace(s.mark(cmp.Or(r.URI, uri), r.Range)+" "+r.Target+r.Label+map[any]string{2.0: "read", 3.0: "write"}[r.Kind]))
		}
	}
	return nil
}

func (s *scenario) completions(uri string, items []reply, label string) {
	for _, item := range items {
		if item.Label == label {
			documentation := "no"
			switch item.Documentation.(type) {
			case string:
				documentation = "plain"
			case object:
				documentation = "markdown"
			}
			s.printf("%s to %q, kind %v, format %d, %s documentation", s.mark(uri, item.TextEdit.Range), item.TextEdit.NewText, item.Kind, item.InsertTextFormat, documentation)
		}
	}
}

func (s *scenario) symbols(uri string, symbols []reply, indent string) {
	for _, symbol := range symbols {
		if symbol.Location != nil {
			s.printf("%s in %q, line %d", symbol.Name, symbol.ContainerName, symbol.Location.Range.Start.Line+1)
			continue
		}
		s.printf("%s%s %s", indent, symbol.Name, s.mark(uri, symbol.SelectionRange))
		s.symbols(uri, symbol.Children, indent+"  ")
	}
}

// actions takes the first action whose title holds a text. For "?" it lists them.
func (s *scenario) actions(actions []reply, title string) error {
	if title == "?" {
		for _, a := range actions {
			s.printf("%s", a.Title)
		}
		return nil
	}
	i := slices.IndexFunc(actions, func(a reply) bool { return strings.Contains(a.Title, title) })
	if i < 0 {
		s.Fatalf("no action %q in %+v", title, actions)
	}
	a := actions[i]
	if a.Command == "" {
		s.printf("%v, preferred %v, for %d diagnostic", a.Kind, a.IsPreferred, len(a.Diagnostics))
		s.apply(a.Edit)
		return nil
	}
	s.printf("command %s", a.Command)
	if err := s.call("workspace/executeCommand", object{"command": a.Command, "arguments": a.Arguments}, nil); err != nil {
		return err
	}
	s.apply(s.applied[len(s.applied)-1])
	return nil
}

// apply makes a workspace edit, in buffers that it opens if need be.
func (s *scenario) apply(raw json.RawMessage) {
	var edit struct {
		Changes         map[string][]protocol.TextEdit
		DocumentChanges []struct {
			TextDocument struct {
				URI     string
				Version json.RawMessage
			}
			Edits     []protocol.TextEdit
			Kind, URI string
		}
	}
	edit.Changes = map[string][]protocol.TextEdit{}
	s.must(json.Unmarshal(raw, &edit))
	for _, change := range edit.DocumentChanges {
		if change.Kind != "" {
			s.printf("%s %s", change.Kind, change.URI)
			continue
		}
		s.printf("%s at version %s", change.TextDocument.URI, change.TextDocument.Version)
		edit.Changes[change.TextDocument.URI] = change.Edits
	}
	for _, uri := range slices.Sorted(maps.Keys(edit.Changes)) {
		text, edits := s.text(uri), edit.Changes[uri]
		if _, open := s.texts[uri]; !open {
			s.open(uri, "", text)
		}
		slices.SortStableFunc(edits, func(a, b protocol.TextEdit) int { return offsetIn(text, a.Range.Start) - offsetIn(text, b.Range.Start) })
		for _, e := range edits {
			s.printf("%s to %q", s.mark(uri, e.Range), e.NewText)
		}
		for _, e := range slices.Backward(edits) {
			s.edit(uri, offsetIn(text, e.Range.Start), offsetIn(text, e.Range.End), e.NewText)
		}
	}
}
