package edit

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// plainYAML matches what is a string unquoted, in a block and in brackets alike.
var plainYAML = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_$][\pL\pN_$./-]*$`) })

func isYAMLBlock(literal string) bool {
	return strings.HasPrefix(literal, "|") || strings.HasPrefix(literal, ">")
}

func quoteYAML(value, like string) string {
	// Go's escapes are all YAML's too.
	double := strconv.Quote(value)
	printable := !strings.ContainsFunc(value, func(r rune) bool { return !strconv.IsPrint(r) })
	switch {
	case strings.HasPrefix(like, `"`) || !printable:
		return double
	case strings.HasPrefix(like, "'"):
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	switch strings.ToLower(value) {
	case "null", "true", "false":
		return double
	}
	if plainYAML().MatchString(value) {
		return value
	}
	return double
}
