package edit

import (
	"fmt"
	"slices"
	"strings"
)

var luaKeywords = strings.Fields(`and break do else elseif end false for function goto if in local nil not or repeat return then true until while`)

func quoteLua(value, like string) string {
	quote := byte('"')
	if strings.HasPrefix(like, "'") {
		quote = '\''
	}
	out := []byte{quote}
	for _, c := range []byte(value) {
		switch {
		case c == quote || c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, `\n`...)
		case c < ' ' || c == 0x7F:
			out = fmt.Appendf(out, `\x%02X`, c)
		default:
			out = append(out, c)
		}
	}
	return string(append(out, quote))
}

// quoteLuaKey takes like to be a bare name, or the string inside ["…"].
func quoteLuaKey(key, like string) string {
	if strings.HasPrefix(like, `"`) || strings.HasPrefix(like, "'") {
		return quoteLua(key, like)
	}
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	if key != "" && strings.Contains(letters, key[:1]) && strings.Trim(key, letters+"0123456789") == "" && !slices.Contains(luaKeywords, key) {
		return key
	}
	return "[" + quoteLua(key, "") + "]"
}
