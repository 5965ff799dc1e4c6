package ide

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/yaml"
)

// A Hover explains the text of a span.
type Hover struct {
	Span     diag.Span
	Markdown string
	// Plain says the same for an editor that shows no Markdown.
	Plain string
}

// Hover explains what is under the cursor, or returns nil. In a shared file, it tells
// what all the Blueprints that read it agree on, and then what holds in each.
func (v *View) Hover(f *diag.File, offset int) *Hover {
	var span diag.Span
	var pages []*page
	var names []codes
	for _, r := range v.readersOf(f) {
		at, p := r.recovered().hover(f, offset)
		if p == nil {
			continue
		}
		i := slices.IndexFunc(pages, func(other *page) bool { return slices.Equal(other.markdown, p.markdown) })
		if i < 0 {
			i, pages, names = len(pages), append(pages, p), append(names, nil)
		}
		span, names[i] = cmp.Or(span, at), append(names[i], r.name())
	}
	if pages == nil {
		return nil
	}
	p := merge(pages, names)
	return &Hover{span, strings.Join(p.markdown, "\n\n"), strings.Join(p.plain, "\n\n")}
}

// merge makes one page of several, each of which holds in the Blueprints of some names.
func merge(pages []*page, names []codes) *page {
	all := new(page)
	common := func(paragraph string) bool {
		return !slices.ContainsFunc(pages, func(p *page) bool { return !slices.Contains(p.markdown, paragraph) })
	}
	take := func(p *page, shared bool) {
		for i, paragraph := range p.markdown {
			if common(paragraph) == shared {
				all.markdown, all.plain = append(all.markdown, paragraph), append(all.plain, p.plain[i])
			}
		}
	}
	take(pages[0], true)
	for i, p := range pages[:min(len(pages), mostListed)] {
		if slices.ContainsFunc(p.markdown, func(paragraph string) bool { return !common(paragraph) }) {
			all.add("**In** %s:", names[i])
			take(p, false)
		}
	}
	if len(pages) > mostListed {
		all.add("It differs again in %s.", slices.Concat(names[mostListed:]...))
	}
	return all
}

func (v *View) hover(f *diag.File, offset int) (diag.Span, *page) {
	for _, explain := range []func(*page, *diag.File, int) diag.Span{
		v.hoverBuilder, v.hoverPath, v.hoverInTest, v.hoverName, v.hoverFile, v.hoverFormat,
	} {
		p := &page{file: f}
		if span := explain(p, f, offset); len(p.markdown) > 0 {
			return span, p
		}
	}
	return diag.Span{}, nil
}

func (v *View) hoverPath(p *page, f *diag.File, offset int) diag.Span {
	accesses := v.accessesAt(f, offset)
	if len(accesses) == 0 {
		return diag.Span{}
	}
	v.describePath(p, accesses)
	return textSpan(accesses[0].At)
}

// hoverName explains a name, a stage, a verdict or a declared key. One Lua string may be several of these.
func (v *View) hoverName(p *page, f *diag.File, offset int) diag.Span {
	found := slices.DeleteFunc(v.under(f, offset), func(o occurrence) bool { return !o.spelt })
	if len(found) == 0 {
		return diag.Span{}
	}
	span, _ := found[0].spanAt(f, offset)
	for _, o := range firstOfEach(slices.Clone(found), func(o occurrence) symbols.Kind { return o.kind }) {
		if o.kind == stageKind {
			v.describeStage(p, o)
		} else if o.isName() {
			v.describeName(p, o)
		}
	}
	switch at := found[0]; {
	case len(p.markdown) > 0:
	case at.kind != keyKind:
		v.describeVerdict(p, v.survey(f, true).gatherAt(at))
		if at.placed && len(p.markdown) == 0 && len(v.declaredAt(at.place)) > 0 {
			p.heading("value", at.text)
			v.describeDeclared(p, at.place)
		}
	case at.variable:
		p.heading("variable", strings.Join(at.place.Keys, "."))
		for _, o := range found {
			v.describeVariable(p, o)
		}
	case at.placed && len(v.declaredAt(at.place)) > 0:
		p.heading("key", at.text)
		v.describeDeclared(p, at.place)
	}
	return span
}

func (v *View) hoverFile(p *page, f *diag.File, offset int) diag.Span {
	for _, link := range v.Links(f) {
		if touches(link.Span, f, offset) && !isTest(f) {
			p.heading("file", link.Target.Name)
			for _, a := range v.result.Blueprint.Agents {
				if a.Name != nil && sameFile(a.Name.Src.Span.File, link.Target) {
					v.describeAgent(p, a.Name.Text)
					break
				}
			}
			return link.Span
		}
	}
	return diag.Span{}
}

// hoverBuilder explains a Lua builder or one of its keys, from the tokens alone.
func (v *View) hoverBuilder(p *page, f *diag.File, offset int) diag.Span {
	if v.formatOf(f) != syntax.Lua {
		return diag.Span{}
	}
	s := scanScript(f.Text)
	i := sort.Search(len(s.tokens), func(i int) bool { return s.tokens[i].End > offset })
	if i == len(s.tokens) || s.tokens[i].Start > offset {
		return diag.Span{}
	}
	if key := s.frames[i].builderKey(s.text(i)); key != nil && s.text(i+1) == "=" {
		p.add("**%s**", key.Name)
		p.add("%s", key.Doc)
	} else if b := s.builderAt(i); b != nil {
		p.add("`%s`", b.Usage)
		p.add("%s", b.Doc)
	}
	return f.Span(s.tokens[i].Start, s.tokens[i].End)
}

// hoverFormat gives the schema's words for a key, or for an enum's value.
func (v *View) hoverFormat(p *page, f *diag.File, offset int) diag.Span {
	tree, root := v.result.Value, shape.Root(v.host.Engine)
	if isTest(f) {
		tree, root = v.readTest(f).Root, shape.Tests()
	} else if v.formatOf(f) == syntax.Text {
		head := v.frontMatter(f, offset)
		if head == nil {
			return diag.Span{}
		}
		tree, root = yaml.Parse(head).Root, frontMatterType()
	}
	onKey := func(n *syntax.Node) bool {
		return touches(n.KeySpan, f, offset) && syntax.KeyFormatOf(n) != syntax.Computed && unquoted(n.KeySpan).Text() == n.Key
	}
	n := find(tree, func(n *syntax.Node) bool {
		return onKey(n) || n.Kind == syntax.String && touches(n.Span, f, offset) && syntax.FormatOf(n) != syntax.Computed
	})
	if n == nil || n.Parent() == nil {
		return v.hoverReferenceKey(p, f, offset)
	}
	holder, t := typeBelow(root, n.Parent()).Of(n.Parent()), typeBelow(root, n)
	switch known := holder.Field(n.Key); {
	case !onKey(n):
		if t == nil {
			return diag.Span{}
		}
		values := t.Enum
		if holder != nil && n.Key == holder.Tag {
			values = cmp.Or(typeBelow(root, n.Parent()), holder).Tags()
		}
		if i := slices.IndexFunc(values, func(value shape.Value) bool { return value.Text == n.Text }); i >= 0 &&
			values[i].Description != "" {
			p.add("**%s**", n.Text)
			p.add("%s", values[i].Description)
		}
		return syntax.Mark(n)
	case known != nil:
		describeField(p, known)
	case typeName(holder) == "Lints":
		describeLintKey(p, n.Key)
	}
	return unquoted(n.KeySpan)
}

// hoverReferenceKey explains `$file` and `$agent_md`, which are gone from the tree once expanded.
func (v *View) hoverReferenceKey(p *page, f *diag.File, offset int) diag.Span {
	for _, known := range []*shape.Field{shape.FileField, shape.Newest("Agent").Field("$agent_md")} {
		from := max(0, offset-len(known.Key))
		if i := strings.Index(f.Text[from:min(len(f.Text), offset+len(known.Key))], known.Key); i >= 0 {
			describeField(p, known)
			return f.Span(from+i, from+i+len(known.Key))
		}
	}
	return diag.Span{}
}
