package config

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpc/bpc/internal/source"
)

// An ignoreRule is one line of a .gitignore.
type ignoreRule struct {
	dir                  string
	pattern              glob
	negated, foldersOnly bool
}

// ignoreRules are in git's order: the last that matches decides.
type ignoreRules []ignoreRule

// ignoredAbove returns the rules that reach dir from the rest of its repository.
func ignoredAbove(files source.FS, dir string) ignoreRules {
	root := RepositoryOf(files, dir)
	if root == "" || root == dir {
		return nil
	}
	parent := filepath.Dir(dir)
	return ignoredAbove(files, parent).entering(files, parent)
}

// entering returns the rules that hold inside dir. A repository starts afresh.
func (rules ignoreRules) entering(files source.FS, dir string) ignoreRules {
	if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
		home, _ := os.UserHomeDir() // without a home there is no such file
		personal := filepath.Join(cmp.Or(os.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git", "ignore")
		rules = ignoreRules(nil).with(files, dir, personal).with(files, dir, filepath.Join(dir, ".git", "info", "exclude"))
	}
	return rules.with(files, dir, filepath.Join(dir, ".gitignore"))
}

// braces are plain characters to git.
var braces = strings.NewReplacer(`\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`)

func (rules ignoreRules) with(files source.FS, dir, path string) ignoreRules {
	data, err := files.ReadFile(path, source.MaxSize)
	if err != nil {
		return rules
	}
	rules = slices.Clip(rules)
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
		rule.pattern = newGlob(braces.Replace(line))
		rules = append(rules, rule)
	}
	return rules
}

func (rules ignoreRules) cover(abs string, isDir bool) bool {
	for _, rule := range slices.Backward(rules) {
		rel := filepath.ToSlash(strings.TrimPrefix(abs[len(rule.dir):], string(filepath.Separator)))
		if (isDir || !rule.foldersOnly) && rule.pattern.matches(rel) {
			return !rule.negated
		}
	}
	return false
}
