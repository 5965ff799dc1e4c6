package changes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/syntax"
)

// place returns the text that stands for the node.
func (n *node) place() diag.Span {
	if n.maker.Is(syntax.OptionNone) && n.maker.Stage.IDSpan.File != nil {
		return n.maker.Stage.IDSpan
	}
	return n.placeOf("ref")
}

func (n *node) placeOf(key string) diag.Span {
	src := n.Src.Source()
	return syntax.Mark(cmp.Or(src.Get(key).Get("at"), src.Get(key), src))
}

// called names a node as its author knows it.
func (s *side) called(n *node) string {
	if n.maker != nil {
		return n.maker.String()
	}
	switch n.Kind {
	case meaning.Step:
		if len(s.steps[n.agent()]) > 1 {
			return "step " + syntax.Quote(n.agent()) + " (to " + code(n.Field("out")) + ")"
		}
		return "step " + syntax.Quote(n.agent())
	case meaning.Branch, meaning.Loop:
		return "the " + string(n.Kind) + " on " + code(n.Field("cond"))
	case meaning.Fanout:
		return "the fanout over " + code(n.Field("items"))
	case meaning.Set:
		return "the assignment to " + code(n.Field("at"))
	}
	if held := s.agentsIn(n); held != nil {
		return "the try around " + syntax.QuoteList(held, "and")
	}
	return "a try"
}

// agentsIn lists the agents that the nodes in n call, each once.
func (s *side) agentsIn(n *node) (agents []string) {
	seen := map[string]bool{"": true}
	for _, held := range s.nodes[n.index:n.end] {
		if agent := held.agent(); !seen[agent] {
			seen[agent], agents = true, append(agents, agent)
		}
	}
	return agents
}

// does says what a step does, with these two verbs.
func (n *node) does(gives, writes string) string {
	return fmt.Sprintf("%s %s to %s and %s %s", gives, code(n.Field("in")), syntax.Quote(n.agent()), writes, code(n.Field("out")))
}

// options lists what a pipeline generated for the stage of n, after n's own sentence.
func (s *side) options(n *node) string {
	if !n.maker.Is(syntax.OptionNone) {
		return ""
	}
	var options []string
	for _, option := range s.stages[n.maker.Stage] {
		switch {
		case option.maker.Is(syntax.OptionSkipOn):
			options = append(options, "a `skip_on` for "+code(option.Field("cond")))
		case option.maker.Is(syntax.OptionRetry):
			options = append(options, fmt.Sprint("a `retry` with `max` ", n.maker.Stage.Retries))
		case option.maker.Is(syntax.OptionGate) && option.Kind == meaning.Branch:
			options = append(options, "a gate on "+code(option.Field("cond")))
		}
	}
	if options == nil {
		return ""
	}
	return ", with " + strings.Join(options, " and ")
}

// within names the arm of a node, or the top of the flow.
func (s *side) within(holder *node, arm int) string {
	switch {
	case holder == nil:
		return "at the top level of the flow"
	case holder.maker.Is(syntax.OptionGate) && arm == 1:
		return "behind " + s.called(holder)
	case holder.Kind == meaning.Branch && holder.maker == nil:
		return "in the `" + syntax.Word(holder.Src.Source(), [...]string{"then", "else"}[arm]) + "` of " + s.called(holder)
	case holder.Kind == meaning.Try && arm == 1:
		return "in the `catch` of " + s.called(holder)
	}
	return "in " + s.called(holder)
}

// whereabouts says what a new step follows.
func (s *side) whereabouts(n *node) string {
	if n.maker.Is(syntax.OptionLane) {
		return ""
	}
	if n.parent != nil && !n.parent.maker.Is(syntax.OptionGate) && !n.parent.maker.Is(syntax.OptionSkipOn) {
		return ", " + s.within(n.parent, n.arm)
	}
	for i := n.index - 1; i >= 0; i-- {
		before := s.nodes[i]
		if before.maker.Is(syntax.OptionGate) {
			return ", behind " + s.called(before)
		}
		if before.maker.Is(syntax.OptionNone) || before.maker == nil && before.parent == n.parent {
			return ", after " + s.called(before)
		}
	}
	return ", at the start"
}

// arrival tells of a new node that is no step.
func (s *side) arrival(n *node) string {
	stage := ""
	if n.maker != nil && n.maker.Stage != nil {
		stage = "stage " + syntax.Quote(n.maker.Stage.ID)
	}
	switch {
	case n.maker.Is(syntax.OptionGate):
		return stage + " now has a gate, which halts when " + code(n.Field("cond"))
	case n.maker.Is(syntax.OptionRetry):
		return fmt.Sprintf("%s now has a `retry` with `max` %d", stage, n.maker.Stage.Retries)
	case n.maker.Is(syntax.OptionSkipOn):
		return stage + " is now skipped when " + code(n.Field("cond"))
	}
	message := s.called(n) + " is new" + s.whereabouts(n)
	switch n.Kind {
	case meaning.Set:
		return "the flow now sets " + code(n.Field("at")) + " to " + code(n.Field("value")) + s.whereabouts(n)
	case meaning.Loop:
		message += ": it runs at most " + n.Field("max") + " times"
	case meaning.Fanout:
		message += ": it joins " + code(n.Field("join")) + " into " + code(n.Field("out"))
	default:
	}
	return message + s.holding(n, ", and holds ")
}

// departure tells of a node that is gone, and was no step.
func (s *side) departure(n *node) string {
	switch {
	case n.maker.Is(syntax.OptionGate):
		return s.called(n) + " is gone, which halted when " + code(n.Field("cond"))
	case n.Kind == meaning.Set:
		return "the flow no longer sets " + code(n.Field("at")) + " to " + code(n.Field("value"))
	case n.maker != nil:
		return s.called(n) + " is gone"
	}
	return s.called(n) + " is gone" + s.holding(n, ", which held ")
}

func (s *side) holding(n *node, lead string) string {
	if held := s.agentsIn(n); held != nil && n.Kind != meaning.Try {
		return lead + syntax.QuoteList(held, "and")
	}
	return ""
}

// fieldChange tells that a field of n had another text. If the texts are long, they come as a diff.
func (s *side) fieldChange(n *node, key, was string) (message string, diff []string) {
	subject, now := s.called(n), n.Field(key)
	if n.maker == nil && (key == "cond" || key == "items" || key == "at" || key == "ref") {
		subject = map[meaning.Kind]string{meaning.Step: "the step to " + code(n.Field("out")), meaning.Set: "an assignment"}[n.Kind]
		subject = cmp.Or(subject, "a "+string(n.Kind)+s.holding(n, " around "))
	}
	if before := n.twin.maker; n.maker.Is(syntax.OptionNone) && before.Is(syntax.OptionNone) && before.Stage.ID != n.maker.Stage.ID {
		subject += " (once " + syntax.Quote(before.Stage.ID) + ")"
	}
	verb := map[string]string{
		"in": "reads", "out": "writes", "cond": "tests", "items": "runs over", "bind": "binds each item to", "join": "joins",
		"counter": "counts in", "err_at": "writes the error to", "at": "sets", "value": "sets " + code(n.Field("at")) + " to",
	}[key]
	switch {
	case key == "ref":
		return fmt.Sprintf("%s now calls %s, not %s", subject, syntax.Quote(n.agent()), syntax.Quote(n.twin.agent())), nil
	case key == "max" && n.maker.Is(syntax.OptionRetry) && n.twin.maker.Is(syntax.OptionRetry):
		return fmt.Sprintf("%s now has `max` %d, not %d", subject, n.maker.Stage.Retries, n.twin.maker.Stage.Retries), nil
	case key == "max":
		return fmt.Sprintf("%s now runs at most %s times, not %s", subject, now, was), nil
	case key == "value" && n.maker == nil:
		subject = "the flow"
	case key == "cond" && n.maker.Is(syntax.OptionGate):
		verb = "halts when"
	}
	switch {
	case max(len(was), len(now)) > longestCode:
		return fmt.Sprintf("%s has another `%s`", subject, syntax.Word(n.Src.Source(), key)), shortDiff(was+"\n", now+"\n")
	case now == "":
		return fmt.Sprintf("%s no longer %s %s", subject, verb, code(was)), nil
	case was == "":
		return fmt.Sprintf("%s now %s %s", subject, verb, code(now)), nil
	}
	return fmt.Sprintf("%s now %s %s, not %s", subject, verb, code(now), code(was)), nil
}

// longestCode is how many bytes of an expression or a value a sentence shows.
const longestCode = 160

// code marks an expression or a value in a sentence.
func code(text string) string { return "`" + syntax.Truncate(text, longestCode) + "`" }
