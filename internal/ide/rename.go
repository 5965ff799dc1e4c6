package ide

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/prompt"
	"github.com/bpc/bpc/internal/symbols"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/edit"
)

// ErrNoName means that the cursor is on nothing that can be renamed. Every other
// error of a rename is a refusal, worded for the author.
var ErrNoName = errors.New("only a declared name, a key of a path, a verdict, an `enum` value or a stage can be renamed")

// A Renaming is the result of a rename.
type Renaming struct {
	Edits []diag.Edit
	// Notes say, in whole sentences, what the edits cannot reach and the author must see to.
	Notes []string
}

// A change gives a group of occurrences a new text.
type change struct {
	group    []*hit
	from, to string
}

// A renamer serves one rename.
type renamer struct {
	*survey
	// file is the one that the author is in, which messages need not name.
	file *diag.File
	// changes start with the name under the cursor. The others are names that are made of it.
	changes []change
}

// PrepareRename returns the span and the value of the name under the cursor, or why it cannot be
// renamed. It looks at this Blueprint alone, so Rename may yet refuse.
func (v *View) PrepareRename(f *diag.File, offset int) (diag.Span, string, error) {
	r, err := v.renamer(f, offset, true)
	if errors.Is(err, ErrNoName) {
		r, err = v.renamer(f, offset, false)
	}
	if err != nil {
		return diag.Span{}, "", err
	}
	at := r.readers[0].under(f, offset)[0]
	span, _ := at.spanAt(f, offset)
	return span, at.text, nil
}

// Rename gives the name under the cursor a new one, in every Blueprint and test file that is affected.
// It compiles all those Blueprints with the edits, and refuses unless each changes just as it should.
func (v *View) Rename(f *diag.File, offset int, to string) (Renaming, error) {
	r, err := v.renamer(f, offset, false)
	switch {
	case err != nil:
		return Renaming{}, err
	case strings.TrimSpace(to) == "":
		return Renaming{}, errors.New("the new name is empty")
	case to == r.changes[0].from:
		return Renaming{}, nil
	}
	r.changes[0].to = to
	r.addCounters()
	var edits []diag.Edit
	for _, c := range r.changes {
		own, err := r.edits(c)
		if err != nil {
			return Renaming{}, err
		}
		if err := r.vacant(c); err != nil {
			return Renaming{}, err
		}
		edits = append(edits, own...)
	}
	if r.doubt != nil {
		return Renaming{}, r.doubt
	}
	slices.SortFunc(edits, func(a, b diag.Edit) int { return compareSpans(a.Span, b.Span) })
	warnings, err := r.try(edits)
	if err != nil {
		return Renaming{}, err
	}
	return Renaming{edits, append(r.notes(), warnings...)}, nil
}

// renamer finds what must change with the name under the cursor, or says why that cannot be known.
func (v *View) renamer(f *diag.File, offset int, alone bool) (*renamer, error) {
	s, group := v.groupAt(f, offset, alone)
	if group == nil {
		// A script that does not run has no names, but the cursor may well be on one.
		if d := FirstUnreadable(v.result); d != nil && v.result.Value.Kind == syntax.Invalid && len(v.recovered().under(f, offset)) > 0 {
			return nil, hiddenBy(d.Span, f)
		}
		return nil, ErrNoName
	}
	r := &renamer{survey: s, file: f, changes: []change{{group: group, from: group[0].text}}}
	if s.doubt != nil {
		return nil, s.doubt
	}
	for _, in := range s.readers {
		if err := r.wellKnown(in); err != nil {
			return nil, err
		}
	}
	for _, h := range group {
		if h.isKey() && slices.ContainsFunc(h.in.originsOf(&h.occurrence), h.in.places().EngineNames) {
			return nil, fmt.Errorf("the key %s is the engine's own, so it cannot be renamed", syntax.Quote(h.text))
		}
	}
	return r, nil
}

// addCounters adds the default counter of each renamed stage's retry, which is named after the stage.
func (r *renamer) addCounters() {
	const suffix = "_n"
	first := r.changes[0]
	ids := map[place]bool{}
	for _, h := range first.group {
		if h.kind == stageKind {
			ids[r.placeOf(h.span)] = true
		}
	}
	if len(ids) == 0 {
		return
	}
	counters := r.gather(first.from+suffix, slices.Clone(r.readers), func(h *hit) bool {
		if h.access == nil || h.spelt || !h.access.Writes {
			return false
		}
		maker := syntax.MakerOf(h.access.Node.Source())
		return maker.Is(syntax.OptionRetry) && ids[r.placeOf(unquoted(maker.Stage.IDSpan))]
	})
	if len(counters) > 0 {
		r.changes = append(r.changes, change{counters, first.from + suffix, first.to + suffix})
	}
}

// edits returns those of the occurrences that are spelt out. The computed ones must follow by themselves.
func (r *renamer) edits(c change) ([]diag.Edit, error) {
	var edits []diag.Edit
	for _, h := range c.group {
		if err := r.fits(h, c.to); err != nil {
			return nil, err
		}
		switch {
		case !h.spelt:
		case h.literal.File == nil:
			edits = append(edits, diag.Edit{Span: h.span, NewText: c.to})
		case h.inKey:
			edits = append(edits, diag.Edit{Span: h.literal, NewText: edit.QuoteKey(h.format, c.to, h.literal.Text())})
		default:
			edits = append(edits, diag.Edit{Span: h.literal, NewText: edit.Quote(h.format, c.to, h.literal.Text())})
		}
	}
	edits = firstOfEach(edits, func(e diag.Edit) place { return r.placeOf(e.Span) })
	if writable := r.readers[0].host.Writable; writable != nil {
		for _, e := range firstOfEach(slices.Clone(edits), func(e diag.Edit) string { return e.Span.File.Name }) {
			if err := writable(e.Span.File.Name); err != nil {
				return nil, fmt.Errorf("the name is also at %s, which may not be changed: %w", where(e.Span, r.file), err)
			}
		}
	}
	return edits, nil
}

// fits refuses a new name that would need quotes or escapes inside a longer text.
func (r *renamer) fits(h *hit, to string) error {
	plain := !strings.ContainsFunc(to, func(c rune) bool {
		return !unicode.In(c, unicode.Letter, unicode.Digit, unicode.Mark) && c != '_' && c != '-' && (c != ' ' || h.kind != valueKind)
	})
	switch {
	case h.variable && !prompt.IsName(to):
		return fmt.Errorf("the prompt at %s has this name as a variable, so the new one may have only ASCII letters, digits and `_`",
			where(h.span, r.file))
	case (h.access != nil || h.spelt && h.literal.File == nil) && !plain:
		return fmt.Errorf("the name is part of a path or a condition at %s, so the new one may have only letters, digits, `_` and `-`",
			where(h.span, r.file))
	}
	return nil
}

// vacant refuses a name that is taken. Only a declaration takes one, or for a key any use:
// renaming a declaration to match a stray use is a fair way to mend that.
func (r *renamer) vacant(c change) error {
	for _, in := range r.readers {
		// Keys are told apart by lane, but one in a lane hides one of the same path outside it.
		roots := map[symbol][]*blueprint.Value{}
		for _, h := range c.group {
			for _, joined := range h.joins {
				if root := joined.id.Root; h.in == in {
					joined.id.Root = nil
					if !slices.Contains(roots[joined], root) {
						roots[joined] = append(roots[joined], root)
					}
				}
			}
		}
		for _, other := range r.hits(in, c.to) {
			for _, joined := range other.joins {
				root := joined.id.Root
				joined.id.Root = nil
				meets := slices.ContainsFunc(roots[joined], func(own *blueprint.Value) bool {
					return own == root || joined.kind == keyKind && (in.places().Sees(own, root) || in.places().Sees(root, own))
				})
				if meets && (other.defines || other.isKey()) {
					return r.taken(other)
				}
			}
		}
	}
	for _, h := range c.group {
		for _, at := range h.in.originsOf(&h.occurrence) {
			if h.isKey() && h.in.places().EngineNames(at.Prefix(len(at.Keys)-1).Child(c.to)) {
				return fmt.Errorf("the key %s has a meaning of its own to the engine there", syntax.Quote(c.to))
			}
		}
	}
	return nil
}

func (r *renamer) taken(by *hit) error {
	at := where(by.span, r.file)
	switch {
	case by.access != nil:
		return fmt.Errorf("the path %s is already in use, at %s", syntax.Quote(blueprint.Path{Keys: by.place.Keys}.String()), at)
	case by.kind == keyKind || by.kind == symbols.Alias:
		return fmt.Errorf("the key %s is already in use there, at %s", syntax.Quote(by.text), at)
	}
	return fmt.Errorf("the %s %s is already declared, at %s", by.kind, syntax.Quote(by.text), at)
}
