package edit

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/bpc/bpc/internal/syntax"
)

// plainYAML matches what is a string unquoted, in a block and in brackets alike.
var plainYAML = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_$][\pL\pN_$./-]*$`) })

func isYAMLBlock(literal string) bool {
	return strings.HasPrefix(literal, "|") || strings.HasPrefix(literal, ">")
}

// mayHaveYAMLProps reports whether an anchor or a tag may stand before n. If n became
// an object, its aliases would change with it, and its tag would be wrong.
func mayHaveYAMLProps(n *syntax.Node) bool {
	before := n.Span.File.Text[:n.Span.Start]
	if n.KeySpan.File == n.Span.File && n.KeySpan.End <= n.Span.Start {
		return strings.ContainsAny(before[n.KeySpan.End:], "&!")
	}
	before = strings.TrimRight(before, " \t\r\n")
	return before == "" || !strings.ContainsAny(before[len(before)-1:], "-[,")
}

// mayBeAnchored reports whether an anchor may stand in n, on it, or on what holds it.
// It looks only there, so that many edits of one file do not each search the whole tree.
func mayBeAnchored(n *syntax.Node) bool {
	if strings.Contains(n.Span.Text(), "&") {
		return true
	}
	for ; n.Parent() != nil; n = n.Parent() {
		if syntax.ViaOf(n) != nil || strings.HasPrefix(n.Span.Text(), "&") || mayHaveYAMLProps(n) {
			return true
		}
	}
	return false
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
