// Package schema holds the JSON Schemas (draft-07) of the files that bpc reads.
// They are the one description of the keys, their values and their meaning:
// error messages and editor help are drawn from them.
package schema

import (
	"bytes"
	_ "embed" // for the schemas
)

var (
	//go:embed blueprint.json
	blueprint []byte
	//go:embed older.patch.json
	olderPatch []byte
	//go:embed projection-key.json
	projectionKey []byte
)

// Blueprint returns the schema of a Blueprint as authors write it, file
// references included: for engines from 0.29 if newer is set, else for the earlier ones.
//
// JSON Schema cannot tell 3.0 from 3, so it passes a `max` of 3.0, which the engine refuses.
func Blueprint(newer bool) []byte {
	if newer {
		return bytes.Clone(blueprint)
	}
	return patched(blueprint, olderPatch)
}

// ProjectionKey returns the schema of the JSON form of placement.ProjectionKey.
func ProjectionKey() []byte { return bytes.Clone(projectionKey) }
