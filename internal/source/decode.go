package source

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// MaxSize is the largest file of any format that is read.
const MaxSize = 16 << 20

// Limit returns the size of the largest file of a format that is read.
func Limit(format syntax.Format) int {
	if format == syntax.YAML || format == syntax.Lua {
		return 8 << 20
	}
	return MaxSize
}

const bomUTF8 = "\xEF\xBB\xBF"

// encodings has each way of saving a file, by its byte-order mark.
var encodings = map[string]encoding.Encoding{
	"":         encoding.Nop,
	bomUTF8:    unicode.UTF8BOM,
	"\xFF\xFE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
	"\xFE\xFF": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
}

// Decode turns a file's bytes into text. If ok is false the one problem says why
// it cannot be read; otherwise there is at most a file-encoding warning.
// The file is never nil, and is always valid UTF-8.
func Decode(name string, data []byte, format syntax.Format) (f *diag.File, problems []diag.Diagnostic, ok bool) {
	f = &diag.File{Name: name}
	refuse := func(rule string, at int, message, help string) (*diag.File, []diag.Diagnostic, bool) {
		return f, []diag.Diagnostic{{Rule: rule, Span: f.Span(at, at), Message: message, Help: help}}, false
	}
	if limit := Limit(format); len(data) > limit {
		return refuse("limit-exceeded", 0,
			fmt.Sprintf("the file is larger than %d MiB, which is bpc's limit for %s", limit>>20, format), "split it into smaller files")
	}
	for bom := range encodings {
		if bom != "" && bytes.HasPrefix(data, []byte(bom)) {
			f.BOM = bom
		}
	}
	// BOMOverride passes what follows a UTF-8 mark through unchecked, hence the chain.
	var text strings.Builder
	text.Grow(len(data))
	decoder := transform.NewWriter(&text, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
	_, err := decoder.Write(data)
	err = cmp.Or(err, decoder.Close())
	f.Text = text.String()
	const resave = "save the file as UTF-8"
	if at := strings.IndexByte(f.Text, 0); at >= 0 && format != syntax.Text && format != syntax.Lua {
		f.Text = f.Text[:at]
		return refuse("syntax-error", at,
			"the file holds a NUL byte: it is binary, or in UTF-16 with no byte-order mark, or in UTF-32", resave)
	}
	switch {
	case err != nil:
		return refuse("syntax-error", len(f.Text),
			"the file is not UTF-8 from here on: it is binary, or in an older encoding such as Windows-1252", resave)
	case f.BOM == "" || f.BOM == bomUTF8 && format == syntax.YAML && yamlBearsMark(f.Text):
		return f, nil, true
	case f.BOM != bomUTF8 && f.Text != "" && !bytes.Equal(Encode(f.Text, f.BOM), data):
		return refuse("syntax-error", max(0, strings.Index(f.Text, "\uFFFD")), "the file starts as UTF-16, but is damaged here", resave)
	}
	return f, []diag.Diagnostic{encodingWarning(f, format)}, true
}

// Lenient returns the text of a file with whatever does not decode replaced. It is for telling what kind of file that is.
func Lenient(data []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data) // these decoders refuse nothing
	return string(text)
}

// yamlBearsMark reports whether the engine reads a YAML text rightly behind a byte-order
// mark. It skips the mark but counts it as a column, which indents a key on the first line.
func yamlBearsMark(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return text == "" || strings.ContainsRune("#\r\n{", rune(text[0]))
}

func encodingWarning(f *diag.File, format syntax.Format) diag.Diagnostic {
	message := "the file is saved as UTF-16, which the engine refuses"
	if f.BOM == bomUTF8 {
		message = "the file starts with a byte-order mark, which the engine refuses"
		switch format {
		case syntax.Text:
			message = "the file starts with a byte-order mark, which the engine takes for part of the text"
		case syntax.YAML:
			message = "the file starts with a byte-order mark, which the engine takes for an indent of the first line"
		}
	}
	return diag.Diagnostic{
		Rule:    "file-encoding",
		Span:    f.Span(0, 0),
		Message: message,
		Help:    "save it as UTF-8 with no byte-order mark",
		Fixes:   []diag.Fix{{Title: "save as plain UTF-8", Safe: true, PlainUTF8: true}},
	}
}

// Encode is the inverse of Decode: it saves text in the way that bom stands for.
func Encode(text, bom string) []byte {
	data, _ := encodings[bom].NewEncoder().Bytes([]byte(text)) // these encode every code point
	return data
}
