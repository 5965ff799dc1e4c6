package interp

import (
	"strings"
	"unsafe"

	"github.com/bpc/bpc/internal/syntax/lua/ast"
)

func (in *Interp) concat(e *ast.Concat) Value {
	top := len(in.stack)
	for _, part := range e.Parts {
		in.pushValue(in.eval(part))
	}
	// From the right: a run of strings and numbers at once, anything else by its metamethod.
	for len(in.stack) > top+1 {
		from := len(in.stack)
		for from > top && isText(in.stack[from-1]) {
			from--
		}
		var v Value
		if len(in.stack)-from >= 2 {
			v = in.join(in.stack[from:])
		} else {
			from = len(in.stack) - 2
			v = in.concatOverloaded(e, from-top, in.stack[from], in.stack[from+1])
		}
		in.stack = append(in.stack[:from], v)
	}
	return in.popFirst(top)
}

func isText(v Value) bool {
	_, ok := v.AsString()
	return ok || v.IsNumber()
}

func (in *Interp) concatOverloaded(e *ast.Concat, part int, a, b Value) Value {
	handler := in.either(a, b, "__concat")
	if handler.IsNil() {
		err := in.misused("concatenate", a, e.Parts[part])
		if isText(a) {
			err = in.misused("concatenate", b, e.Parts[part+1])
		}
		err.Operator, err.Operands = new(ast.Join), [2]Value{a, b}
		in.Throw(err)
	}
	return in.callMeta(&e.Site, handler, a, b)
}

// buffers hold the latest long strings with room after them, so that a loop of
// s = s .. x costs the length of s once, and not once for each round.
type buffers struct {
	recent [4]*strings.Builder
	oldest int
}

const longString = 256

func (in *Interp) join(values []Value) Value {
	parts, size := make([]string, 0, 8), 0
	for _, v := range values {
		s, _ := in.Text(v)
		parts, size = append(parts, s), min(size+len(s), MaxMemory+1)
	}
	in.Allocate(stringSize)
	if len(parts[0]) < longString {
		in.Allocate(size)
		return String(strings.Join(parts, ""))
	}
	buffer := in.bufferOf(parts[0], size)
	for _, part := range parts[1:] {
		buffer.WriteString(part)
	}
	return String(buffer.String())
}

// bufferOf returns a buffer that holds s and has room for size bytes in all.
func (in *Interp) bufferOf(s string, size int) *strings.Builder {
	slot, room := in.buffers.oldest, size
	for i, buffer := range in.buffers.recent {
		// Comparing addresses is free, where comparing bytes would cost the length again.
		if buffer == nil || buffer.Len() != len(s) || unsafe.StringData(buffer.String()) != unsafe.StringData(s) {
			continue
		}
		if buffer.Cap() >= size {
			return buffer
		}
		slot, room = i, size+size/2
	}
	in.Allocate(room)
	buffer := new(strings.Builder)
	buffer.Grow(room)
	buffer.WriteString(s)
	in.buffers.recent[slot], in.buffers.oldest = buffer, (slot+1)%len(in.buffers.recent)
	return buffer
}

// A Buffer builds a string, and pays for it as it grows.
type Buffer struct {
	in *Interp
	b  strings.Builder
}

// NewBuffer returns an empty Buffer.
func (in *Interp) NewBuffer() *Buffer {
	in.Allocate(stringSize)
	return &Buffer{in: in}
}

// Add appends s.
func (b *Buffer) Add(s string) {
	b.in.Spend(1 + len(s)/32)
	if b.b.Len()+len(s) > b.b.Cap() {
		b.in.Allocate(2*b.b.Cap() + len(s))
		b.b.Grow(len(s))
	}
	b.b.WriteString(s)
}

// Value returns the string.
func (b *Buffer) Value() Value { return String(b.b.String()) }
