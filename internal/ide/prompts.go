package ide

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/prompt"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// inPrompts searches the variables of each step's prompt, which are the keys of its input.
func (s *search) inPrompts() {
	uses := map[*blueprint.Agent][]prompt.Use{}
	for _, d := range s.symbols().Dispatches {
		text := promptOf(d.Agent)
		if text == nil || !s.mayHold(text.Text, text.Span) ||
			d.Agent.Kind != blueprint.AgentOperator && d.Agent.Kind != blueprint.AgentSubprocess {
			continue
		}
		if _, parsed := uses[d.Agent]; !parsed {
			uses[d.Agent], _ = prompt.Parse(text.Text).Uses() // a rename tells of any word that is left
		}
		for _, use := range uses[d.Agent] {
			at := symbols.Place{Root: d.Src}
			for _, key := range use {
				at = at.Child(key.Name)
				if o := inString(keyKind, text, key.From, key.To).at(at); o.text == key.Name {
					o.variable, o.step = true, d.Step
					s.add(o)
				}
			}
		}
	}
}

// promptOf returns an agent's `system_prompt`, or nil; a may be nil.
func promptOf(a *blueprint.Agent) *syntax.Node {
	if a == nil || a.Prompt() == nil {
		return nil
	}
	return a.Prompt().Src
}

// openTag matches a line that ends inside a tag of a template, and the variable that it has begun.
var openTag = regexp.MustCompile(`\{[{%](?:[^{}%"']*[^{}%"'\w.])?([A-Za-z_][\w.]*|)$`)

// inPromptTag offers the keys of the steps' inputs, and reports whether the cursor is in a tag of a prompt.
func (c *completer) inPromptTag(f *diag.File, cursor int) (offers []offer, inTag bool) {
	const longestTag = 500 // a minified file is all one line
	match := openTag.FindStringSubmatch(f.Text[max(edit.LineStart(f.Text, cursor), cursor-longestTag):cursor])
	if match == nil {
		return nil, false
	}
	keys := strings.Split(match[1], ".")
	begun := keys[len(keys)-1]
	for _, d := range c.symbols().Dispatches {
		if text := promptOf(d.Agent); text != nil && touches(text.Span, f, cursor) && syntax.FormatOf(text) != syntax.Computed {
			inTag, offers = true, append(offers, c.variablesOf(d, keys[:len(keys)-1])...)
		}
	}
	if inTag {
		rest := strings.TrimLeftFunc(f.Text[cursor:], func(r rune) bool { return prompt.IsName("_" + string(r)) })
		c.site, c.operand = &site{word: word{file: f, start: cursor - len(begun), cursor: cursor, end: len(f.Text) - len(rest)}}, true
	}
	return distinct(slices.DeleteFunc(offers, func(o offer) bool { return !prompt.IsName(o.value.Text) })), inTag
}

// variablesOf offers what a step's input has under some keys.
func (v *View) variablesOf(d symbols.Dispatch, under []string) []offer {
	offers := v.keysAt(symbols.Place{Root: d.Src, Keys: under})
	input := d.LiteralInput()
	for _, key := range under {
		input = input.Get(key)
	}
	for _, member := range syntax.ChildrenOf(input) {
		offers = append(offers, textOffer(CompletionKey, member.Key, member.Kind.String(), ""))
	}
	if read, ok := d.In.(*blueprint.PathExpr); ok {
		for _, fact := range v.result.Flow.At(read).Children(read.Path.Child(under...)) {
			offers = append(offers, textOffer(CompletionKey, fact.Path.Keys[len(fact.Path.Keys)-1], originText(fact), ""))
		}
	}
	if len(offers) == 0 && len(under) == 0 {
		offers = append(offers, textOffer(CompletionKey, prompt.Directive, "an input that is no object", ""))
	}
	return offers
}

// describeVariable tells what a variable of a prompt stands for in one step.
func (v *View) describeVariable(p *page, o occurrence) {
	step, keys := o.step, o.place.Keys
	at := prose(p.where(syntax.Mark(cmp.Or(step.Src.Get("in"), step.Src))))
	read, isPath := step.In.(*blueprint.PathExpr)
	if !isPath {
		p.addOnce("A key of the input at %s.", at)
		return
	}
	scope := v.result.Flow.At(read)
	input, isDirective := scope.Lookup(read.Path), o.text == prompt.Directive && len(keys) == 1
	noObject := len(input.Kinds) > 0 && !slices.Contains(input.Kinds, syntax.Object)
	switch {
	case isDirective && noObject:
		p.addOnce("All of %s, the input at %s.", code(read.Path.String()), at)
		describeType(p, []dataflow.Fact{input})
	case isDirective && len(input.Kinds) != 1:
		p.addOnce("All of %s, the input at %s, if that is no object.", code(read.Path.String()), at)
	case noObject:
		p.addOnce("It is undefined for %s, the input at %s, which is no object.", code(read.Path.String()), at)
	default:
		path := read.Path.Child(keys...)
		p.addOnce("It reads %s, in the input at %s.", code(path.String()), at)
		if fact := scope.Lookup(path); fact.Presence != dataflow.Unset && len(fact.Kinds) > 0 {
			describeType(p, []dataflow.Fact{fact})
		}
	}
}
