package changes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/meaning"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// A difference is a place at which two values of descriptions differ. One of was and now may be nil.
type difference struct {
	keys     []string
	was, now *blueprint.Value
	// near is now or, if that is absent, the nearest value round it.
	near *blueprint.Value
}

// wrappers are the objects that only group settings. If one comes or goes, its settings are told one by one.
var wrappers = []string{
	"hints", "hints.global", "hints.per_agent", "metadata", "metadata.lints",
	"strategy", "spawner_hints", "projection_placement", "default_init_ctx",
	"operators", "metas", "runners", "subprocesses", "audits",
	"profile", "profile.extras", "meta", "meta.ctx", "lints", "runner.overrides",
}

// differences appends the innermost places at which two values differ, in order of key.
func differences(found []difference, d difference) []difference {
	opens := func(v *blueprint.Value) bool {
		return v.Is(syntax.Object) ||
			v == nil && len(cmp.Or(d.was, d.now).Children) > 0 && slices.Contains(wrappers, strings.Join(d.keys, "."))
	}
	switch {
	case meaning.Equal(d.was, d.now):
		return found
	case !opens(d.was) || !opens(d.now):
		return append(found, d)
	}
	was, now := byKey(d.was), byKey(d.now)
	for _, key := range keysOfBoth(was, now) {
		found = differences(found, difference{append(slices.Clip(d.keys), key), was[key], now[key], cmp.Or(now[key], d.near)})
	}
	return found
}

func byKey(object *blueprint.Value) map[string]*blueprint.Value {
	members := map[string]*blueprint.Value{}
	if object != nil {
		for _, member := range object.Children {
			members[member.Key] = member
		}
	}
	return members
}

// keysOfBoth returns the keys of two maps, in order.
func keysOfBoth[V any](a, b map[string]V) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}

// declared has the word for an entry of each list of declarations.
var declared = map[string]string{
	"operators": "operator", "metas": "the shared context", "runners": "runner",
	"subprocesses": "the command template", "audits": "the audit by",
}

// editsOfSettings finds the differences outside the flow and the agents.
func (c *comparison) editsOfSettings() {
	users := c.runnerUsers()
	for _, d := range differences(nil, difference{was: c.old.Settings, now: c.new.Settings, near: c.new.Settings}) {
		e := &edit{keys: d.keys, value: d.now, Change: report.Change{Kind: settingChanged, Subject: dotted(d.keys), Span: d.place(c.marks)}}
		word, isDeclaration := declared[d.keys[0]]
		switch {
		case d.keys[0] == "default_runner" && users[""], d.keys[0] == "runners" && users["runners."+d.keys[1]]:
			continue // reported for each agent that uses the runner
		case isDeclaration && len(d.keys) == 2:
			e.Message, e.Diff = d.ofDeclaration(word + " " + syntax.Quote(d.keys[1]))
		case isDeclaration:
			e.Message, e.Diff = d.sentence(fmt.Sprintf("the %s of %s %s", code(dotted(d.keys[2:])), word, syntax.Quote(d.keys[1])))
		case len(d.keys) > 3 && slices.Equal(d.keys[:3], launchSchemaKeys):
			e.Message, e.Diff = d.sentence(code(dotted(d.keys[3:])) + " in the `launch_schema`")
		default:
			e.Message, e.Diff = d.sentence(code(dotted(d.keys)))
		}
		c.edits = append(c.edits, e)
	}
}

func dotted(keys []string) string {
	names := make([]string, len(keys))
	for i, key := range keys {
		names[i] = meaning.Name(key)
	}
	return strings.Join(names, ".")
}

// place returns where the difference is written. In a text of several lines, that is the first line that differs.
func (d difference) place(m marks) diag.Span {
	if !d.was.Is(syntax.String) || !d.now.Is(syntax.String) || !strings.Contains(d.now.Text, "\n") {
		return m.of(d.near)
	}
	// The description has its own line ends, so the line is looked up in the string as it was read.
	written := cmp.Or(d.now.Parent().Get(d.now.Key), d.now)
	same := strings.Count(d.now.Text[:commonStart([]string{d.was.Text}, []string{d.now.Text}, 0)], "\n")
	start, end := 0, 0
	for line := range strings.Lines(written.Text) {
		start, end = end, end+len(line)
		same--
		if same < 0 {
			break
		}
	}
	return syntax.Within(written, start, start+len(strings.TrimRight(written.Text[start:end], "\r\n")))
}

// ofDeclaration tells of a declaration that came or went.
func (d difference) ofDeclaration(name string) (message string, diff []string) {
	if d.now == nil {
		return name + " is no longer declared", nil
	}
	if len(d.now.Children) > 0 {
		diff = shortDiff("", meaning.Lines(d.now))
	}
	return name + " is now declared", diff
}

// sentence tells the difference of the setting with that name. A long value comes as a diff.
func (d difference) sentence(name string) (message string, diff []string) {
	inline := func(v *blueprint.Value) string {
		if v == nil {
			return ""
		}
		return meaning.Inline(v)
	}
	was, now := inline(d.was), inline(d.now)
	const longest = 72
	switch {
	case len(was) > longest || len(now) > longest || strings.Contains(was+now, `\n`):
		return d.byDiff(name)
	case d.was == nil:
		return name + " is now " + code(now), nil
	case d.now == nil:
		return name + " is no longer set; it was " + code(was), nil
	}
	return name + " is now " + code(now) + ", not " + code(was), nil
}

func (d difference) byDiff(name string) (message string, diff []string) {
	bothText := (d.was == nil || d.was.Kind == syntax.String) && (d.now == nil || d.now.Kind == syntax.String)
	text := func(v *blueprint.Value) string {
		switch {
		case v == nil:
			return ""
		case bothText:
			return v.Text
		}
		return meaning.Lines(v)
	}
	diff = shortDiff(text(d.was), text(d.now))
	switch {
	case d.was == nil:
		return name + " is new", diff
	case d.now == nil:
		return name + " is gone", diff
	case diff == nil && bothText:
		return name + " has changed only in its final line end", nil
	}
	return name + " has changed", diff
}
