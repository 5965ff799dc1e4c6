package schema

import (
	"bytes"
	stdjson "encoding/json"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

// patched applies the `remove` and `replace` operations of an RFC 6902 patch.
// It works on our own tree, which keeps the keys in the order that editors offer them in.
func patched(document, patch []byte) []byte {
	root := json.Parse(&diag.File{Text: string(document)}).Root
	for _, op := range json.Parse(&diag.File{Text: string(patch)}).Root.Children {
		target := syntax.Find(root, op.Get("path").Text)
		if op.Get("op").Text == "replace" {
			syntax.Replace(target, op.Get("value"))
			continue
		}
		parent := target.Parent()
		syntax.Adopt(parent, slices.DeleteFunc(parent.Children, func(n *syntax.Node) bool { return n == target }))
	}
	var out bytes.Buffer
	_ = stdjson.Indent(&out, []byte(syntax.Compact(root)), "", "  ") // a tree gives valid JSON
	return append(out.Bytes(), '\n')
}
