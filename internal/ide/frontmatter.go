package ide

import (
	"strings"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// frontMatter returns an agent file up to the end of its front matter, which
// reads as YAML, if an offset lies in there. Otherwise it returns nil.
func (v *View) frontMatter(f *diag.File, offset int) *diag.File {
	start := strings.IndexByte(f.Text, '\n') + 1
	// What `$file` brings in is one string, whatever its first lines look like.
	asText := find(v.result.Value, func(n *syntax.Node) bool {
		return n.Kind == syntax.String && syntax.FormatOf(n) == syntax.Text && sameFile(n.Span.File, f) && n.Span.Start < start
	}) != nil
	if start == 0 || strings.TrimSpace(f.Text[:start]) != "---" || asText {
		return nil
	}
	end := len(f.Text)
	if i := strings.Index(f.Text[start-1:], "\n---"); i >= 0 {
		end = start + i
		if offset == end {
			return nil
		}
	}
	if offset < start || offset > end {
		return nil
	}
	return &diag.File{Name: f.Name, Text: f.Text[:end]}
}

func (c *completer) inFrontMatter(f *diag.File, offset int) []offer {
	head := c.frontMatter(f, offset)
	if head == nil {
		return nil
	}
	c.site = c.locate(head, syntax.YAML, offset)
	if c.site == nil {
		return nil
	}
	c.root, c.model = frontMatterType(), func() *compiler.Result { return c.result }
	return c.atHole()
}
