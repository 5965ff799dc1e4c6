package ide

import (
	"slices"

	"github.com/bpc/bpc/internal/syntax/edit"
)

// An offer is a completion before it is put in the file's notation.
type offer struct {
	label, detail, doc string
	kind               CompletionKind
	// value is what to write. With a key, it is a member to add.
	value edit.Draft
	// members writes an object's members without its brackets.
	members bool
	// asItem starts a block list with the value.
	asItem bool
	// comma parts the value from the Lua field on the next line.
	comma bool
	// scalar marks a key whose value is one of a few words.
	scalar bool
	// askAgain is Completion.AskAgain.
	askAgain bool
}

func textOffer(kind CompletionKind, text, detail, doc string) offer {
	return offer{label: oneLine(text), detail: oneLineOrEmpty(detail), doc: doc, kind: kind, value: edit.Str("", text)}
}

func offersOf(kind CompletionKind, detail string, texts []string) (offers []offer) {
	for _, text := range texts {
		offers = append(offers, textOffer(kind, text, detail, ""))
	}
	return distinct(offers)
}

func mapValues(offers []offer, change func(edit.Draft) edit.Draft) []offer {
	for i := range offers {
		offers[i].value = change(offers[i].value)
	}
	return offers
}

func distinct(offers []offer) []offer {
	return firstOfEach(offers, func(o offer) string { return o.value.Text })
}

// firstOfEach drops the items whose key an earlier one has.
func firstOfEach[T any, K comparable](items []T, key func(T) K) []T {
	seen := make(map[K]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		again := seen[key(item)]
		seen[key(item)] = true
		return again
	})
}

// asKeys makes members of offered strings, whose values are left to the author.
func asKeys(offers []offer) []offer {
	for i, o := range offers {
		offers[i].kind, offers[i].value = CompletionKey, edit.Draft{Key: o.value.Text}
	}
	return offers
}
