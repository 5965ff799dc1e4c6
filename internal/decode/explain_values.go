package decode

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/condition"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// value reports n, which the schema refused as a value of type want.
func (e *explainer) value(n *syntax.Node, want *shape.Type) {
	switch {
	case syntax.Unclosed(n), n.Span.Start == n.Span.End && syntax.Unclosed(n.Parent()): // the syntax error is the mistake
	case e.earlyTarget(n, want), want.Path && (e.standIn(n) || e.builtTarget(n)):
	case !want.Takes(n.Kind):
		e.wrongType(n, want)
	case want.Path:
		e.path(n)
	case len(want.Enum) > 0:
		e.enum(n, want)
	case n.Kind == syntax.Number:
		e.number(n, want)
	case want.Name == "Version" && !isSemver(n.Text): // the schema's pattern stops a digit short of 64 bits
		e.report(syntax.Problem(n, "invalid-value", "%s must be a version of three numbers, but this is %s",
			nameOf(n), syntax.Quote(n.Text))).
			help(versionHelp)
	}
}

const versionHelp = "write \"0.1.0\", or leave the key out; a version of your own goes in `metadata.version_label`"

func (e *explainer) path(n *syntax.Node) {
	_, err := blueprint.ParsePath(n.Text)
	malformed, ok := errors.AsType[*blueprint.PathError](err)
	if !ok {
		e.earlyRoot(n)
		return
	}
	p := e.report(syntax.Problem(n, "invalid-path", "%s is not a valid path: %s", syntax.Quote(n.Text), malformed.Reason))
	if n.Text != "" {
		p.Span = syntax.Within(n, malformed.Start, malformed.End)
	}
	if meant, ok := mendPath(n.Text); ok {
		p.help("did you mean %s?", syntax.Quote(meant)).fix(guess, "change to "+syntax.Quote(meant))(edit.String(n, meant))
	} else if malformed.IntoList {
		p.help("read the whole list, and fan out over it or hand it to an agent")
	} else {
		p.help("a path looks like `$`, `$.plan.title` or `$.parts[\"notes.md\"]`")
	}
}

var looseBrackets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\['([^'"]+)'\]|\[([\pL_][\pL\pN_.-]*)\]`) })

// mendPath undoes the usual slips: no root, a stray dot, a key in the wrong quotes.
func mendPath(text string) (string, bool) {
	text = strings.TrimSpace(text)
	if text == "" || strings.ContainsAny(text, "{}/ ") || strings.Contains(text, "..") {
		return "", false
	}
	if !strings.HasPrefix(text, "ctx.") && !strings.HasPrefix(text, "$[") {
		text = "$." + strings.TrimPrefix(strings.TrimPrefix(text, "$"), ".")
	}
	text = looseBrackets().ReplaceAllString(strings.TrimSuffix(text, "."), `["$1$2"]`)
	_, err := blueprint.ParsePath(text)
	return text, err == nil && condition.PlainPath(text)
}

func (e *explainer) enum(n *syntax.Node, want *shape.Type) {
	holder := n.Parent()
	if e.typeAt(holder).Name == "Target" {
		p := e.report(syntax.Problem(n, "invalid-value",
			"`at` must be a path, since it is written to, but its `op` is %s", syntax.Quote(n.Text)))
		p.help("give a path such as `$.done`")
		if value := holder.Get("value"); n.Text == "lit" && isPath(value) {
			p.fix(guess, "make it a `path` expression")(edit.LitToPath(holder))
		}
		return
	}
	values := shape.Texts(want.Enum)
	p := e.report(syntax.Problem(n, "invalid-value", "%s cannot be %s", nameOf(n), syntax.Quote(n.Text)))
	meant, ok := synonyms[strings.ToLower(n.Text)], true
	if !slices.Contains(values, meant) {
		meant, ok = near.Suggest(n.Text, values)
	}
	if !ok {
		p.help("use %s", want)
		return
	}
	p.help("did you mean `%s`?", meant).fix(guess, "change to `"+meant+"`")(edit.String(n, meant))
}

// synonyms are what other languages call a value, which spelling would miss or mistake.
var synonyms = map[string]string{
	"==": "eq", "!=": "ne", "<": "lt", "<=": "lte", ">": "gt", ">=": "gte", "le": "lte", "ge": "gte", "neq": "ne", "equals": "eq",
	"literal": "lit", "const": "lit", "length": "len", "if": "branch", "while": "loop", "sequence": "seq", "parallel": "fanout",
	"off": "allow", "ignore": "allow", "warning": "warn", "error": "deny",
}

func (e *explainer) number(n *syntax.Node, want *shape.Type) {
	p := e.report(syntax.Problem(n, "invalid-value", "%s must be a whole number from 0 to %s, but this is %s",
		nameOf(n), want.Max, numeral(n)))
	whole, fraction, _ := strings.Cut(n.Text, ".")
	switch {
	case syntax.FormatOf(n) == syntax.Computed && fraction != "":
		p.help("in Lua, `/` and `^` always give a float: use `//` or `math.floor`")
	case isDigits(whole) && fraction != "" && strings.Trim(fraction, "0") == "" && len(whole) < len(want.Max):
		p.help("write `%s`: the engine takes no point or exponent in a whole number", whole).
			fix(safe, "change to `"+whole+"`")(replace(n, whole))
	case isDigits(n.Text) || n.Text[0] == '-':
		p.help("give a number in that range")
	default:
		p.help("write it in digits alone, with no point or exponent")
	}
}

// isPath reports whether n spells one plain path. To the engine `$.a == 1` is a path too, but no fix may make it one.
func isPath(n *syntax.Node) bool {
	if !n.Is(syntax.String) || syntax.FormatOf(n) == syntax.Text {
		return false
	}
	_, err := blueprint.ParsePath(n.Text)
	return err == nil && condition.PlainPath(n.Text)
}

// replace writes text in the place of n.
func replace(n *syntax.Node, text string) (diag.Edit, bool) {
	return diag.Edit{Span: n.Span, NewText: text}, edit.Editable(n)
}
