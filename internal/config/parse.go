package config

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

// The keys of the file, and of one of its overrides.
var (
	fileKeys     = []string{"engine", "include", "lints", "pedantic", "fn_ids", "init_ctx", "exclude", "overrides"}
	overrideKeys = []string{"engine", "include", "lints", "pedantic", "fn_ids", "init_ctx", "files"}
)

// otherWords are what other tools call our keys.
var otherWords = map[string]string{
	"levels": "lints", "rules": "lints", "ignore": "exclude", "paths": "files", "glob": "files", "launch": "init_ctx",
}

type parser struct{ problems []diag.Diagnostic }

func parse(name string, src []byte) (*file, []diag.Diagnostic) {
	f := &file{name: name, dir: filepath.Dir(name)}
	text, problems, ok := source.Decode(name, src, syntax.YAML)
	if !ok {
		return f, asErrors(problems)
	}
	if isBlank(text.Text) {
		return f, nil
	}
	doc := yaml.Parse(text)
	if len(doc.Problems) > 0 {
		return f, asErrors(doc.Problems)
	}
	var p parser
	if p.object(doc.Root, "the configuration", fileKeys) {
		f.exclude = p.globs(doc.Root.Get("exclude"))
		f.sections = append(f.sections, p.section(doc.Root))
		f.sections = append(f.sections, p.overrides(doc.Root.Get("overrides"))...)
	}
	slices.SortStableFunc(p.problems, func(a, b diag.Diagnostic) int { return a.Span.Start - b.Span.Start })
	return f, asErrors(p.problems)
}

// isBlank reports whether text has only comments, which is no Blueprint but a fine configuration.
func isBlank(text string) bool {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			return false
		}
	}
	return true
}

func asErrors(problems []diag.Diagnostic) []diag.Diagnostic {
	for i := range problems {
		problems[i].Severity = diag.Error
	}
	return problems
}

func (p *parser) report(d diag.Diagnostic, help string) {
	d.Help = help
	p.problems = append(p.problems, d)
}

func (p *parser) is(n *syntax.Node, kind syntax.Kind, what string) bool {
	if !syntax.Unset(n) && n.Kind != kind {
		p.report(syntax.Problem(n, "wrong-type", "%s must be %s, but is %s", what, kind, n.Kind), "")
	}
	return n.Is(kind)
}

func (p *parser) object(n *syntax.Node, what string, keys []string) bool {
	if !p.is(n, syntax.Object, what) {
		return false
	}
	for _, member := range n.Children {
		if !slices.Contains(keys, member.Key) {
			d := syntax.KeyProblem(member, "unknown-field", "%s has no key %s", what, syntax.Quote(member.Key))
			p.misspeltKey(d, member, keys, "its keys are `"+strings.Join(keys, "`, `")+"`")
		}
	}
	return true
}

func (p *parser) misspeltKey(d diag.Diagnostic, member *syntax.Node, keys []string, help string) {
	meant, ok := near.Suggest(member.Key, keys)
	if other := otherWords[member.Key]; slices.Contains(keys, other) {
		meant, ok = other, true
	}
	if ok && member.Parent().Get(meant) == nil {
		help = fmt.Sprintf("did you mean %q?", meant)
		if e, ok := edit.Key(member, meant); ok {
			d.Fixes = []diag.Fix{{Title: fmt.Sprintf("change to %q", meant), Edits: []diag.Edit{e}}}
		}
	}
	p.report(d, help)
}

func (p *parser) overrides(list *syntax.Node) (sections []section) {
	if !p.is(list, syntax.Array, "`overrides`") {
		return nil
	}
	for _, n := range list.Children {
		before := len(p.problems)
		if !p.object(n, "an override", overrideKeys) {
			continue
		}
		files := p.globs(n.Get("files"))
		if len(files) == 0 && len(p.problems) == before {
			p.report(syntax.Problem(n, "missing-field", "an override needs `files`"),
				"say which Blueprints it is for, as in `files: [\"legacy/**\"]`")
		}
		s := p.section(n)
		s.files = files
		sections = append(sections, s)
	}
	return sections
}

func (p *parser) section(n *syntax.Node) section {
	s := section{engine: p.engine(n.Get("engine")), lints: p.lints(n.Get("lints")), include: p.strings(n.Get("include"))}
	if pedantic := n.Get("pedantic"); p.is(pedantic, syntax.Bool, "`pedantic`") {
		s.pedantic = new(pedantic.Text == "true")
	}
	if ids := n.Get("fn_ids"); !syntax.Unset(ids) {
		s.fnIDs = []string{}
		for _, id := range p.strings(ids) {
			s.fnIDs = append(s.fnIDs, id.Text)
		}
	}
	if launch := n.Get("init_ctx"); p.is(launch, syntax.String, "`init_ctx`, the name of a launch file,") {
		s.initCtx = launch
	}
	return s
}

func (p *parser) engine(n *syntax.Node) *blueprint.Engine {
	if syntax.Unset(n) {
		return nil
	}
	text := n.Text
	if n.Kind == syntax.Number {
		// As a number, 0.30 would be 0.3.
		text = n.Span.Text()
	} else if !p.is(n, syntax.String, "`engine`") {
		return nil
	}
	engine, err := blueprint.ParseEngine(text)
	if err != nil {
		p.report(syntax.Problem(n, "invalid-value", "%s", err), "")
	}
	return &engine
}

func (p *parser) lints(n *syntax.Node) compiler.Levels {
	if !p.is(n, syntax.Object, "`lints`") {
		return nil
	}
	levels := compiler.Levels{}
	for _, member := range n.Children {
		if !rules.KnownLintKey(member.Key) {
			d := syntax.KeyProblem(member, "unknown-lint-kind", "no rule is named %s", syntax.Quote(member.Key))
			p.misspeltKey(d, member, rules.LintKeys(), "`bpc explain` lists the rules")
		}
		level := blueprint.Level(member.Text)
		if level != blueprint.Allow && level != blueprint.Warn && level != blueprint.Deny {
			p.report(syntax.Problem(member, "invalid-value",
				"the level of %s must be `allow`, `warn` or `deny`", syntax.Quote(member.Key)), "")
		}
		levels[member.Key] = level
	}
	return levels
}

// strings reads a list of strings, or one string by itself.
func (p *parser) strings(n *syntax.Node) (items []*syntax.Node) {
	if n.Is(syntax.String) {
		return []*syntax.Node{n}
	}
	if syntax.Unset(n) || !p.is(n, syntax.Array, "`"+n.Key+"`") {
		return nil
	}
	for _, item := range n.Children {
		if p.is(item, syntax.String, "an entry of `"+n.Key+"`") {
			items = append(items, item)
		}
	}
	return items
}

func (p *parser) globs(n *syntax.Node) (list globs) {
	for _, item := range p.strings(n) {
		switch {
		case strings.Contains(item.Text, `\`):
			p.report(syntax.Problem(item, "invalid-value", "a glob cannot hold a backslash"), "write folders with `/`, on Windows too")
		case strings.HasPrefix(item.Text, "!"):
			p.report(syntax.Problem(item, "invalid-value", "a glob cannot be negated with `!`"), "list only what should match")
		case slices.Contains(strings.Split(item.Text, "/"), ".."):
			p.report(syntax.Problem(item, "invalid-value", "a glob cannot reach outside this file's folder with `..`"),
				"move the file to a folder that holds what it names")
		case item.Text == "":
			p.report(syntax.Problem(item, "invalid-value", "a glob cannot be empty"), "for everything, write `\"**\"`")
		case path.Clean(item.Text) == ".":
			list = append(list, "**")
		case !doublestar.ValidatePattern(item.Text):
			p.report(syntax.Problem(item, "invalid-value", "%s is not a glob", syntax.Quote(item.Text)), "close each `[` and `{`")
		default:
			list = append(list, NewGlob(strings.TrimSuffix(item.Text, "/")))
		}
	}
	return list
}
