// Package schema holds the JSON Schemas (draft-07) of the files that bpc reads.
// They are the one description of the keys, their values and their meaning:
// error messages and editor help are drawn from them.
package schema

import (
	"bytes"
	_ "embed" // for the schemas
	stdjson "encoding/json"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

var (
	//go:embed blueprint.json
	allReleases string
	//go:embed projection-key.json
	projectionKey []byte
)

// Blueprint returns the schema of a Blueprint as authors write it for that
// engine, file references included.
//
// JSON Schema cannot tell 3.0 from 3, so it passes a `max` of 3.0, which the engine refuses.
func Blueprint(engine blueprint.Engine) []byte {
	// Our own tree keeps the keys in the order that editors offer them in.
	root := filter(json.Parse(&diag.File{Text: allReleases}).Root, engine)
	var out bytes.Buffer
	_ = stdjson.Indent(&out, []byte(syntax.Compact(root)), "", "  ") // a tree gives valid JSON
	return append(out.Bytes(), '\n')
}

// In blueprint.json, featureKey marks an object that needs a blueprint.Feature.
// An engine without the feature gets the object's otherwiseKey instead, or nothing.
const (
	featureKey   = "x-feature"
	otherwiseKey = "x-otherwise"
)

// filter returns what n is for the engine, without the marks, or nil if it is left out.
func filter(n *syntax.Node, engine blueprint.Engine) *syntax.Node {
	if mark := n.Get(featureKey); mark != nil && !engine.Has(blueprint.Feature(mark.Text)) {
		otherwise := n.Get(otherwiseKey)
		if otherwise == nil {
			return nil
		}
		otherwise.Key = n.Key
		return filter(otherwise, engine)
	}
	kept := n.Children[:0]
	for _, child := range n.Children {
		if child.Key == featureKey || child.Key == otherwiseKey {
			continue
		}
		if filtered := filter(child, engine); filtered != nil {
			kept = append(kept, filtered)
		}
	}
	syntax.Adopt(n, kept)
	return n
}

// ProjectionKey returns the schema of the JSON form of placement.ProjectionKey.
func ProjectionKey() []byte { return bytes.Clone(projectionKey) }
