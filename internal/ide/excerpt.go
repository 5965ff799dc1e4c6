package ide

import (
	"sort"
	"strings"
)

// An excerpt records what was cut from a text before some place in it.
type excerpt []cut

// A cut says that, from offset at of the excerpt on, total bytes are missing before.
type cut struct{ at, total int }

func (e excerpt) before() int {
	if len(e) == 0 {
		return 0
	}
	return e[len(e)-1].total
}

func (e excerpt) original(offset int) int {
	return offset + e[:sort.Search(len(e), func(i int) bool { return e[i].at > offset })].before()
}

// excerptAround cuts out of a YAML text, by indentation alone, the list items that
// have no bearing on the line at an offset. Lists are what make a Blueprint long,
// and their mistakes go with them. The first item of each list stays.
func excerptAround(text string, offset int) (string, excerpt) {
	var out strings.Builder
	var cuts excerpt
	kept := 0         // the text before this is dealt with
	var columns []int // of the dashes of the lists that are open
	for at := 0; at < len(text); {
		indent, dash, next := yamlLine(text, at)
		for indent >= 0 && len(columns) > 0 && (indent < columns[len(columns)-1] || indent == columns[len(columns)-1] && !dash) {
			columns = columns[:len(columns)-1]
		}
		if dash && (len(columns) == 0 || columns[len(columns)-1] != indent) {
			columns = append(columns, indent)
		} else if dash {
			if end := itemEnd(text, next, indent); offset < at || end <= offset {
				out.WriteString(text[kept:at])
				if end <= offset {
					cuts = append(cuts, cut{out.Len(), cuts.before() + end - at})
				}
				kept, next = end, end
			}
		}
		at = next
	}
	return out.String() + text[kept:], cuts
}

// yamlLine describes the line that starts at start. A blank line or a comment has no indent: -1.
func yamlLine(text string, start int) (indent int, dash bool, next int) {
	line, _, _ := strings.Cut(text[start:], "\n")
	next = min(start+len(line)+1, len(text))
	rest := strings.TrimLeft(line, " ")
	if strings.TrimSpace(rest) == "" || rest[0] == '#' {
		return -1, false, next
	}
	return len(line) - len(rest), rest[0] == '-' && (len(rest) == 1 || rest[1] <= ' '), next
}

// itemEnd returns the start of the first line from at on that is indented by no more than column.
func itemEnd(text string, at, column int) int {
	for at < len(text) {
		indent, _, next := yamlLine(text, at)
		if 0 <= indent && indent <= column {
			break
		}
		at = next
	}
	return at
}
