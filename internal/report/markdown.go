package report

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// A code host finds mentions, issue numbers and links in Markdown after it has undone the
// escapes, so only code keeps an author's text from acting. These functions put it there.

// codeSpan writes text as inline code, between more backticks than it holds in a row.
func codeSpan(text string) string {
	text = Plain(text)
	if strings.Trim(text, " ") == "" {
		text = strconv.Quote(text)
	}
	fence := strings.Repeat("`", longestBackticks(text)+1)
	if strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

// codeBlock writes lines as a fenced block inside a list item.
func codeBlock(language string, lines []string) string {
	fence := strings.Repeat("`", max(3, longestBackticks(strings.Join(lines, "\n"))+1))
	var out strings.Builder
	out.WriteString("  " + fence + language + "\n")
	for _, line := range lines {
		out.WriteString(strings.TrimRight("  "+Line(untabbed(line)), " ") + "\n")
	}
	return out.String() + "  " + fence + "\n"
}

func longestBackticks(text string) (longest int) {
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	return longest
}

var (
	// messagePart is a part of a message in backticks or in quotes, a space, or any other word.
	messagePart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]+`" + `|"(?:[^"\\]|\\.)*"| |[(]|[^ ]+`) })
	// inertWord can be no markup, link, emoji or reference to an issue or a commit.
	inertWord = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:[A-Za-z]+(?:['-][A-Za-z]+)*|'s|[0-9]{1,6}(?:\.[0-9]+)*|[ (])?[.,;:)?]*$`)
	})
)

// prose writes a message, which may quote an author, for the middle of a line. What it has in backticks
// or in quotes becomes code, and so does any other word that is not plainly a word.
func prose(message string) string {
	var out strings.Builder
	for _, part := range messagePart().FindAllString(message, -1) {
		if inertWord().MatchString(part) {
			out.WriteString(part)
			continue
		}
		inner, closed := strings.CutSuffix(part[1:], part[:1])
		if closed && inner != "" && (part[0] == '`' || part[0] == '"' && !strings.Contains(inner, `\`)) {
			part = inner
		}
		if strings.HasSuffix(out.String(), "`") { // the two fences would join
			out.WriteByte(' ')
		}
		out.WriteString(codeSpan(part))
	}
	return out.String()
}
