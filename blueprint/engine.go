package blueprint

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// An Engine is a release of mlua-swarm. The zero value is the newest.
type Engine struct {
	version [3]uint64 // major, minor, patch
	pinned  bool
}

func release(major, minor, patch uint64) Engine {
	return Engine{version: [3]uint64{major, minor, patch}, pinned: true}
}

// ParseEngine reads a version such as "0.26" or "v0.32.1". "0.28" means 0.28.0.
func ParseEngine(version string) (Engine, error) {
	parts := strings.Split(strings.TrimPrefix(version, "v"), ".")
	var numbers []uint64
	for _, part := range parts {
		if n, err := strconv.ParseUint(part, 10, 32); err == nil {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) != len(parts) || len(parts) < 2 || len(parts) > 3 {
		return Engine{}, fmt.Errorf("%q is not an engine version such as 0.26 or 0.32.1", version)
	}
	numbers = append(numbers, 0)
	return release(numbers[0], numbers[1], numbers[2]), nil
}

// Has reports whether e is the release that added f, or a later one.
func (e Engine) Has(f Feature) bool {
	since := f.Since()
	return !e.pinned || slices.Compare(e.version[:], since.version[:]) >= 0
}

// String returns the version, without a patch number of 0. For the zero value it returns "latest".
func (e Engine) String() string {
	if !e.pinned {
		return "latest"
	}
	return strings.TrimSuffix(fmt.Sprintf("%d.%d.%d", e.version[0], e.version[1], e.version[2]), ".0")
}

// A Feature is something that a release of the engine added. Its value is the
// name that marks its parts in schema/blueprint.json.
type Feature string

// The features, which the table below describes.
const (
	FeatureRunTools       Feature = "run-tools"
	FeatureAgentBlock     Feature = "agent-block"
	FeatureNamedBlock     Feature = "named-block"
	FeatureLet            Feature = "let"
	FeatureCtxRoot        Feature = "ctx-root"
	FeatureTimeout        Feature = "timeout"
	FeatureMaxConcurrency Feature = "max-concurrency"
)

type featureRow struct {
	feature     Feature
	since       Engine
	description string
}

// features is the one record of which release added what, oldest first. The
// decoder, the schema, Lua's builders, the messages and the manual follow it.
var features = [...]featureRow{
	{FeatureRunTools, release(0, 28, 1), "the MCP tools `mse_run_ctx` and `mse_http`"},
	{FeatureAgentBlock, release(0, 29, 0), "the `ws_operator` variant `agent-block`, which runs the block that has the agent's name"},
	{FeatureNamedBlock, release(0, 30, 0), "`meta.ctx.block`, which names another block for `agent-block` to run"},
	{FeatureLet, release(0, 30, 0), "the node `let`, and a plain string as the `at` of `assign`"},
	{FeatureCtxRoot, release(0, 30, 0), "`ctx` in place of `$` at the start of a path"},
	{FeatureTimeout, release(0, 31, 0), "`timeout_ms` in a command template"},
	{FeatureMaxConcurrency, release(0, 32, 0), "`max_concurrency` in an agent"},
}

// Features returns every feature, oldest first.
func Features() []Feature {
	all := make([]Feature, len(features))
	for i, row := range features {
		all[i] = row.feature
	}
	return all
}

// Since returns the release that added f, which must be one of Features.
func (f Feature) Since() Engine { return f.row().since }

// Description says what f is, as a noun phrase in Markdown.
func (f Feature) Description() string { return f.row().description }

func (f Feature) row() *featureRow {
	for i := range features {
		if features[i].feature == f {
			return &features[i]
		}
	}
	panic("blueprint: no feature is named " + string(f))
}
