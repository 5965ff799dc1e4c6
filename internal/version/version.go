// Package version says which build of bpc this is.
package version

import (
	"runtime/debug"
	"strings"
)

// Home is where the project lives.
const Home = "https://github.com/bpc/bpc"

// version is set by the linker in release archives.
var version string

// String returns the release, or else the version that the Go tool stamped on the build.
func String() string {
	if version != "" {
		return strings.TrimPrefix(version, "v")
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.0.0-devel"
}
