package workload

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// An Object is a JSON object that keeps the order of its members. Their values
// are strings, numbers, Objects and lists of those.
type Object []Member

// A Member is a key and its value.
type Member struct {
	Key   string
	Value any
}

func object(keysAndValues ...any) Object {
	o := make(Object, len(keysAndValues)/2)
	for i := range o {
		o[i] = Member{fmt.Sprint(keysAndValues[2*i]), keysAndValues[2*i+1]}
	}
	return o
}

// Minified returns the value as JSON on one line.
func (o Object) Minified() []byte {
	var out bytes.Buffer
	writeJSON(&out, o)
	return out.Bytes()
}

// JSON returns the value as indented JSON.
func (o Object) JSON() []byte {
	var out bytes.Buffer
	_ = json.Indent(&out, o.Minified(), "", "  ") // Minified is valid
	return append(out.Bytes(), '\n')
}

// YAML returns the value in block style, with quoted strings.
func (o Object) YAML() []byte {
	var out bytes.Buffer
	writeYAML(&out, o, 0)
	return out.Bytes()
}

func writeJSON(out *bytes.Buffer, value any) {
	switch value := value.(type) {
	case Object:
		out.WriteByte('{')
		for i, m := range value {
			fmt.Fprintf(out, "%s%q:", ","[:min(i, 1)], m.Key)
			writeJSON(out, m.Value)
		}
		out.WriteByte('}')
	case []any:
		out.WriteByte('[')
		for i, item := range value {
			out.WriteString(","[:min(i, 1)])
			writeJSON(out, item)
		}
		out.WriteByte(']')
	default:
		text, _ := json.Marshal(value) // a string or a number
		out.Write(text)
	}
}

// writeYAML writes o from where out stands, and its later lines at depth.
func writeYAML(out *bytes.Buffer, o Object, depth int) {
	indent := strings.Repeat("  ", depth)
	for i, m := range o {
		if i > 0 {
			out.WriteString(indent)
		}
		out.WriteString(m.Key + ":")
		if inner, ok := m.Value.(Object); ok {
			out.WriteString("\n" + indent + "  ")
			writeYAML(out, inner, depth+1)
			continue
		}
		list, _ := m.Value.([]any)
		if len(list) == 0 {
			out.WriteByte(' ')
			writeJSON(out, m.Value)
		}
		out.WriteByte('\n')
		for _, item := range list {
			out.WriteString(indent + "  - ")
			if inner, ok := item.(Object); ok {
				writeYAML(out, inner, depth+2)
			} else {
				writeJSON(out, item)
				out.WriteByte('\n')
			}
		}
	}
}
