package ide

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/shape"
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

// Hover explains what is under the cursor, or returns nil.
func (v *View) Hover(f *diag.File, offset int) *Hover {
	v = v.recovered()
	for _, explain := range []func(*page, *diag.File, int) diag.Span{v.hoverBuilder, v.hoverPath, v.hoverName, v.hoverStage, v.hoverVerdict, v.hoverFile, v.hoverFormat} {
		var p page
		if span := explain(&p, f, offset); len(p.markdown) > 0 {
			return &Hover{span, strings.Join(p.markdown, "\n\n"), strings.Join(p.plain, "\n\n")}
		}
	}
	return nil
}

func (v *View) hoverPath(p *page, f *diag.File, offset int) diag.Span {
	a := v.index().accessAt(f, offset)
	if a == nil {
		return diag.Span{}
	}
	v.describePath(p, a)
	return a.span()
}

func (v *View) hoverName(p *page, f *diag.File, offset int) diag.Span {
	m := v.index().mentionAt(f, offset)
	if m == nil || !m.literal() {
		return diag.Span{}
	}
	v.describeName(p, m)
	return m.spanAt(f, offset)
}

func (v *View) hoverFile(p *page, f *diag.File, offset int) diag.Span {
	for _, link := range v.Links(f) {
		if touches(link.Span, f, offset) {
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
	if v.formatOf(f) == syntax.Text {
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
		if i := slices.IndexFunc(values, func(value shape.Value) bool { return value.Text == n.Text }); i >= 0 && values[i].Description != "" {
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
	for _, known := range []*shape.Field{fileField, shape.Newest("Agent").Field("$agent_md")} {
		from := max(0, offset-len(known.Key))
		if i := strings.Index(f.Text[from:min(len(f.Text), offset+len(known.Key))], known.Key); i >= 0 {
			describeField(p, known)
			return f.Span(from+i, from+i+len(known.Key))
		}
	}
	return diag.Span{}
}
