package source

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bpc/bpc/internal/syntax"
)

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		data       string
		format     syntax.Format
		text, rule string
		ok         bool
	}{
		{"é\r\n", syntax.JSON, "é\r\n", "", true},
		{"\xEF\xBB\xBFé", syntax.JSON, "é", "file-encoding", true},
		{"\xEF\xBB\xBF# é", syntax.YAML, "# é", "", true},
		{"\xEF\xBB\xBFa: 1\nb: 2", syntax.YAML, "a: 1\nb: 2", "file-encoding", true},
		{"\xEF\xBB\xBF", syntax.Text, "", "file-encoding", true},
		{"\xFF\xFE\xE9\x00\x3D\xD8\x80\xDE", syntax.YAML, "é🚀", "file-encoding", true},
		{"\xFE\xFF\x00\xE9", syntax.Lua, "é", "file-encoding", true},
		{"caf\xE9 au lait", syntax.JSON, "caf", "syntax-error", false},
		{"\xEF\xBB\xBFcaf\xE9 au lait", syntax.Text, "caf", "syntax-error", false},
		{"{\x00}\x00", syntax.JSON, "{", "syntax-error", false},
		{"\xFF\xFE\x00\x00{\x00\x00\x00", syntax.JSON, "", "syntax-error", false},
		{"\xFF\xFEa\x00\x3D\xD8b\x00", syntax.JSON, "a\uFFFDb", "syntax-error", false},
	} {
		f, problems, ok := Decode("f", []byte(c.data), c.format)
		rule := ""
		for _, p := range problems {
			rule += p.Rule
		}
		if f.Text != c.text || rule != c.rule || ok != c.ok {
			t.Errorf("%q as %s: got %q, %q, %v", c.data, c.format, f.Text, rule, ok)
		}
		if again := string(Encode(f.Text, f.BOM)); ok && again != c.data {
			t.Errorf("%q is saved again as %q", c.data, again)
		}
	}
}

func TestSizeLimits(t *testing.T) {
	for format, limit := range map[syntax.Format]int{syntax.JSON: 16 << 20, syntax.Text: 16 << 20, syntax.YAML: 8 << 20, syntax.Lua: 8 << 20} {
		data := bytes.Repeat([]byte(" "), limit+1)
		if _, _, ok := Decode("f", data[:limit], format); !ok {
			t.Errorf("%s of %d bytes is refused", format, limit)
		}
		if _, problems, ok := Decode("f", data, format); ok || problems[0].Rule != "limit-exceeded" {
			t.Errorf("%s of one byte more: %v", format, problems)
		}
	}
}

func TestDiskReadsOnlyRegularFilesUpToTheLimit(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "f")
	if err := os.WriteFile(file, []byte(strings.Repeat("x", 100)), 0o600); err != nil {
		t.Fatal(err)
	}
	if data, err := (Disk{}).ReadFile(file, 10); len(data) != 11 || err != nil {
		t.Errorf("read %d bytes, %v", len(data), err)
	}
	for path, want := range map[string]string{dir: "it is a folder", os.DevNull: "it is not a regular file", file + "x": "it does not exist"} {
		if _, err := (Disk{}).ReadFile(path, 10); err == nil || Reason(err) != want {
			t.Errorf("%s: %v, want %s", path, err, want)
		}
	}
}
