package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

const warmUp = 6

type document struct{ uri, language, text string }

type timing struct{ diagnostics, completion time.Duration }

var stepKind = regexp.MustCompile(`kind"?: "step`)

// measure deletes and retypes the last letter of `kind: step` in the middle of
// the flow: a mistake that the schema shows, at a place where it has values to offer.
func measure(ctx context.Context, s server, doc document, rounds int) (timing, error) {
	c, err := start(ctx, s, "")
	if err != nil {
		return timing{}, err
	}
	defer c.stop()
	t, err := c.beginTyping(ctx, doc)
	if err != nil {
		return timing{}, err
	}
	var result timing
	if result.diagnostics, err = median(ctx, rounds, t.editToDiagnostics); err != nil {
		return timing{}, err
	}
	result.completion, err = median(ctx, rounds, t.editToCompletion)
	return result, err
}

func median(ctx context.Context, rounds int, round func(context.Context) (time.Duration, error)) (time.Duration, error) {
	times := make([]time.Duration, warmUp+rounds)
	for i := range times {
		var err error
		if times[i], err = round(ctx); err != nil {
			return 0, err
		}
	}
	return middle(times[warmUp:]), nil
}

func middle[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// A typist has a document whose odd versions are wrong.
type typist struct {
	*session
	uri     string
	cursor  protocol.Position
	version int
}

func (c *session) open(ctx context.Context, doc document) error {
	return c.Notify(ctx, "textDocument/didOpen", object{"textDocument": object{"uri": doc.uri, "languageId": doc.language, "version": 0, "text": doc.text}})
}

// beginTyping opens a document, and waits for its diagnostics.
func (c *session) beginTyping(ctx context.Context, doc document) (*typist, error) {
	if err := c.open(ctx, doc); err != nil {
		return nil, err
	}
	kinds := stepKind.FindAllStringIndex(doc.text, -1)
	before := doc.text[:kinds[len(kinds)/2][1]-1]
	t := &typist{session: c, uri: doc.uri, cursor: protocol.Position{
		Line:      uint32(strings.Count(before, "\n")),
		Character: uint32(len(before) - strings.LastIndexByte(before, '\n') - 1),
	}}
	_, err := t.diagnosed(ctx)
	return t, err
}

func (t *typist) edit(ctx context.Context) error {
	t.version++
	end, text := t.cursor, "p"
	if t.version%2 == 1 {
		end.Character, text = end.Character+1, ""
	}
	return t.Notify(ctx, "textDocument/didChange", object{
		"textDocument":   object{"uri": t.uri, "version": t.version},
		"contentChanges": []object{{"range": protocol.Range{Start: t.cursor, End: end}, "text": text}},
	})
}

// diagnosed waits for the right verdict on the current text, so that a server
// which has not loaded the schema gets no time.
func (t *typist) diagnosed(ctx context.Context) (time.Time, error) {
	timeout := time.After(time.Minute)
	for {
		select {
		case p := <-t.published:
			if (p.count > 0) == (t.version%2 == 1) {
				return p.at, nil
			}
		case <-timeout:
			return time.Time{}, fmt.Errorf("no right diagnostics for version %d", t.version)
		case <-ctx.Done():
			return time.Time{}, ctx.Err()
		}
	}
}

func (t *typist) editToDiagnostics(ctx context.Context) (time.Duration, error) {
	began := time.Now()
	if err := t.edit(ctx); err != nil {
		return 0, err
	}
	at, err := t.diagnosed(ctx)
	return at.Sub(began), err
}

// editToCompletion asks straight after an edit, as an editor does.
func (t *typist) editToCompletion(ctx context.Context) (time.Duration, error) {
	began := time.Now()
	if err := t.edit(ctx); err != nil {
		return 0, err
	}
	type item struct{ Label string }
	var list struct{ Items []item }
	if err := t.Call(ctx, "textDocument/completion", object{"textDocument": object{"uri": t.uri}, "position": t.cursor}, &list); err != nil {
		return 0, err
	}
	took := time.Since(began)
	if !slices.ContainsFunc(list.Items, func(i item) bool { return strings.Contains(i.Label, "step") }) {
		return 0, fmt.Errorf("completion did not offer step, but %v", list.Items)
	}
	_, err := t.diagnosed(ctx)
	return took, err
}
