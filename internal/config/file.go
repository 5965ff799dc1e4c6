package config

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/syntax"
)

// fileNames are the names of a configuration file, in the order tried.
var fileNames = []string{"bpc.yaml", "bpc.yml"}

// IsConfig reports whether a path names a configuration file.
func IsConfig(path string) bool {
	return slices.Contains(fileNames, strings.ToLower(filepath.Base(path)))
}

// A file is one bpc.yaml.
type file struct {
	// name is its path as the user would type it, dir its folder, and abs that folder in full.
	name, dir, abs string
	exclude        globs
	// sections are the top level, then the overrides.
	sections []section
}

// A section holds the settings for the Blueprints that its globs match, or for all if it has none.
type section struct {
	files   globs
	engine  *blueprint.Engine
	include []*syntax.Node
	lints   compiler.Levels
	initCtx *syntax.Node
	// pedantic and fnIDs are nil where the section does not set them.
	pedantic *bool
	fnIDs    []string
}

// path resolves a path written in the file.
func (f *file) path(written string) string {
	if filepath.IsAbs(written) {
		return written
	}
	return filepath.Join(f.dir, filepath.FromSlash(written))
}
