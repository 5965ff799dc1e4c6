package schema

import _ "embed" // for the schemas

var (
	//go:embed run.json
	run string
	//go:embed test.json
	test string
)

// Run returns the JSON Schema of a run, which `bpc simulate --run` plays.
func Run() []byte { return []byte(run) }

// Test returns the JSON Schema of a test file.
func Test() []byte { return []byte(test) }
