package interp

import (
	"strconv"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

// maxChain is how many __index or __newindex tables Lua follows.
const maxChain = 2000

// Metatable returns v's metatable, or nil.
func (in *Interp) Metatable(v Value) *Table {
	switch ref := v.ref.(type) {
	case *Table:
		return ref.Meta
	case string:
		return in.StringMeta
	case *Userdata:
		return ref.Meta
	}
	return nil
}

// Metafield returns a field of v's metatable, or nil.
func (in *Interp) Metafield(v Value, name string) Value { return in.Metatable(v).Field(name) }

// either returns the metamethod of the first operand that has one.
func (in *Interp) either(a, b Value, name string) Value {
	if handler := in.Metafield(a, name); !handler.IsNil() {
		return handler
	}
	return in.Metafield(b, name)
}

// Index returns object[key].
func (in *Interp) Index(object, key Value) Value { return in.index(object, key, nil, nil) }

// index takes the expression that gave object and the site of the operation, where they are known.
func (in *Interp) index(object, key Value, e ast.Expr, site *ast.Site) Value {
	for range maxChain {
		in.Spend(1)
		t := object.AsTable()
		if t != nil {
			if v := in.RawGet(t, key); !v.IsNil() || t.Meta == nil {
				return v
			}
		}
		handler := in.Metafield(object, "__index")
		switch {
		case handler.IsFunction():
			return in.callMeta(site, handler, object, key)
		case !handler.IsNil():
			object, e = handler, nil
		case t != nil:
			return Value{}
		default:
			in.misuse("index", object, e)
		}
	}
	in.Fail(site, "'__index' chain too long; possible loop")
	return Value{}
}

// SetIndex sets object[key].
func (in *Interp) SetIndex(object, key, value Value) { in.setIndex(object, key, value, nil, nil) }

func (in *Interp) setIndex(object, key, value Value, e ast.Expr, site *ast.Site) {
	for range maxChain {
		in.Spend(1)
		t, handler := object.AsTable(), in.Metafield(object, "__newindex")
		switch {
		case t != nil && (handler.IsNil() || !in.RawGet(t, key).IsNil()):
			if key.IsNil() {
				key.Site = site
			}
			in.RawSet(t, key, value)
			return
		case handler.IsFunction():
			in.callMeta(site, handler, object, key, value)
			return
		case handler.IsNil():
			in.misuse("index", object, e)
		}
		object, e = handler, nil
	}
	in.Fail(site, "'__newindex' chain too long; possible loop")
}

// Length returns #v, which must be an integer.
func (in *Interp) Length(v Value) int64 {
	n, ok := in.ToInt(in.length(v, nil, nil))
	if !ok {
		in.Errorf("object length is not an integer")
	}
	return n
}

func (in *Interp) length(v Value, e ast.Expr, site *ast.Site) Value {
	if s, ok := v.AsString(); ok {
		return Int(len(s))
	}
	if handler := in.Metafield(v, "__len"); !handler.IsNil() {
		return in.callMeta(site, handler, v, v)
	}
	if v.AsTable() == nil {
		in.misuse("get length of", v, e)
	}
	in.Spend(2)
	return Int(v.AsTable().Len())
}

// ToString is Lua's `tostring`.
func (in *Interp) ToString(v Value) string {
	if handler := in.Metafield(v, "__tostring"); !handler.IsNil() {
		s, ok := in.Text(in.Call1(handler, v))
		if !ok {
			in.Errorf("'__tostring' must return a string")
		}
		return s
	}
	if s, ok := in.Text(v); ok {
		return s
	}
	if b, ok := v.AsBool(); ok {
		return strconv.FormatBool(b)
	}
	if v.IsNil() {
		return "nil"
	}
	name := in.TypeName(v)
	in.Allocate(len(name))
	return name + ": " + in.Address(v)
}
