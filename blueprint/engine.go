package blueprint

import (
	"fmt"
	"strconv"
	"strings"
)

// An Engine is a release line of mlua-swarm. The zero value is the newest.
type Engine struct {
	major, minor uint64
	pinned       bool
}

// ParseEngine reads a version such as "0.26" or "v0.32.1".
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
	return Engine{numbers[0], numbers[1], true}, nil
}

// atLeast reports whether e is release major.minor or a later one.
func (e Engine) atLeast(major, minor uint64) bool {
	return !e.pinned || e.major > major || e.major == major && e.minor >= minor
}

// HasLet reports whether e reads the dialect of 0.29: the node `let`, the path
// root `ctx`, `max_concurrency` and `timeout_ms`.
func (e Engine) HasLet() bool { return e.atLeast(0, 29) }

// String returns "major.minor", or "latest" for the zero value.
func (e Engine) String() string {
	if !e.pinned {
		return "latest"
	}
	return fmt.Sprintf("%d.%d", e.major, e.minor)
}
