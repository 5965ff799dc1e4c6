package ide

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// frontMatter returns an agent file up to the end of its front matter, which
// reads as YAML, if an offset lies in there. Otherwise it returns nil.
func (v *View) frontMatter(f *diag.File, offset int) *diag.File {
	start := strings.IndexByte(f.Text, '\n') + 1
	asText := slices.ContainsFunc(v.result.References, func(r compiler.Reference) bool {
		return sameFile(r.File, f) && strings.Contains(r.Path.File.Text[edit.LineStart(r.Path.File.Text, r.Path.Start):r.Path.Start], "$file")
	})
	if start == 0 || strings.TrimSpace(f.Text[:start]) != "---" || asText {
		return nil
	}
	end := len(f.Text)
	if i := strings.Index(f.Text[start-1:], "\n---"); i >= 0 {
		if end = start + i; offset == end {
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
	if c.site = c.locate(head, syntax.YAML, offset); c.site == nil {
		return nil
	}
	c.root, c.model = frontMatterType(), func() *compiler.Result { return c.result }
	return c.atHole()
}
