package schema

import _ "embed"

//go:embed config.json
var config string

// Config returns the JSON Schema of bpc.yaml.
func Config() []byte { return []byte(config) }
