package prompt

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

func literal(t testing.TB, text string) *types.Type {
	t.Helper()
	var n syntax.Node
	if err := json.Unmarshal([]byte(text), &n); err != nil {
		t.Fatal(err)
	}
	return types.OneOf(&n)
}

func misses(template *Template, input *types.Type) []Miss {
	budget := MaxSteps / 20 // the tests need no more, and spend all of it in one
	return template.Misses(Variables(input), &budget)
}

// judge names the result as the labelled cases do.
func judge(text string, input *types.Type) string {
	switch template := Parse(text); {
	case len(template.Errors) > 0:
		return "syntax"
	case len(misses(template, input)) > 0:
		return "undefined"
	}
	return "ok"
}

type labelled struct {
	ID, Prompt string
	Input      json.RawMessage
	Expect     struct{ Result string }
}

func TestLabelledPrompts(t *testing.T) {
	for _, c := range corpus.Load[labelled](t, "prompts") {
		for _, text := range []string{c.Prompt, strings.ReplaceAll(c.Prompt, "\n", "\r\n")} {
			if got := judge(text, literal(t, string(c.Input))); got != c.Expect.Result {
				t.Errorf("%s: %q is %s, want %s", c.ID, text, got, c.Expect.Result)
			}
		}
	}
}

const sample = `{"s": "text", "n": 2, "l": [1, 2], "o": {"a": 1}, "rows": [{"a": 1}, {"a": 0, "b": 2}]}`

// MiniJinja renders each of these, though gonja refuses it or reads it otherwise.
func TestWhereGonjaDiffers(t *testing.T) {
	for _, text := range []string{
		`{{ "two " "parts" }}`, `{{ "a\\" }} {{ "\d" }}`, "{{\ns\n}}", `{{+ s +}}`, `{{ 09 }} {{ 99999999999999999999 }}`,
		`{{ l.0 }} {{ rows.0.a }} {{ [[1]].0.0 }}`, `{% set a, b = l %}{{ a }}{{ b }}`, `{% set a = 1, 2 %}{{ a }}`, `{{ 1 < n < 3 }}`,
		`{{ "a" if n else "b" if s else "c" }}`, `{{ ("a" if n else u) | upper }}`, `{{ not not n }} {{ --n }}`,
		`{{ {"a": 1,} }} {{ l | join(",",) }}`, `{{ range(*l) }}`, `{{ n in(1, 2) and(s)or(n) }}`, `{{ n in l | list }}`,
		`{{ 1 + n is odd }}`, `{{ n == u is defined }}`, `{{ n is in [1] }} {{ n is gt n }}`, `{{ o.in is defined }}`,
		`{% raw %}{% endraw x %}{{ u }}{% endraw %}`, `{% for (a, b) in [l] %}{{ a }}{% endfor %}`,
		`{% macro m() %}{{ caller(1) }}{% endmacro %}{% call(x) m() %}{{ x }}{% endcall %}`,
		`{% macro m() %}{{ y }}{% endmacro %}{% set y = 1 %}{{ m() }}`, `{% macro m(a=1) %}{{ a }}{% endmacro %}{{ m(u) }}`,
		`{% set ns = namespace(a=1) %}{% set ns.b = 2 %}{{ ns.b }}`, `{% include "a" ignore missing %}`,
		`{% if s is startingwith("x") %}{{ u }}{% endif %}`, `{% for r in rows if not r.a %}{{ r.b }}{% endfor %}`,
		`{% for x in l %}{% if loop.revindex > 5 %}{{ u }}{% endif %}{% endfor %}`,
	} {
		if got := judge(text, literal(t, sample)); got != "ok" {
			t.Errorf("%s is %s", text, got)
		}
	}
}

// marked shows what is found: each error's text and message, or each miss, with "?" if it is conditional.
func marked(text string, input *types.Type) string {
	var found []string
	template := Parse(text)
	for _, err := range template.Errors {
		found = append(found, text[err.From:err.To]+": "+err.Message)
	}
	for _, miss := range misses(template, input) {
		found = append(found, strings.TrimPrefix(miss.Parent+"."+text[miss.From:miss.To], ".")+map[bool]string{true: "?"}[miss.Conditional])
	}
	return strings.Join(found, "; ")
}

func TestPlacesAndMessages(t *testing.T) {
	for text, want := range map[string]string{
		"é\r\n${#a[@]} and {{\"ok\": {\"a\": 1}}}.": "{#a[@]}: `{#` starts a comment that no `#}` ends; {{\"ok\": {\"a\": 1}}}: `:` is out of place in this tag",
		"{{ $.plan }}":              `{{ $.plan }}: "$" cannot stand in a tag`,
		"a {{ s":                    "{{: `{{` starts a tag that no `}}` ends",
		"{{ s | }} {{ }}":           "{{ s | }}: this tag ends too soon; {{ }}: this tag is empty",
		"{{ 2nd }}{{ range(1 2) }}": "{{ 2nd }}: `2nd` is out of place in this tag; {{ range(1 2) }}: `2` is out of place in this tag",
		"{{range .Items}}{{ (rows | first).b }}{% for k, v in o | items %}{{ u }}{% endfor %}": "range; ….b; u",
		"{{ it's }}":                       "{{ it's }}: a quote or a bracket in this tag is never closed",
		"{% if n %}{% raw %}":              "{% raw %}: this `raw` is never closed",
		"{% if n %}{% endfor %}":           "{% endfor %}: `endfor` stands where the `if` before it must end",
		"{% include 'a.md' %}":             "{% include 'a.md' %}: `include` has no other template to load",
		"é\r\n{{ u }}{{ u }}{{ o . b }}":   "u; o.b",
		`{{ o["b"] }}{{ l[2] }}{{ l[1] }}`: "o.b; l.2",
		"{{ u | upper }}{{ v == 1 }}{{ not w }}{{ x ~ s }}{{ y | join }}": "u; v; w; x",
		"{% for r in rows %}{{ r.b }}{% endfor %}":                        "r.b",
		"{% if l | length > 1 and n in l %}{{ u }}{% endif %}":            "u",
	} {
		if got := marked(text, literal(t, sample)); got != want {
			t.Errorf("%q\n got %s\nwant %s", text, got, want)
		}
	}
}

func object(fields ...types.Field) *types.Type {
	t := types.Of(types.Object)
	t.Closed = true
	t.SetFields(fields)
	return t
}

func TestDeclaredTypes(t *testing.T) {
	required := func(name string, t *types.Type) types.Field {
		return types.Field{Name: name, Presence: types.Required, Type: t}
	}
	score := types.Of(types.Number)
	score.Min, score.Max = 0, 10
	input := object(
		required("strict", types.Of(types.Bool)), required("score", score), required("any", nil),
		required("kind", types.OneOf(types.StringValue("bug"), types.StringValue("doc"))),
		required("rows", listOf(object(required("id", types.Of(types.String))), 0, types.Unbounded).typ),
		types.Field{Name: "note", Presence: types.Optional, Type: object(required("text", nil))},
	)
	for text, want := range map[string]string{
		"{{ note.text }}{{ any.x.y }}{{ rows[3].id }}":                       "",
		"{{ note.txt }}{{ rows[3].name }}{{ kind.name }}":                    "note.txt; rows[3].name; kind.name",
		"{% for r in rows | sort %}{{ r.id }}{{ r.name }}{% endfor %}":       "r.name?",
		"{% if strict %}{{ u }}{% endif %}{{ v if note is defined }}":        "u?; v?",
		"{% if strict %}{% set u = 1 %}{% endif %}{{ u }}":                   "",
		"{% if score > 10 or kind == 'ask' %}{{ u }}{% endif %}":             "",
		"{% if score >= 10 and kind != 'doc' %}{{ u }}{% endif %}":           "u?",
		"{% if kind in ['bug', 'doc'] %}{{ u }}{% else %}{{ v }}{% endif %}": "u",
	} {
		if got := marked(text, input); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestVariablesOfAnInput(t *testing.T) {
	for input, want := range map[string]string{
		`"text"`: "a", `[1]`: "a", `{"a": 1}`: "directive", `{"$step_meta": {}}`: "a", `{"$step_meta": {}, "a": 1}`: "directive",
		`{"$step_meta": {}, "$in": {"a": 1}}`: "directive", `{"$step_meta": {}, "$in": 3, "a": 1}`: "a", `{"$in": 3}`: "",
	} {
		if got := marked("{{ a }}{{ directive }}", literal(t, input)); got != want {
			t.Errorf("%s lacks %q, want %q", input, got, want)
		}
	}
}

func TestUses(t *testing.T) {
	for text, want := range map[string]string{
		`{{ plan.owner["name"] | default(x) }}{{ l[i].a }}`:                "plan.owner.name x l i true",
		"{% for f in files %}{{ f.a }}{{ loop.index }}{% endfor %}{{ f }}": "files f true",
		"{% set a = a.b %}{{ a }}{% with c = 1 %}{{ c }}{% endwith %}":     "a.b true",
		"{% if x %}{% set a = 1 %}{% endif %}{{ a }}":                      "x false",
		"{{ a }}{{ (b if c else d) }}":                                     "a false",
		"{{ a }}{{":                                                        "false",
		"plain":                                                            "true",
	} {
		uses, complete := Parse(text).Uses()
		var got []string
		for _, use := range uses {
			var keys []string
			for _, key := range use {
				keys = append(keys, text[key.From:key.To])
			}
			got = append(got, strings.Join(keys, "."))
		}
		if got := strings.Join(append(got, fmt.Sprint(complete)), " "); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	padded := func(size int) string { return "{{ u }}" + strings.Repeat(".", size-len("{{ u }}")) }
	blocks := func(n int) string {
		return strings.Repeat("{% if n %}", n) + "{{ u }}" + strings.Repeat("{% endif %}", n)
	}
	brackets := func(n int) string { return "{{ " + strings.Repeat("(", n) + "u" + strings.Repeat(")", n) + " }}" }
	sum := func(n int) string { return "{{ u" + strings.Repeat(" + 1", n/2-1) + " }}" }
	loops := func(n int) string {
		return strings.Repeat("{% for x in l %}", n) + strings.Repeat("{% endfor %}", n) + "{{ u }}"
	}
	for name, c := range map[string]struct{ within, past string }{
		"tokens": {sum(MaxTokens), sum(MaxTokens + 2)},
		"bytes":  {padded(MaxBytes), padded(MaxBytes + 1)}, "blocks": {blocks(MaxDepth), blocks(MaxDepth + 1)},
		"brackets": {brackets(MaxDepth), brackets(MaxDepth + 1)}, "steps": {loops(10), loops(MaxDepth)},
	} {
		if within, past := judge(c.within, literal(t, sample)), judge(c.past, literal(t, sample)); within != "undefined" || past != "ok" {
			t.Errorf("%s: %s within the limit, and %s past it", name, within, past)
		}
	}
	if got := len(Parse(strings.Repeat("{{ $ }}", MaxErrors+1)).Errors); got != MaxErrors {
		t.Errorf("%d errors", got)
	}
	var many strings.Builder
	for i := range MaxMisses + 1 {
		fmt.Fprintf(&many, "{{ u%d }}", i)
	}
	if got := len(misses(Parse(many.String()), literal(t, sample))); got != MaxMisses {
		t.Errorf("%d misses", got)
	}
}

func TestPlainTextIsNotLexed(t *testing.T) {
	text := strings.Repeat(`Answer {"ok": true}. `, 1000)
	if n := testing.AllocsPerRun(1, func() { Parse(text) }); n > 1 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkParseAndRender(b *testing.B) {
	input := literal(b, sample)
	for name, line := range map[string]string{
		"plain": `Answer {"ok": true} and nothing else.`, "tags": "{% for r in rows %}{{ r.a }}: {{ s | upper }}{% endfor %}",
	} {
		text := strings.Repeat(line+"\n", 100)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				judge(text, input)
			}
		})
	}
}

// FuzzParse calls parse, which does not recover from a panic.
func FuzzParse(f *testing.F) {
	for i, c := range corpus.Load[labelled](f, "prompts") {
		if i%4 == 0 {
			f.Add(c.Prompt)
		}
	}
	input := literal(f, sample)
	f.Fuzz(func(t *testing.T, text string) {
		template, budget := parse(text), Budget(10_000)
		for _, err := range template.Errors {
			if err.From >= err.To || err.To > len(text) || text[err.From] != '{' {
				t.Errorf("%+v is at no tag", err)
			}
		}
		var keys []Key
		for _, miss := range template.Misses(input, &budget) {
			keys = append(keys, miss.Key)
		}
		uses, _ := template.Uses()
		for _, use := range uses {
			keys = append(keys, use...)
		}
		for _, key := range keys {
			if text[key.From:key.To] != key.Name {
				t.Errorf("%+v is not where it is said to be", key)
			}
		}
	})
}
