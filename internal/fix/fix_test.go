package fix

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/memfs"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

func TestAPlanLeavesOutWhatTouches(t *testing.T) {
	f := &diag.File{Text: "abcdefgh"}
	replace := func(start, end int, text string, safe bool) diag.Diagnostic {
		return diag.Diagnostic{Fixes: []diag.Fix{{Safe: safe, Edits: []diag.Edit{{Span: f.Span(start, end), NewText: text}}}}}
	}
	found := []diag.Diagnostic{
		replace(4, 6, "E", true), replace(0, 1, "A", true), replace(5, 7, "overlaps", true),
		replace(4, 4, "abuts", true), replace(4, 6, "twin", true), replace(8, 8, "?", false),
	}
	for guess, want := range map[bool]string{false: "AbcdEgh", true: "AbcdEgh?"} {
		if got := NewPlan(found, guess).Text(f); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFixKeepsAnEncodingThatIsAllowed(t *testing.T) {
	w := NewWorkspace(memfs.FS{})
	const text = `{"id": "é", "flow": {"kind": "seq", "children": []}%}`
	opts := compiler.Options{Levels: []compiler.Levels{{"file-encoding": "allow"}}}
	if _, _, err := w.Converge(t.Context(), "a.bp.json", source.Encode(strings.Replace(text, "%", ",", 1), "\xFE\xFF"), opts, false); err != nil {
		t.Fatal(err)
	}
	if got, want := w.Changes()[0].After, source.Encode(strings.Replace(text, "%", "", 1), "\xFE\xFF"); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func converge(t *testing.T, name, text string, guess bool) (*compiler.Result, int) {
	t.Helper()
	result, count, err := NewWorkspace(memfs.FS{}).Converge(t.Context(), name, []byte(text), compiler.Options{}, guess)
	if err != nil {
		t.Fatal(err)
	}
	return result, count
}

func fixed(t *testing.T, name, text string) string {
	t.Helper()
	result, _ := converge(t, name, text, true)
	return result.File.Text
}

func parses(r *compiler.Result) bool {
	return !slices.ContainsFunc(r.Diagnostics, func(d diag.Diagnostic) bool { return d.Rule == "syntax-error" })
}

func TestGuessesThatUndoEachOtherAreNotTaken(t *testing.T) {
	const text = `local B = require("bp_dsl")
local function judge(name, stop)
  return { name = name, kind = "rust_fn", spec = { fn_id = "f" }, verdict = { channel = "part", values = { "PASS", stop } } }
end
return { id = "t", agents = { judge("a", "BLOCKED"), judge("b", "BLOCKER") }, flow = B.pipeline {
  B.stage "a" { agent = "a", gate = true }, B.stage "b" { agent = "b", gate = true }, halt_on = { "BLOCKED" } } }`
	result, count := converge(t, "a.bp.lua", text, true)
	if left := NewPlan(result.Diagnostics, true).Count; count != 0 || left == 0 || result.File.Text != text {
		t.Errorf("%d fixes, with %d left, give\n%s", count, left, result.File.Text)
	}
}

func TestAFixIsSetOffFromAKeyword(t *testing.T) {
	const head = `local F = require("flow_dsl") return { id = "t", flow = F.assign { value = 1, at = nil or`
	if got := fixed(t, "a.bp.lua", head+`"$.a" } }`); got != head+` F.p("$.a") } }` {
		t.Errorf("got %s", got)
	}
}

func TestMoreSyntaxErrorsThanAreShownAreFixedInOneRun(t *testing.T) {
	const head = `{"id": "a", "flow": {"kind": "seq", "children": []}, "default_init_ctx": [`
	if got := fixed(t, "a.bp.json", head+strings.Repeat("[1,],", 1000)+"0]}"); got != head+strings.Repeat("[1],", 1000)+"0]}" {
		t.Errorf("%d trailing commas are left", strings.Count(got, ",]"))
	}
}

func TestNothingIsAddedToAnUnclosedString(t *testing.T) {
	for _, text := range []string{"{\n \"a\": {\"b\": \"c\n}", "{\n \"a\": [\"b \n}", "{\n \"a\": {\"\n}"} {
		if got := fixed(t, "a.bp.json", text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAStringWithAnAnchorOrATagStaysAString(t *testing.T) {
	for value, want := range map[string]string{
		"$.a":                                  "{op: path, at: $.a}",
		"{op: and, args: [$.a, $.b]}":          "{op: and, args: [{op: path, at: $.a}, {op: path, at: $.b}]}",
		"!!str $.a":                            "",
		"&p $.a\ndefault_init_ctx: {text: *p}": "",
		"{op: and, args: [&p $.a]}\ndefault_init_ctx: {text: *p}": "",
	} {
		const head = "id: a\nflow:\n  kind: let\n  at: $.x\n  value: "
		if got := fixed(t, "a.bp.yaml", head+value); got != head+cmp.Or(want, value) {
			t.Errorf("%q became %q", value, strings.TrimPrefix(got, head))
		}
	}
}

// FuzzFix asks that fixes converge, and that no round makes a readable Blueprint unreadable.
// Its seeds are every rule's bad example, also with CRLF.
func FuzzFix(f *testing.F) {
	names := []string{"a.bp.yaml", "a.bp.json", "a.bp.lua"}
	for _, rule := range rules.All() {
		format := map[syntax.Format]uint8{syntax.JSON: 1, syntax.Lua: 2}[rule.Bad.Format]
		f.Add(rule.Bad.Text, format, true)
		f.Add(strings.ReplaceAll(rule.Bad.Text, "\n", "\r\n"), format, false)
	}
	f.Fuzz(func(t *testing.T, text string, format uint8, guess bool) {
		name := names[int(format)%len(names)]
		result, _ := converge(t, name, text, guess)
		// Fixes are left if they undo each other, or would uncover a script's next error. They must still parse.
		if plan := NewPlan(result.Diagnostics, guess); plan.Count > 0 {
			next, _ := compiler.Compile(t.Context(), name, []byte(plan.Text(result.File)), compiler.Options{})
			if _, more := converge(t, name, result.File.Text, guess); more > 0 || parses(result) && !parses(next) {
				t.Fatalf("fixes are left in\n%s\nwhich would make it\n%s", result.File.Text, next.File.Text)
			}
		}
		if crlfOnly := func(s string) bool { return strings.Count(s, "\n") == strings.Count(s, "\r\n") }; strings.Contains(text, "\r\n") && crlfOnly(text) && !crlfOnly(result.File.Text) {
			t.Fatalf("a fix added a bare line feed: %q", result.File.Text)
		}
	})
}
