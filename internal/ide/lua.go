package ide

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/lua/builders"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

// luaWord finds the name or the string under the cursor. It reports false where nothing can be offered.
func luaWord(f *diag.File, cursor int) (word, bool) {
	t := token.Next(f.Text, 0)
	for t.Kind != token.EOF && t.End < cursor {
		t = token.Next(f.Text, t.End)
	}
	if t.Kind == token.Symbol && t.End == cursor {
		t = token.Next(f.Text, t.End)
	}
	w := word{file: f, start: cursor, cursor: cursor, end: cursor}
	switch {
	case t.Kind == token.Name && t.Start <= cursor, t.Kind == token.Keyword && t.Start <= cursor:
		w.start, w.end = t.Start, t.End
		return w, true
	case t.Kind == token.EOF || t.Start >= cursor:
		return w, t.Start > cursor || t.Kind != token.String && t.Kind != token.Number
	case t.Kind == token.String && t.Text[0] != '[' && t.Start >= edit.LineStart(f.Text, cursor):
		return quotedWord(f, f.Text[:edit.LineEnd(f.Text, cursor)], syntax.Lua, t.Start, cursor)
	}
	return w, false
}

func (c *completer) inLua(f *diag.File, cursor int) []offer {
	w, ok := luaWord(f, cursor)
	if !ok {
		return nil
	}
	c.site = &site{word: w, Layout: edit.LayoutAt(f, syntax.Lua, cursor), hole: member("", marker)}
	c.script = scanScript(w.replacedBy(quotedMarker))
	s := c.script
	for _, table := range s.tables {
		table.returned = table.returned && sameFile(f, c.result.File) // a module returns no Blueprint
	}
	i := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].Start >= w.start })
	if s.text(i) != quotedMarker {
		return nil
	}
	in := s.frames[i]
	c.mended = quotedMarker + s.closersAfter(i, w)
	if members := s.membersBefore(i - 1); members != nil && w.quote == "" {
		return c.members(members, s.text(i-2), s.text(i+1))
	}
	startsField := in.closer == "}" && (s.text(i-1) == "{" || s.text(i-1) == "," ||
		s.text(i-1) == ";" || s.tokens[i-1].End < edit.LineStart(f.Text, w.start) && s.text(i-1) != "=")
	if startsField && w.quote == "" {
		c.hasValue = s.text(i+1) == "="
		if next := s.text(i + 1); !slices.Contains([]string{"=", ",", ";", "}", ""}, next) {
			c.trail = ","
		}
		if last := s.tokens[i-1]; endsValue(last) {
			c.separateFrom(last.End)
		}
		return c.luaKeys(in)
	}
	if s.text(i-1) == "require" && w.quote != "" || s.text(i-2) == "require" && s.text(i-1) == "(" {
		return offersOf(CompletionName, "built-in module", []string{builders.FlowModule, builders.BlueprintModule})
	}
	if callee := s.callee(i); callee != nil {
		return c.argument(callee, i)
	}
	if key := s.keyBefore(i - 1); startsField || key != "" && in.closer == "}" {
		if offers, known := c.luaField(in, key); known {
			return offers
		}
	}
	if w.quote == "" {
		return nil
	}
	return c.byUse()
}

// closersAfter returns what is missing after token i for the script to parse, as far as that can be guessed.
func (s *script) closersAfter(i int, w word) string {
	var closers string
	in := s.frames[i]
	for n := s.unclosed; n > 0 && in.parent != nil && in.closer != "end"; n, in = n-1, in.parent {
		closers += in.closer
	}
	if next := s.text(i + 1); in.closer == "}" && next != "" && (token.IsName(next) || next == "{") && w.restOfLine() == "" {
		closers += ","
	}
	return closers
}

// byUse goes by where the script puts the string, which only running it can tell.
func (c *completer) byUse() []offer {
	var offers []offer
	for _, n := range firstOfEach(c.nodesIn(c.model()), keyOf) {
		offers = append(offers, c.values(n)...)
	}
	if len(offers) == 0 && strings.HasPrefix(c.typed(), "$") {
		offers = c.paths(false)
	}
	return distinct(offers)
}

// members offers the builders of a module, or the methods of an expression.
func (c *completer) members(list []builders.Builder, module, next string) []offer {
	called := c.restOfLine() != "" && (next == "(" || next == "{" || strings.HasPrefix(next, `"`) || strings.HasPrefix(next, "'"))
	var offers []offer
	for _, b := range list {
		o := offer{label: b.Name, detail: b.Usage, doc: b.Doc, kind: CompletionFunction, value: edit.Draft{Kind: syntax.Null, Text: b.Name}}
		if !called {
			o.value = callDraft(&b, module)
			// A node is whole, whereas a method may follow an expression.
			o.comma = o.value.Kind >= syntax.Array && strings.HasSuffix(c.mended, ",")
		}
		offers = append(offers, o)
	}
	return offers
}

// callDraft drafts a call of b, with its required keys.
func callDraft(b *builders.Builder, module string) edit.Draft {
	switch _, rest, _ := strings.Cut(b.Usage, b.Name); {
	case rest == "" || rest == "()":
		return edit.Draft{Kind: syntax.Null, Text: b.Name + rest}
	case b.Name == "p":
		return edit.Draft{Call: b.Name, Kind: syntax.String, Open: true}
	case b.Name == "stage":
		return edit.Draft{
			Call: b.Name, WithID: true, Kind: syntax.Object, Inline: true, Items: []edit.Draft{builderValue(*b.Key("agent"), "")},
		}
	case rest[0] == ' ' || b.Name == "call_extern":
		return edit.Draft{Call: b.Name, Kind: syntax.String, Open: true}
	case rest[0] == '(':
		return edit.Draft{Call: b.Name}
	}
	d := edit.Draft{Call: b.Name, Kind: syntax.Object, Open: true, Inline: b.Name == "step" || b.Name == "assign"}
	for _, key := range b.Keys {
		if key.Required {
			d.Items = append(d.Items, builderValue(key, module))
		}
	}
	return d
}

// builderValue drafts the empty value of a builder's key.
func builderValue(key builders.Key, flowModule string) edit.Draft {
	d := edit.Draft{Key: key.Name, Open: true, Choices: key.Values}
	switch {
	case key.Holds == builders.AgentName || key.Values != nil || key.Name == "md" || key.Holds == builders.Path:
		d.Kind = syntax.String
	case key.Holds == builders.Expression && key.Name != "value" && flowModule != "":
		d.Kind, d.Call = syntax.String, flowModule+".p"
	case key.Holds == builders.Node && flowModule != "":
		d.Kind, d.Call = syntax.Array, flowModule+".seq"
	case key.Holds == builders.Verdicts || key.Table != nil:
		d.Kind = syntax.Array
	case key.Name == "max":
		d.Kind, d.Text = syntax.Number, "3"
	}
	return d
}

// luaKeys offers the keys of the table in.
func (c *completer) luaKeys(in *frame) []offer {
	var offers []offer
	if in.builder != nil {
		for _, key := range in.builder.Keys {
			present := slices.ContainsFunc(in.fields, func(f field) bool { return f.key == key.Name })
			if !present && (key.Name != "id" || !in.takenBy("stage")) {
				o := offer{label: key.Name, doc: key.Doc, kind: CompletionKey, value: builderValue(key, c.script.flowModule)}
				if key.Required {
					o.detail = "required"
				}
				offers = append(offers, o)
			}
		}
		if !in.builder.Open && !in.takenBy("raw") {
			return offers
		}
	}
	// A table with no keys yet may as well be a list.
	c.hole.Key = marker
	if in.asTree(c.hole) && usualKind(c.typeAt(c.hole.Parent())) == syntax.Object {
		return append(offers, slices.DeleteFunc(c.keys(c.hole.Parent()), func(o offer) bool {
			return o.label == "$agent_md" && in.takenBy("agent")
		})...)
	}
	return append(offers, c.keysByUse()...)
}

// keysByUse runs the script with the marker for a key, to see where its table ends up.
func (c *completer) keysByUse() []offer {
	standIn := "[" + quotedMarker + "]"
	if !c.hasValue {
		standIn += " = 0" + cmp.Or(strings.TrimPrefix(c.mended, quotedMarker), c.trail)
	}
	r := c.compileWith(standIn)
	if r == nil {
		return nil
	}
	n := find(r.Value, func(n *syntax.Node) bool { return n.Key == marker })
	if n == nil || usualKind(c.typeAt(n.Parent())) != syntax.Object {
		return nil
	}
	return c.keys(n.Parent())
}

// argument offers what a builder takes at token i.
func (c *completer) argument(callee *builders.Builder, i int) []offer {
	s := c.script
	switch callee.Name {
	case "p":
		in := s.frames[i]
		if in.closer == ")" {
			in = in.parent
		}
		return c.paths(writes(in.builderKey(s.keyAround(i, in))))
	case "from":
		return s.stages()
	case "stage":
		return c.stageIDs()
	case "eq", "ne", "lit":
		if c.quote == "" {
			return nil
		}
		if c.model().Value.Kind == syntax.Invalid && callee.Name != "lit" {
			return s.verdicts()
		}
		return c.byUse()
	}
	return nil
}

// stageIDs suggests the agents' names for the id of a new stage, until the author begins an id of their own.
func (c *completer) stageIDs() []offer {
	if c.quote == "" || c.typed() != "" {
		return nil
	}
	taken := c.script.stages()
	offers := slices.DeleteFunc(c.declared(symbols.Agent), func(o offer) bool {
		return slices.ContainsFunc(taken, func(stage offer) bool { return stage.label == o.label })
	})
	for i := range offers {
		offers[i].detail, offers[i].askAgain = "named after the agent", true
	}
	return offers
}

func writes(key *builders.Key) bool {
	return key != nil && key.Written()
}

// luaField offers the values of a table's key, or for no key its items, if the tokens tell what they are.
func (c *completer) luaField(in *frame, name string) (offers []offer, known bool) {
	key, list := in.builderKey(name), in.parent.builderKey(in.under)
	switch {
	case name == "" && list != nil && list.Holds == builders.Verdicts:
		return c.haltingVerdicts(), true
	case name == "" && list != nil && list.Name == "lanes", key != nil && (key.Holds == builders.AgentName || key.Name == "lane"):
		return c.declared(symbols.Agent), true
	case key == nil:
		c.hole.Key = name
		if in.asTree(c.hole) {
			return c.values(c.hole), true
		}
		// In a table that is put to use later, the key alone may say enough.
		space, ok := map[string]symbols.Kind{"operator_ref": symbols.Operator, "runner_ref": symbols.Runner, "meta_ref": symbols.Meta}[name]
		if ok {
			return c.declared(space), true
		}
		return nil, false
	case key.Holds == builders.Path:
		return c.paths(writes(key)), true
	case key.Holds == builders.Expression && c.script.flowModule != "" && (key.Name != "value" || strings.HasPrefix(c.typed(), "$")):
		return mapValues(c.paths(writes(key)), func(path edit.Draft) edit.Draft {
			path.Call = c.script.flowModule + ".p"
			return path
		}), true
	case key.Name == "md":
		return c.files(key.Engine), true
	case key.Name == "gate" || key.Name == "chain":
		return booleans(), true
	}
	return offersOf(CompletionValue, "", key.Values), true
}

// haltingVerdicts offers the values of the agents that a list is compared with or, if it is not yet, of all.
func (c *completer) haltingVerdicts() []offer {
	r := c.model()
	if r.Value.Kind == syntax.Invalid {
		return c.script.verdicts()
	}
	if offers := c.comparedValues(); len(offers) > 0 {
		return offers
	}
	return distinct(verdictOffers(r.Blueprint.Agents...))
}
