package ide

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/testfile"
)

// testKey returns the key of the test format whose value, or item, n is; or "" if n is the author's own.
func (c *completer) testKey(n *syntax.Node) string {
	if n.Parent().Is(syntax.Array) {
		n = n.Parent()
	}
	if n.Parent() == nil || c.typeAt(n.Parent()).Field(n.Key) == nil {
		return ""
	}
	return n.Key
}

// keysInTest offers the keys of a test file that the Blueprint decides.
func (c *completer) keysInTest(holder *syntax.Node) []offer {
	var names []offer
	switch c.testKey(holder) {
	case "answers", "inputs":
		names = c.steps()
	case "calls", "most_calls":
		names = append(c.steps(), textOffer(CompletionValue, testfile.AllSteps, "all steps", ""))
	case "first":
		names = offersOf(CompletionName, "fanout", c.stepNames().OfRaces())
	case "externs":
		names = offersOf(CompletionName, "extern", textsOf(c.externs()))
	case "ctx":
		names = c.knownPaths()
	default:
		for _, at := range c.placesInTest(holder) {
			names = append(names, c.keysAt(at)...)
		}
	}
	return asKeys(distinct(names))
}

// valuesInTest offers the values in a test file that the Blueprint decides.
func (c *completer) valuesInTest(n *syntax.Node) (offers []offer) {
	switch c.testKey(n) {
	case "order", "before", "may_skip", "at":
		return c.steps()
	case "unset":
		return without(n.Parent(), c.knownPaths())
	case "holds":
		return c.inCondition()
	}
	// A word that could start a key has made an object of n, but here it is a value.
	kind := n.Kind
	n.Kind = syntax.String
	places := c.placesInTest(n)
	n.Kind = kind
	for _, at := range places {
		offers = append(offers, c.valuesAt(at)...)
	}
	if entry := n.Parent(); c.testKey(entry) == "answers" || entry.Is(syntax.Array) && c.testKey(entry.Parent()) == "answers" {
		for _, key := range []string{simulate.FailKey, simulate.SkipKey, simulate.FileKey} {
			value := edit.Object("", edit.Draft{Key: key, Kind: syntax.String, Open: true}).Inlined()
			offers = append(offers, offer{label: key, detail: directives[key], kind: CompletionSnippet, value: value})
		}
	}
	return firstOfEach(offers, func(o offer) string { return o.label })
}

var directives = map[string]string{
	simulate.FailKey: "the agent fails", simulate.SkipKey: "the agent skips its work", simulate.FileKey: "text from a file",
}

// placesInTest returns what the value n, in the tree around the cursor, stands for.
func (c *completer) placesInTest(n *syntax.Node) (places []symbols.Place) {
	c.testValues(rootOf(n), func(value *syntax.Node, at symbols.Place) {
		if keys, below := keysFrom(value, n); below {
			places = append(places, at.Child(keys...))
		}
	})
	return places
}

// steps offers the three spellings of steps: agents first, then stages, then paths.
func (c *completer) steps() []offer {
	var agents, stages, paths []offer
	for _, name := range c.stepNames().OfSteps() {
		ref := c.stepNames().Steps(name)[0].Ref.String()
		switch {
		case name == ref:
			agents = append(agents, textOffer(CompletionName, name, "agent", ""))
		case strings.HasPrefix(name, simulate.StagePrefix):
			stages = append(stages, textOffer(CompletionName, name, "stage", ""))
		default:
			paths = append(paths, textOffer(CompletionPath, name, "written by "+ref, ""))
		}
	}
	return slices.Concat(agents, stages, paths)
}

// knownPaths offers what the flow writes, with the verdicts and the declared keys in that, and then its inputs.
func (c *completer) knownPaths() []offer {
	var written, below []offer
	for _, a := range c.places().Accesses {
		if !a.Writes || len(written) >= mostPaths {
			continue
		}
		from := "from " + nodeCalled(a.Node)
		written = append(written, c.pathOffer(a.Path, from))
		body := a.Path
		if step, ok := a.Node.(*blueprint.Step); ok {
			agent := c.symbols().Agents.Get(step.Ref.String())
			if agent != nil && agent.Verdict != nil && agent.Verdict.Channel == blueprint.ChannelPart {
				body = body.Child(blueprint.OutKey)
				below = append(below, c.pathOffer(agent.Verdict.At(a.Path), from))
			}
		}
		for _, key := range c.keysAt(symbols.Place{Root: a.Lane, Keys: body.Keys}) {
			below = append(below, c.pathOffer(body.Child(key.value.Text), from))
		}
	}
	for _, in := range c.result.Flow.Inputs() {
		below = append(below, c.pathOffer(in.Path, "from the launch"))
	}
	return distinct(append(written, below...))
}

var (
	// comparedPath matches a text that ends in a comparison with a path, and the start of its other side.
	comparedPath = regexp.MustCompile(`(\$[^\s()=!]*)\s*(?:[=!]=|in\s*\[[^\]]*?)\s*(\\?["'][^"',]*|\w*)$`)
	lastOperand  = regexp.MustCompile(`[^\s(),\[=!<>+*/%]*$`)
)

// inCondition offers the paths, or the values to compare with one, for the operand at the cursor in a `holds`.
func (c *completer) inCondition() []offer {
	typed, quote := c.typed(), `"`
	if c.quote == `"` {
		quote = "'"
	}
	var offers []offer
	begun := lastOperand.FindString(typed)
	if match := comparedPath.FindStringSubmatch(typed); match != nil {
		begun = match[2]
		if strings.HasPrefix(begun, "'") && c.quote != "'" {
			quote = "'"
		} else if strings.HasPrefix(begun, `\"`) {
			quote = `\"`
		}
		if path, err := blueprint.ParsePath(match[1]); err == nil {
			offers = c.valuesAt(symbols.Place{Keys: path.Keys})
		}
		offers = mapValues(offers, func(value edit.Draft) edit.Draft {
			if value.Kind == syntax.String {
				value.Text = quote + value.Text + quote
			}
			return value
		})
	} else {
		offers = mapValues(c.knownPaths(), func(value edit.Draft) edit.Draft {
			path, _ := blueprint.ParsePath(value.Text) // it is one of the flow's
			return edit.Str("", condition.PathText(path))
		})
	}
	// An operand goes into the string as it is, so leave out any that would need an escape.
	offers = slices.DeleteFunc(offers, func(o offer) bool {
		bare := strings.TrimSuffix(strings.TrimPrefix(o.value.Text, quote), quote)
		return strings.ContainsAny(bare, `\'`+c.quote) || c.quote == "" && strings.ContainsAny(bare, ":#")
	})
	c.start, c.operand = c.cursor-len(begun), true
	c.end = c.cursor
	if strings.HasPrefix(begun, quote) && strings.HasPrefix(c.file.Text[c.end:], quote) {
		c.end += len(quote)
	}
	return offers
}
