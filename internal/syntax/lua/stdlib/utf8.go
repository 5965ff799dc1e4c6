package stdlib

import (
	"math/bits"
	"unicode/utf8"

	"github.com/bpc/bpc/internal/syntax/lua/interp"
	"github.com/bpc/bpc/internal/syntax/lua/token"
)

func openUTF8(in *interp.Interp) *interp.Table {
	t := newLibrary(in, functions{"char": utf8Char, "codepoint": utf8Codepoint, "codes": utf8Codes, "len": utf8Len, "offset": utf8Offset})
	in.SetField(t, "charpattern", interp.String("[\x00-\x7F\xC2-\xFD][\x80-\xBF]*"))
	return t
}

// decodeUTF8 reads the character that s starts with; its size is 0 if it is invalid.
// Lax allows surrogates, and codes of up to six bytes.
func decodeUTF8(s string, lax bool) (code int64, size int) {
	if r, size := utf8.DecodeRuneInString(s); r != utf8.RuneError || size > 1 {
		return int64(r), size
	}
	size = bits.LeadingZeros8(^s[0])
	if !lax || size < 2 || size > min(6, len(s)) {
		return 0, 0
	}
	code = int64(s[0] & (0x7F >> size))
	for _, c := range []byte(s[1:size]) {
		code = code<<6 | int64(c&0x3F)
	}
	if string(token.AppendUTF8(nil, uint32(code))) != s[:size] {
		return 0, 0
	}
	return code, size
}

// position resolves a position that may count from the end.
func position(p int64, s string) int64 {
	if p >= 0 {
		return p
	}
	return max(0, int64(len(s))+p+1)
}

func continues(s string, offset int64) bool {
	return offset < int64(len(s)) && !utf8.RuneStart(s[offset])
}

func utf8Char(a args) []value {
	var text []byte
	for i := range a.Values {
		code := a.Int(i + 1)
		if code < 0 || code > token.MaxCode {
			a.Bad(i+1, "value out of range")
		}
		text = token.AppendUTF8(text, uint32(code))
	}
	return a.Return(a.NewString(string(text)))
}

func utf8Codepoint(a args) []value {
	s := a.String(1)
	i := position(a.OptInt(2, 1), s)
	j := position(a.OptInt(3, i), s)
	switch {
	case i < 1:
		a.Bad(2, "out of bounds")
	case j > int64(len(s)):
		a.Bad(3, "out of bounds")
	case j-i >= maxResults:
		a.Errorf("string slice too long")
	}
	results := a.Return()
	for i <= j {
		a.Spend(1)
		code, size := decodeUTF8(s[i-1:], a.Get(4).Truthy())
		if size == 0 {
			a.Errorf("invalid UTF-8 code")
		}
		results, i = a.Append(results, interp.Int(code)), i+int64(size)
	}
	return results
}

func utf8Codes(a args) []value {
	lax := a.Get(2).Truthy()
	a.String(1)
	step := func(a args) []value {
		s := a.String(1)
		at, _ := a.ToInt(a.Get(2))
		for ; at >= 0 && continues(s, at); at++ {
			a.Spend(1)
		}
		if at < 0 || at >= int64(len(s)) {
			return nil
		}
		code, size := decodeUTF8(s[at:], lax)
		if size == 0 {
			a.Errorf("invalid UTF-8 code")
		}
		return a.Return(interp.Int(at+1), interp.Int(code))
	}
	return a.Return(a.NewFunction("for iterator", step), a.Get(1), interp.Int(0))
}

func utf8Len(a args) []value {
	s := a.String(1)
	i, j := position(a.OptInt(2, 1), s), position(a.OptInt(3, -1), s)
	if i < 1 || i > int64(len(s))+1 {
		a.Bad(2, "initial position out of bounds")
	}
	if j > int64(len(s)) {
		a.Bad(3, "final position out of bounds")
	}
	count := 0
	for lax := a.Get(4).Truthy(); i <= j; count++ {
		a.Spend(1)
		_, size := decodeUTF8(s[i-1:], lax)
		if size == 0 {
			return a.Return(value{}, interp.Int(i))
		}
		i += int64(size)
	}
	return a.Return(interp.Int(count))
}

func utf8Offset(a args) []value {
	s, n := a.String(1), a.Int(2)
	end, start := int64(len(s)), int64(1)
	if n < 0 {
		start += end
	}
	at := position(a.OptInt(3, start), s) - 1
	if at < 0 || at > end {
		a.Bad(3, "position out of bounds")
	}
	if n != 0 && continues(s, at) {
		a.Errorf("initial position is a continuation byte")
	}
	// settle moves on to the start of a character.
	settle := func(by int64) {
		for a.Spend(1); at > 0 && continues(s, at); at += by {
			a.Spend(1)
		}
	}
	settle(-1)
	for ; n < 0 && at > 0; n++ {
		at--
		settle(-1)
	}
	for ; n > 1 && at < end; n-- {
		at++
		settle(1)
	}
	if n < 0 || n > 1 {
		return a.Return(value{})
	}
	return a.Return(interp.Int(at + 1))
}
