package lsp

import (
	"path/filepath"
	"testing"
)

func TestSpellingsOfOneFile(t *testing.T) {
	seen := map[string]bool{}
	for _, spellings := range [][]string{
		{"file:///a%20b/%C3%A9.json", "file:///a b/é.json", "FILE://localhost/a%20b/%c3%a9.json", "file:/a%20b/x/../é.json"},
		{"file:///c%3A/a.json", "file:///C:/a.json", "file:///c:/a.json", "file://C:/a.json", "file:///C%3a/a.json"},
		{"file:///a%23%3F+.json", "file:///a#?+.json", "file:///a%23%3f%2B.json"},
		{"file:///100%25.json", "file:///100%.json"},
		{"file:///100%2525.json"},
		{"untitled:Untitled-1"},
		{"git:/a b/é.json"},
	} {
		key := keyOf(spellings[0])
		if seen[key] {
			t.Errorf("%s is taken for another file", spellings[0])
		}
		seen[key] = true
		for _, uri := range spellings {
			if got := keyOf(uri); got != key {
				t.Errorf("%s is %s, want %s", uri, got, key)
			}
		}
	}
}

func TestAFileIsSpeltLikeItsNeighbour(t *testing.T) {
	for _, c := range []struct{ beside, relative, want string }{
		{"file:///c%3A/p/a.json", "x y/#é.md", "file:///c%3A/p/x%20y/%23%C3%A9.md"},
		{"file:///c:/p/a.json", "../b.md", "file:///c:/b.md"},
		{"file:///%c3%a9/p/a.json", "../q/b.md", "file:///%c3%a9/q/b.md"},
		{"file:///p/a.json", "../q/b.md", "file:///q/b.md"},
	} {
		path := filepath.Join(filepath.Dir(keyOf(c.beside)), c.relative)
		if got := uriOf(path, c.beside); got != c.want || keyOf(got) != path {
			t.Errorf("%s beside %s: got %s, want %s", c.relative, c.beside, got, c.want)
		}
	}
}
