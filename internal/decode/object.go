package decode

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/syntax"
)

// need says whether a key may be absent or null.
type need uint8

const (
	required  need = iota
	defaulted      // may be absent, but not null
	nullable       // may be absent or null
)

// An object is being read into a part of the model, key by key.
type object struct {
	*decoder
	part  *blueprint.Part
	taken int
	// mark is where this object's keys start on the decoder's stack of keys asked for.
	mark int
	// firstStray is where the strays in this object, at any depth, start.
	firstStray int
}

// open starts on n, which is an object or the empty list that Lua makes of one.
func (d *decoder) open(n *syntax.Node, part *blueprint.Part) object {
	part.Src = n
	if n.Partial {
		part.Unread = append(part.Unread, "*")
	}
	return object{decoder: d, part: part, mark: len(d.asked), firstStray: len(d.strays)}
}

// close notes the keys that nothing asked for. One that looks like a slip for an
// absent key makes that key unknown, and so does one that was indented too far.
func (o *object) close() {
	const recent = 32
	for _, key := range o.strays[max(o.firstStray, len(o.strays)-recent):] {
		if slices.Contains(o.asked[o.mark:], key) && o.part.Src.Get(key) == nil {
			o.unread(key)
		}
	}
	if src := o.part.Src; o.taken < len(src.Children) {
		o.misfit(src)
		asked := o.asked[o.mark:]
		absent := slices.DeleteFunc(slices.Clone(asked), func(key string) bool { return src.Get(key) != nil })
		for _, member := range src.Children {
			if slices.Contains(asked, member.Key) {
				continue
			}
			if member.Key == "<<" || len(src.Children)-o.taken > maxStrays {
				o.unread("*")
			} else if meant, ok := meantKey(member.Key, absent); ok {
				o.unread(meant)
			} else {
				o.strays = append(o.strays, member.Key)
			}
		}
	}
	o.abandon()
}

// abandon ends an object without regard to its other keys.
func (o *object) abandon() { o.asked = o.asked[:o.mark] }

func (o *object) unread(key string) {
	if !slices.Contains(o.part.Unread, key) {
		o.part.Unread = append(o.part.Unread, key)
	}
}

// wrong notes that the value of key, or an item of it, does not fit.
func (o *object) wrong(key string, n *syntax.Node) {
	o.unread(key)
	if n.Kind != syntax.Invalid { // its reader has said why
		o.misfit(o.part.Src)
	}
}

// take returns the value of key, or nil if there is none.
func (o *object) take(key string, need need) *syntax.Node {
	o.asked = append(o.asked, key)
	n := o.part.Src.Get(key)
	if n == nil {
		if need == required {
			o.wrong(key, o.part.Src)
		}
		return nil
	}
	o.taken++
	if n.Kind == syntax.Null && need == nullable {
		return nil
	}
	return n
}

// misspeltFor returns the member that stands for an absent key, if it holds that kind of value.
// Reading it all the same keeps one slip from hiding every mistake below it.
func (o *object) misspeltFor(key string, kind syntax.Kind) *syntax.Node {
	src := o.part.Src
	if src.Get(key) != nil || len(src.Children) > maxStrays {
		return nil
	}
	for _, member := range src.Children {
		if _, ok := meantKey(member.Key, []string{key}); ok && member.Kind == kind && o.standsFor[member] == "" {
			if o.standsFor == nil {
				o.standsFor = map[*syntax.Node]string{}
			}
			o.standsFor[member] = key
			return member
		}
	}
	return nil
}

func (o *object) typed(key string, need need, kind syntax.Kind) *syntax.Node {
	n := o.take(key, need)
	if n != nil && n.Kind != kind {
		o.wrong(key, n)
		return nil
	}
	if n != nil && n.Partial {
		o.unread(key)
	}
	return n
}

// value reads a key that takes any value.
func (o *object) value(key string, need need) *syntax.Node {
	n := o.take(key, need)
	if n != nil && !syntax.Whole(n) {
		o.unread(key)
	}
	return n
}

func (o *object) str(key string, need need) *blueprint.String {
	if n := o.typed(key, need, syntax.String); n != nil {
		return &blueprint.String{Text: n.Text, Src: n}
	}
	return nil
}

func (o *object) enum(key string, need need, values ...string) *blueprint.String {
	s := o.str(key, need)
	if s != nil && !slices.Contains(values, s.Text) {
		o.wrong(key, s.Src)
		return nil
	}
	return s
}

// tag reads the key that says which variant an object is.
func (o *object) tag(key string) string {
	if n := o.typed(key, required, syntax.String); n != nil {
		return n.Text
	}
	return ""
}

// unknownVariant ends an object whose tag names nothing, so that none of it can be judged.
func (o *object) unknownVariant(key string) {
	if n := o.part.Src.Get(key); n != nil {
		o.wrong(key, n)
	}
	o.unread("*")
	o.abandon()
}

func (o *object) boolean(key string, need need, absent bool) bool {
	if n := o.typed(key, need, syntax.Bool); n != nil {
		return n.Text == "true"
	}
	return absent
}

func (o *object) unsigned(key string, need need, bits int) *uint64 {
	n := o.typed(key, need, syntax.Number)
	if n == nil {
		return nil
	}
	u, err := strconv.ParseUint(n.Text, 10, bits)
	if err != nil {
		o.wrong(key, n)
		return nil
	}
	return &u
}

// strings reads a list of strings; it is nil only if there is no list.
func (o *object) strings(key string, need need) []*blueprint.String {
	return o.stringsIn(key, o.typed(key, need, syntax.Array))
}

func (o *object) stringsIn(key string, container *syntax.Node) []*blueprint.String {
	if container == nil {
		return nil
	}
	list := make([]*blueprint.String, 0, len(container.Children))
	for _, item := range container.Children {
		if item.Kind == syntax.String {
			list = append(list, &blueprint.String{Text: item.Text, Src: item})
		} else {
			o.wrong(key, item)
		}
	}
	return list
}

// nested reads the object at key with read; it is nil if there is none.
func nested[T any](o *object, key string, need need, read func(*syntax.Node) *T) *T {
	n := o.take(key, need)
	if n == nil {
		return nil
	}
	if !syntax.ReadsAsObject(n) {
		o.wrong(key, n)
		return nil
	}
	return read(n)
}

// embedded is nested for a field that keeps its default when there is no object.
func embedded[T any](o *object, key string, field *T, read func(*syntax.Node) *T) {
	if v := nested(o, key, defaulted, read); v != nil {
		*field = *v
	}
}

// declarations reads the list of objects at key. An item whose identity, the
// key id, is unknown leaves the list incomplete.
func declarations[T interface{ Unknown(...string) bool }](o *object, key, id string, read func(*syntax.Node) T) []T {
	n := cmp.Or(o.typed(key, defaulted, syntax.Array), o.misspeltFor(key, syntax.Array))
	if n == nil {
		return nil
	}
	list := make([]T, 0, len(n.Children))
	for _, item := range n.Children {
		if o.flooded() {
			o.unread(key)
			break
		}
		if !syntax.ReadsAsObject(item) {
			o.wrong(key, item)
			continue
		}
		v := read(item)
		if v.Unknown(id) {
			o.unread(key)
		}
		list = append(list, v)
	}
	return list
}
