package mcp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/syntax"
)

// A result is what a tool found.
type result struct {
	// value marshals as the command's JSON, which is an object.
	value any
	// extra are members to add to that object.
	extra map[string]any
	// whole is set if a part of value would mislead, as a Blueprint without some of its agents would.
	whole bool
	// text says the same for a reader, with what matters most first.
	text string
}

// The bytes of a result's JSON. Its text may have a quarter as many.
const (
	minResult     = 1 << 10
	defaultResult = 64 << 10
	maxResult     = 16 << 20
)

type (
	itemCount int
	byteCount int
)

// A window is the arguments that choose a part of a long result.
type window struct {
	Offset   itemCount `json:"offset,omitempty" jsonschema:"For the rest of a result that was cut: its cut.next_offset."`
	MaxBytes byteCount `json:"max_bytes,omitempty" jsonschema:"Where a result is cut. By default 65536."`
}

// windowed is the arguments of any tool.
type windowed interface{ part() window }

func (w window) part() window { return w }

// A cut tells what a result lacks.
type cut struct {
	Message    string `json:"message"`
	NextOffset int    `json:"next_offset,omitempty"`
	// LeftOut names the members and items that are too long by themselves.
	LeftOut []string `json:"left_out,omitempty"`
}

func (r *result) reply(w window) *sdk.CallToolResult {
	limit := int(cmp.Or(w.MaxBytes, defaultResult))
	data, text := compact(r.value), r.text
	if r.extra != nil {
		members := membersOf(data)
		for name, value := range r.extra {
			members[name] = compact(value)
		}
		data = compact(members)
	}
	enough := max(len(data), 4*len(text))
	more := fmt.Sprintf("call again with max_bytes: %d, or run bpc in a terminal", enough)
	if enough > maxResult {
		more = "run bpc in a terminal"
	}
	if len(text) > limit/4 {
		text = syntax.Truncate(text, limit/4) + "\n[The text is cut here. For all of it, " + more + ".]\n"
	}
	if len(data) > limit || w.Offset > 0 {
		page, missing := map[string]any{}, cut{LeftOut: []string{"everything"}}
		if !r.whole {
			page, missing = paginate(membersOf(data), int(w.Offset), limit)
		}
		if w.Offset > 0 { // the text would tell of the first page
			text = string(compact(page)) + "\n"
		}
		missing.explain(more)
		if missing.Message != "" {
			page["cut"], text = missing, text+"["+missing.Message+"]\n"
		}
		data = compact(page)
	}
	return &sdk.CallToolResult{StructuredContent: data, Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

func (c *cut) explain(more string) {
	var sentences []string
	if c.NextOffset > 0 {
		sentences = append(sentences,
			fmt.Sprintf("The lists of this result are cut. For the next part, call again with offset: %d.", c.NextOffset))
	}
	if c.LeftOut != nil {
		sentences = append(sentences,
			fmt.Sprintf("Left out of this result as too long: %s. To get that, %s.", strings.Join(c.LeftOut, ", "), more))
	}
	c.Message = strings.Join(sentences, " ")
}

// paginate fits members into about limit bytes. The items of all the lists are counted as one
// sequence, which starts at offset. No value is ever shortened: half a file must not pass for the file.
func paginate(members map[string]json.RawMessage, offset, limit int) (page map[string]any, missing cut) {
	page, room := map[string]any{}, limit
	lists := map[string][]json.RawMessage{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		var items []json.RawMessage
		switch value := members[name]; {
		case value[0] == '[' && json.Unmarshal(value, &items) == nil:
			lists[name] = items
		case len(value) > room/2: // half of the room is kept for the lists
			missing.LeftOut = append(missing.LeftOut, name)
		default:
			page[name], room = value, room-len(value)
		}
	}
	position := 0
	for _, name := range slices.Sorted(maps.Keys(lists)) {
		kept := []json.RawMessage{}
		for i, item := range lists[name] {
			switch size := len(item) + len(","); {
			case position < offset || missing.NextOffset > 0:
			case size <= room:
				kept, room = append(kept, item), room-size
			case position == offset: // it would start every later page too
				missing.LeftOut = append(missing.LeftOut, fmt.Sprintf("%s[%d]", name, i))
			default:
				missing.NextOffset = position
			}
			position++
		}
		// An empty list would say that there are none.
		if len(kept) > 0 || len(lists[name]) == 0 {
			page[name] = kept
		}
	}
	return page, missing
}

func compact(v any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		panic(err) // our own types all encode
	}
	return bytes.TrimSpace(out.Bytes())
}

func membersOf(data json.RawMessage) (members map[string]json.RawMessage) {
	if err := json.Unmarshal(data, &members); err != nil {
		panic(err) // every result is an object
	}
	return members
}

// shown returns diagnostics as a terminal shows them.
func shown(diagnostics []diag.Diagnostic) string {
	var out strings.Builder
	for _, d := range diagnostics {
		report.Style{}.Diagnostic(&out, d)
	}
	return out.String()
}
