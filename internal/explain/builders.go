package explain

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/internal/syntax/lua/builders"
)

// moduleNames turns a module's name into the one that scripts usually give it.
var moduleNames = strings.NewReplacer(builders.FlowModule+".", "F.", builders.BlueprintModule+".", "B.")

// builderMeanings lists the Lua builders and their keys.
func builderMeanings() (found []meaning) {
	for _, module := range []struct {
		prefix  string
		members []builders.Builder
	}{{"F.", builders.Flow}, {"B.", builders.Blueprint}, {"e:", builders.Methods}} {
		for _, b := range module.members {
			name := module.prefix + b.Name
			found = append(found, meaning{"builder", name, b.Doc, "in Lua, `" + b.Usage + "`", builderKeyList(&b)})
			found = append(found, builderKeys(name, &b)...)
		}
	}
	return found
}

func builderKeys(owner string, b *builders.Builder) (found []meaning) {
	for _, key := range b.Keys {
		m := meaning{kind: "key", name: owner + "." + key.Name, summary: key.Doc, lead: "a key in Lua"}
		if key.Required {
			m.lead += ", required"
		}
		for _, value := range key.Values {
			m.details += "- `" + value + "`\n"
		}
		if key.Table == nil {
			found = append(found, m)
			continue
		}
		m.details = builderKeyList(key.Table)
		found = append(append(found, m), builderKeys(m.name, key.Table)...)
	}
	return found
}

func builderKeyList(b *builders.Builder) string {
	var out strings.Builder
	for _, key := range b.Keys {
		required := ""
		if key.Required {
			required = " (required)"
		}
		fmt.Fprintf(&out, "- `%s`%s: %s\n", key.Name, required, key.Doc)
	}
	return out.String()
}
