package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/schema"
)

// A validator compiles the definitions of one engine's schema as they are needed.
type validator struct {
	sync.Mutex
	compiler *jsonschema.Compiler
	compiled map[string]*jsonschema.Schema
}

const schemaURL = "urn:bpc:blueprint"

// validators maps each blueprint.Engine that was asked for to its *validator.
var validators sync.Map

// definition returns the schema of the named type. The schema is ours, so it compiles.
func definition(name string, engine blueprint.Engine) *jsonschema.Schema {
	stored, _ := validators.LoadOrStore(engine, new(validator))
	v := stored.(*validator)
	v.Lock()
	defer v.Unlock()
	if v.compiler == nil {
		v.compiler, v.compiled = jsonschema.NewCompiler(), map[string]*jsonschema.Schema{}
		v.compiler.LoadURL = func(url string) (io.ReadCloser, error) { return nil, fmt.Errorf("%s is not embedded", url) }
		if err := v.compiler.AddResource(schemaURL, bytes.NewReader(schema.Blueprint(engine))); err != nil {
			panic(err)
		}
		v.compiled["Blueprint"] = v.compiler.MustCompile(schemaURL)
	}
	if v.compiled[name] == nil {
		v.compiled[name] = v.compiler.MustCompile(schemaURL + "#/definitions/" + name)
	}
	return v.compiled[name]
}

// faults are what the schema has against one object.
type faults struct {
	// missing and unknown are about its keys.
	missing, unknown bool
	values           []place
}

// A place is a value as the validator saw it.
type place struct {
	location string
	node     *syntax.Node
	want     *shape.Type
}

// validate checks the object n against t, less the objects in it: those are
// misfits of their own or else sound. So the cost is that of n, not of the file.
func (e *explainer) validate(n *syntax.Node, t *shape.Type) faults {
	o := outline{explainer: e}
	instance := map[string]any{}
	for _, member := range n.Children {
		switch want := t.Child(member.Key); {
		case want == nil || len(want.Kinds) == 0:
			instance[member.Key] = nil
		case !o.settled(member, want):
			instance[member.Key] = o.value("/"+member.Key, member, want)
		}
	}
	var found faults
	refused, ok := errors.AsType[*jsonschema.ValidationError](definition(t.Name, e.engine).Validate(instance))
	if !ok {
		return found
	}
	// A list with a bad item also fails to be null: only the innermost places count.
	failed, holds := map[string]bool{}, map[string]bool{}
	eachCause(refused, func(cause *jsonschema.ValidationError) {
		failed[cause.InstanceLocation], holds[path.Dir(cause.InstanceLocation)] = true, true
		if cause.InstanceLocation == "" {
			found.missing = found.missing || strings.HasSuffix(cause.KeywordLocation, "/required")
			found.unknown = found.unknown || strings.HasSuffix(cause.KeywordLocation, "/additionalProperties")
		}
	})
	for _, p := range o.places {
		if failed[p.location] && !holds[p.location] {
			found.values = append(found.values, p)
		}
	}
	return found
}

func eachCause(err *jsonschema.ValidationError, visit func(*jsonschema.ValidationError)) {
	if len(err.Causes) == 0 {
		visit(err)
	}
	for _, cause := range err.Causes {
		eachCause(cause, visit)
	}
}

// An outline is a shallow copy of an object for the validator, and the way back to the tree.
type outline struct {
	*explainer
	places []place
}

// settled reports whether n is not this object's concern: it has been reported, or is judged by itself.
func (o *outline) settled(n *syntax.Node, want *shape.Type) bool {
	return n.Kind == syntax.Invalid || len(want.Fields) > 0 && (n.Kind == syntax.Object || o.misfits[n])
}

func (o *outline) value(location string, n *syntax.Node, want *shape.Type) any {
	o.places = append(o.places, place{location, n, want})
	switch {
	case n.Kind == syntax.String:
		return n.Text
	case n.Kind == syntax.Bool:
		return n.Text == "true"
	case n.Kind == syntax.Number && isDigits(n.Text) && len(n.Text) <= 30:
		return json.Number(n.Text)
	case n.Kind == syntax.Number:
		// The engine takes neither 3.0 nor 1e3 for a whole number, and 1e9999999 would stall the validator.
		return json.Number("0.5")
	case n.Kind == syntax.Null:
		return nil
	case want.Elem != nil && want.Takes(n.Kind):
		return o.items(location, n, want.Elem)
	case n.Kind == syntax.Array:
		return make([]any, min(len(n.Children), 1))
	}
	return map[string]any{}
}

// items copies a list or a map, numbering afresh the items that may be at fault.
func (o *outline) items(location string, n *syntax.Node, want *shape.Type) any {
	list := []any{}
	for _, item := range n.Children {
		if len(list) <= maxProblems && !o.settled(item, want) && !plainlyFits(item, want) {
			list = append(list, o.value(location+"/"+strconv.Itoa(len(list)), item, want))
		}
	}
	if n.Kind == syntax.Array {
		return list
	}
	entries := make(map[string]any, len(list))
	for i, item := range list {
		entries[strconv.Itoa(i)] = item
	}
	return entries
}

// plainlyFits spares the validator a long list of sound items, which could crowd out a bad one.
func plainlyFits(item *syntax.Node, want *shape.Type) bool {
	for _, v := range want.Enum {
		if item.Kind == syntax.String && item.Text == v.Text {
			return true
		}
	}
	return len(want.Enum) == 0 && want.Takes(item.Kind)
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
