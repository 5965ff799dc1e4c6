package syntax

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bpc/bpc/diag"
)

// UnmarshalJSON makes n the value in data, for encoding/json. Members keep their
// order and numbers their text. Spans refer to a copy of data, in a file with no name.
//
// It fails on a value that is past MaxDepth or MaxNodes, or holds a number that no float can.
func (n *Node) UnmarshalJSON(data []byte) error {
	file := &diag.File{Text: string(data)}
	u := unmarshaller{file: file, tokens: json.NewDecoder(strings.NewReader(file.Text))}
	u.tokens.UseNumber()
	root, err := u.value(0)
	if err != nil {
		return err
	}
	*n = *root
	Adopt(n, n.Children)
	return nil
}

// An unmarshaller builds a tree from encoding/json's tokens. The JSON reader cannot
// serve here, since it imports this package.
type unmarshaller struct {
	file   *diag.File
	tokens *json.Decoder
	count  int
}

// next returns a token and its span.
func (u *unmarshaller) next() (json.Token, diag.Span, error) {
	rest := strings.TrimLeft(u.file.Text[u.tokens.InputOffset():], ",: \t\r\n")
	token, err := u.tokens.Token()
	return token, u.file.Span(len(u.file.Text)-len(rest), int(u.tokens.InputOffset())), err
}

func (u *unmarshaller) value(depth int) (*Node, error) {
	token, span, err := u.next()
	if err != nil {
		return nil, err
	}
	u.count++
	if u.count > MaxNodes {
		return nil, errors.New("the JSON holds more than a million values")
	}
	n := &Node{Kind: Null, Span: span}
	switch token := token.(type) {
	case bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(token)
	case string:
		n.Kind, n.Text = String, token
	case json.Number:
		n.Kind, n.Text = Number, token.String()
		_, err = token.Float64()
	case json.Delim:
		n.Kind = Array
		if token == '{' {
			n.Kind = Object
		}
		err = u.fill(n, depth+1)
	}
	return n, err
}

// fill reads the children and the closing bracket of n.
func (u *unmarshaller) fill(n *Node, depth int) error {
	if depth > MaxDepth {
		return fmt.Errorf("the JSON is nested more than %d lists and objects deep", MaxDepth)
	}
	var children []*Node
	last := map[string]*Node{} // of two members with one key, the later counts
	for u.tokens.More() {
		child, err := u.value(depth)
		if err != nil {
			return err
		}
		if n.Kind == Object {
			key := child
			u.count-- // a key is no value
			if child, err = u.value(depth); err != nil {
				return err
			}
			child.Key, child.KeySpan = key.Text, key.Span
			last[child.Key] = child
		}
		children = append(children, child)
	}
	Adopt(n, slices.DeleteFunc(children, func(child *Node) bool { return n.Kind == Object && last[child.Key] != child }))
	_, closer, err := u.next()
	n.Span.End = closer.End
	return err
}
