// Package ast is the parsed form of a Lua chunk, with its names resolved.
package ast

import "github.com/bpc/bpc/diag"

// Form says how a site's text stands for its value.
type Form uint8

// The forms.
const (
	Computed Form = iota
	// Literal is a string, a number, a boolean or a table constructor.
	Literal
	// Argument is a literal string that is a call's argument with no parentheses.
	Argument
	// Name is a bare key, as in {name = 1} or t.name.
	Name
)

// A Site is where an expression was written. Values point to the one that made them.
type Site struct {
	Span diag.Span
	// Outer is set in text given to `load`, which is in no file: it is that call.
	Outer *Site
	Form  Form
	// Read is set once the script has taken the string written here apart, or built
	// another from it. It must then stay a string.
	Read bool
}

// At makes every node that embeds a Site an Expr.
func (s *Site) At() *Site { return s }

// Place returns the site to show to the author.
func (s *Site) Place() *Site {
	if s.Outer != nil {
		return s.Outer
	}
	return s
}

// Line returns the line that Lua's own messages give.
func (s *Site) Line() int { return s.Span.File.Position(s.Span.Start).Line }

// Derived returns a site at the same place, for a value computed from this one's.
func (s *Site) Derived() *Site { return &Site{Span: s.Place().Span} }
