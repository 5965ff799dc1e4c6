package project

import (
	stdjson "encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
	"github.com/bpc/bpc/internal/syntax/yaml"
	"github.com/bpc/bpc/internal/testfile"
)

// NamedAsBlueprint reports whether a file is a Blueprint whatever it holds: *.bp.{json,yaml,yml,lua}, in any letter case.
func NamedAsBlueprint(name string) bool {
	_, known := syntax.FormatOfName(name)
	return known && hasExt(trimExt(name), ".bp")
}

// IsMarkdown reports whether a name is one that an agent file would have.
func IsMarkdown(name string) bool { return hasExt(name, ".md") }

// Stem returns a Blueprint's path without its extensions: flows/a for flows/a.bp.lua and for flows/a.json.
func Stem(path string) string {
	if NamedAsBlueprint(path) {
		path = trimExt(path)
	}
	return trimExt(path)
}

func hasExt(name, ext string) bool { return strings.EqualFold(filepath.Ext(name), ext) }

func trimExt(name string) string { return strings.TrimSuffix(name, filepath.Ext(name)) }

// isData reports whether a name is that of JSON or YAML, whose content could make it a Blueprint.
func isData(name string) bool {
	format, _ := syntax.FormatOfName(name)
	return format == syntax.JSON || format == syntax.YAML
}

var (
	nodeKinds   = []string{"step", "seq", "branch", "fanout", "loop", "try", "assign", "let"}
	nestingKeys = []string{"children", "body", "then", "else", "catch"}
	nodeKeys    = append([]string{"ref", "in", "out", "cond", "items", "bind", "join", "counter", "max", "err_at", "at", "value"},
		nestingKeys...)
)

// IsBlueprint reports whether a file is named as a Blueprint, or is JSON or YAML that looks like
// one, even if it is broken further on: its `flow` is a node, or it has an `id` and is one slip away.
func IsBlueprint(name string, src []byte) bool {
	if NamedAsBlueprint(name) {
		return true
	}
	if !isData(name) || testfile.IsName(name) {
		return false
	}
	format, _ := syntax.FormatOfName(name)
	text := source.Lenient(src[:min(len(src), source.Limit(format))])
	if !hasKey(text, "flow") && (!hasKey(text, "agents") || !hasKey(text, "id")) { // this spares most other files a parse
		return false
	}
	if format == syntax.JSON && len(text) > smallFile && lacksTopLevelKeys(text) {
		return false
	}
	doc := skim(name, text)
	root, flow := doc.Root, doc.Root.Get("flow")
	switch {
	case isNodeKind(flow.Get("kind")):
		return true
	case doc.Garbled && flow.Get("kind") == nil && hasAny(flow, nestingKeys): // with sorted keys, reading may stop before `kind`
		return true
	case root.Get("id") == nil:
		return false
	case flow != nil:
		return nearNode(flow)
	}
	return root.Get("agents") != nil && slices.ContainsFunc(root.Children, func(member *syntax.Node) bool {
		_, slip := near.Suggest(member.Key, []string{"flow"})
		return slip && nearNode(member) || isNodeKind(member.Get("kind"))
	})
}

// hasKey reports whether a word stands before a colon somewhere in a text.
func hasKey(text, word string) bool {
	for {
		before, rest, found := strings.Cut(text, word)
		startsWord := before == "" || strings.ContainsRune("\"' \t\r\n{,", rune(before[len(before)-1]))
		if !found || startsWord && strings.HasPrefix(strings.TrimLeft(rest, "\"' \t\r\n"), ":") {
			return found
		}
		text = rest
	}
}

// lacksTopLevelKeys reports whether a text is a JSON object with neither `flow` nor `agents`. It builds no tree.
func lacksTopLevelKeys(text string) bool {
	var top struct{ Flow, Agents stdjson.RawMessage }
	return stdjson.Unmarshal([]byte(text), &top) == nil && top.Flow == nil && top.Agents == nil
}

func skim(name, text string) *syntax.Document {
	f := &diag.File{Name: name, Text: text}
	if format, _ := syntax.FormatOfName(name); format == syntax.JSON {
		return json.Parse(f)
	}
	return yaml.Skim(f)
}

func isNodeKind(n *syntax.Node) bool {
	return n.Is(syntax.String) && slices.Contains(nodeKinds, strings.ToLower(strings.TrimSpace(n.Text)))
}

func hasAny(n *syntax.Node, keys []string) bool {
	return slices.ContainsFunc(keys, func(key string) bool { return n.Get(key) != nil })
}

// nearNode reports whether n is a node, a list of nodes, or a node with one slip in its `kind`.
func nearNode(n *syntax.Node) bool {
	kind := n.Get("kind")
	switch {
	case n.Is(syntax.Array):
		return slices.ContainsFunc(n.Children, func(item *syntax.Node) bool {
			return isNodeKind(item.Get("kind")) && hasAny(item, nodeKeys)
		})
	case isNodeKind(kind):
		return true
	case !hasAny(n, nodeKeys):
		return false
	}
	others := 0
	for _, member := range n.Children {
		_, nearKey := near.Suggest(member.Key, []string{"kind"})
		_, nearKind := near.Suggest(member.Text, nodeKinds)
		switch {
		case member == kind && nearKind, (nearKey || member.Key == "type") && isNodeKind(member):
			return true
		case !slices.Contains(nodeKeys, member.Key):
			others++
		case member.Get("op").Is(syntax.String) && hasAny(member, []string{"at", "lhs"}),
			slices.Contains(nestingKeys, member.Key) && nearNode(member):
			return true
		}
	}
	// All but `kind` is there.
	return others == 0 &&
		(n.Get("children").Is(syntax.Array) && len(n.Get("children").Children) == 0 || n.Get("ref") != nil && n.Get("in") != nil)
}

const (
	// Of a file larger than smallFile, the first headSize bytes say whether the rest is worth reading.
	smallFile = 64 << 10
	headSize  = 4 << 10
)

var errTooLargeToTell = errors.New("it is too large to tell whether it is a Blueprint; if it is none, list it under `exclude` in bpc.yaml")

// holdsBlueprint is IsBlueprint for a file that a search found.
func (p *Project) holdsBlueprint(path string) (bool, error) {
	if NamedAsBlueprint(path) {
		return true, nil
	}
	files := p.Files(path)
	src, err := files.ReadFile(path, headSize)
	if err != nil || len(src) <= headSize {
		return err == nil && IsBlueprint(path, src), err
	}
	if info, err := files.Stat(path); err == nil && info.Size() > smallFile && !opensLikeBlueprint(path, src[:headSize]) {
		return false, nil
	}
	format, _ := syntax.FormatOfName(path)
	if src, err = files.ReadFile(path, source.Limit(format)); err != nil {
		return false, err
	}
	holds := IsBlueprint(path, src)
	if !holds && len(src) > source.Limit(format) {
		return false, errTooLargeToTell
	}
	return holds, nil
}

// opensLikeBlueprint reports whether the top-level keys at the start of a file could be a Blueprint's.
func opensLikeBlueprint(name string, head []byte) bool {
	text := source.Lenient(head)
	root := skim(name, text).Root
	switch {
	case root.Kind == syntax.Array:
		return false
	case hasKey(text, "kind") && slices.ContainsFunc([]string{"op", "fn_id", "operator_ref"},
		func(key string) bool { return hasKey(text, key) }):
		return true // as where a key of the author's own holds YAML anchors
	}
	foreign := 0
	for _, member := range root.Children {
		if member.Key != "$schema" && shape.Newest("Blueprint").Field(member.Key) == nil {
			foreign++
		}
	}
	return foreign == 0 || root.Get("flow") != nil || root.Get("id") != nil && foreign <= 2
}
