package shape

import (
	"strings"

	"github.com/bpc/bpc/internal/syntax"
)

// FileField is the one key of a file reference.
var FileField = &Field{
	Key:         "$file",
	Description: "A file whose text stands here as a string. It is looked for beside the Blueprint, then in the include folders.",
	Type:        &Type{Kinds: []syntax.Kind{syntax.String}},
}

// Brief describes t in a few plain words.
func (t *Type) Brief() string {
	if len(t.Kinds) > 0 && t.Kinds[0] == syntax.Array && t.Elem == nil {
		return "a list"
	}
	if len(t.Enum) > 5 {
		return "a string"
	}
	return strings.ReplaceAll(t.String(), "`", "")
}

// Brief says what f holds and whether it may be left out, as in "a string, required".
func (f *Field) Brief() string {
	switch {
	case f.Required:
		return f.Type.Brief() + ", required"
	case f.Default != "":
		return f.Type.Brief() + ", by default `" + f.Default + "`"
	}
	return f.Type.Brief()
}
