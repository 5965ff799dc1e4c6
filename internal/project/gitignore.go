package project

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/vfs"
)

// An ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	dir                  string
	pattern              config.Glob
	negated, foldersOnly bool
}

// ignoreRules stand in for git where it is missing, or there is no repository. They cannot tell which files are tracked.
type ignoreRules struct {
	files vfs.FS
	// list is in git's order: the last that matches decides.
	list []ignoreRule
}

// readIgnoresAbove returns the rules that reach dir from the rest of its work tree, if it has one.
func readIgnoresAbove(files vfs.FS, tree, dir string) ignores {
	rules := ignoreRules{files: files}
	switch tree {
	case "":
		return rules
	case dir:
		home, _ := os.UserHomeDir() // without a home there is no such file
		personal := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
		return rules.with(dir, personal).with(dir, filepath.Join(dir, ".git", "info", "exclude"))
	}
	parent := filepath.Dir(dir)
	return readIgnoresAbove(files, tree, parent).entering(parent)
}

func (rules ignoreRules) entering(dir string) ignores {
	path := filepath.Join(dir, ".gitignore")
	if resolved, _ := rules.files.RealPath(path); resolved != path { // git follows no link here either
		return rules
	}
	return rules.with(dir, path)
}

// braces are plain characters to git.
var braces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func (rules ignoreRules) with(dir, path string) ignoreRules {
	data, err := rules.files.ReadFile(path, source.MaxSize)
	if err != nil {
		return rules
	}
	rules.list = slices.Clip(rules.list)
	// Git reads bytes, so a comment in any encoding is harmless, and UTF-16 ignores nothing.
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n ")
		if line == "" || line[0] == '#' || strings.HasPrefix(line, "./") { // git has no path that starts with ./
			continue
		}
		if strings.HasSuffix(line, `\`) {
			line += " "
		}
		rule := ignoreRule{dir: dir}
		line, rule.negated = strings.CutPrefix(line, "!")
		line, rule.foldersOnly = strings.CutSuffix(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // to git, `a/**` is what a holds, and not a itself
		}
		rule.pattern = config.NewGlob(braces.Replace(line))
		rules.list = append(rules.list, rule)
	}
	return rules
}

func (rules ignoreRules) cover(abs string, isDir bool) bool {
	for _, rule := range slices.Backward(rules.list) {
		rel := filepath.ToSlash(strings.TrimPrefix(abs[len(rule.dir):], string(filepath.Separator)))
		if (isDir || !rule.foldersOnly) && rule.pattern.Matches(rel) {
			return !rule.negated
		}
	}
	return false
}
