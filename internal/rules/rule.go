// Package rules turns facts about a Blueprint into findings in an author's words.
//
// A rule is a value. Adding one takes its file and a line in the list in all.go;
// its page in `bpc explain`, the reference and the test of its examples follow
// from that. Rules say what is so, and the driver chooses each level.
package rules

import "github.com/bpc/bpc/internal/syntax"

// Category groups rules for `category:<c>` keys.
type Category string

// The categories, which are the engine's.
const (
	Correctness Category = "correctness"
	Suspicious  Category = "suspicious"
	Style       Category = "style"
	Contract    Category = "contract"
	Migration   Category = "migration"
)

// Standing is what a finding means for the engine, from which its level follows.
type Standing uint8

// The standings.
const (
	// Advice is a warning, unless a layer of levels says otherwise.
	Advice Standing = iota
	// Refused is what the engine refuses: an error that nothing lowers.
	Refused
	// ServerRefused is an error that only the caller's layers can lower.
	ServerRefused
	// OptIn is off until a layer names the rule.
	OptIn
	// OptInInfo is OptIn, and shows as info where that would be a warning.
	OptInInfo
	// Pedantic marks what is usually a slip but can be meant. It is OptIn, and a pedantic run also switches it on.
	Pedantic
)

// A Rule is one kind of mistake.
type Rule struct {
	Name     string
	Category Category
	Standing Standing
	// Hides says what cannot be checked while a finding of this rule stands.
	Hides Hiding
	// Needs reports whether the facts let the rule run, for one that needs an option or a newer engine.
	Needs func(*Facts) bool
	// Summary is one line that says what the rule finds.
	Summary string
	// Why is a short paragraph of Markdown: what goes wrong, and what to do.
	Why string
	// Examples returns one that raises the rule and no other, and that one mended, which raises nothing.
	// It is a function so that a run which shows none builds none.
	Examples func() (bad, good Example)
	// Check is nil for a rule that a reader or the driver raises.
	Check func(*Pass)
}

// An Example is a whole Blueprint, with what it takes to show a rule.
type Example struct {
	Text string
	// Format is YAML if left out.
	Format syntax.Format
	// Files are the other files beside it, by name.
	Files map[string]string
	// Launch is the JSON given with --init-ctx, if any.
	Launch string
	// WorkDir is what is given with --work-dir, if anything.
	WorkDir string
	// Engine is the version given with --engine, if any.
	Engine string
	// OtherID is the id of another Blueprint that is checked with it, if any.
	OtherID string
}
