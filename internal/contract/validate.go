package contract

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// MaxNesting bounds the subschemas that are applied within one another to validate a value.
const MaxNesting = 400

// ErrTooCostly says that a value was not validated.
var ErrTooCostly = errors.New("validating it takes more work than bpc's limit allows, as recursive `oneOf` or `anyOf` can")

// A validator hands a schema to jsonschema/v5 one subschema at a time, each as a
// document of its own that reaches the others through the extension keyword applyKeyword.
// So the library resolves no reference and loads nothing, its compiler's quadratic
// cost stays small, and every application passes through apply, which can stop it.
type validator struct {
	sync.Mutex
	schema   *Schema
	compiler *jsonschema.Compiler
	// subschemas are numbered as they are met, and compiled when first applied.
	subschemas []*syntax.Node
	compiled   []*jsonschema.Schema
	numbers    map[*syntax.Node]int
	// weights say how costly each subschema is to apply.
	weights []int
	// inexact is set if a pattern was left out, which Go cannot match.
	inexact bool

	fuel, nesting int
}

const (
	applyKeyword = "bpcApply"
	urlPrefix    = "urn:bpc:"
)

// Validate returns the places where value does not fit the schema, in the order of the
// value. There are none unless the schema is usable. Its only error is ErrTooCostly.
func (s *Schema) Validate(value *syntax.Node) ([]Mismatch, error) {
	if !s.Usable() || !syntax.Whole(value) {
		return nil, nil
	}
	return s.validate(s.src, s.typ, value)
}

// validate applies one subschema, whose type is t.
func (s *Schema) validate(schema *syntax.Node, t *types.Type, value *syntax.Node) ([]Mismatch, error) {
	v := &s.validator
	v.Lock()
	defer v.Unlock()
	if v.compiler == nil {
		v.schema, v.numbers, v.compiler = s, map[*syntax.Node]int{}, jsonschema.NewCompiler()
		v.compiler.Draft = jsonschema.Draft2020
		v.compiler.LoadURL = func(url string) (io.ReadCloser, error) { return nil, fmt.Errorf("%s is not loaded", url) }
		v.compiler.RegisterExtension(applyKeyword, nil, v)
	}
	const leastFuel, fuelPerValue = 200_000, 64
	v.fuel = leastFuel + fuelPerValue*countValues(value)
	err := v.compile(v.number(schema)).Validate(instance(value, t))
	if v.fuel < 0 {
		return nil, ErrTooCostly
	}
	if refused, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
		return v.mismatches(refused, value), nil
	}
	return nil, nil
}

// instance converts a value for the library. An empty list is an empty object
// where t wants one, since Lua writes both as `{}`.
func instance(n *syntax.Node, t *types.Type) any {
	switch {
	case n.Kind == syntax.Object, syntax.ReadsAsObject(n) && t.May(types.Object) && !t.May(types.Array):
		members := make(map[string]any, len(n.Children))
		for _, member := range n.Children {
			members[member.Key] = instance(member, t.Member(member.Key).Type)
		}
		return members
	case n.Kind == syntax.Array:
		items, itemType := make([]any, len(n.Children)), t.Item()
		for i, item := range n.Children {
			items[i] = instance(item, itemType)
		}
		return items
	case n.Kind == syntax.Number:
		// The library would work out all the digits of 1e-9999999.
		return json.Number(types.NumberValue(syntax.Float(n)).Text)
	case n.Kind == syntax.Bool:
		return n.Text == "true"
	case n.Kind == syntax.String:
		return n.Text
	}
	return nil
}

func (v *validator) number(schema *syntax.Node) int {
	n, known := v.numbers[schema]
	if !known {
		n, v.numbers[schema] = len(v.subschemas), len(v.subschemas)
		v.subschemas, v.compiled, v.weights = append(v.subschemas, schema), append(v.compiled, nil), append(v.weights, 0)
	}
	return n
}

// compile returns the subschema of that number. The checker has passed it, so it compiles.
func (v *validator) compile(number int) *jsonschema.Schema {
	if v.compiled[number] != nil {
		return v.compiled[number]
	}
	text, err := json.Marshal(v.document(v.subschemas[number]))
	url := urlPrefix + strconv.Itoa(number)
	if err == nil {
		err = v.compiler.AddResource(url, bytes.NewReader(text))
	}
	if err != nil {
		panic(err)
	}
	const bytesPerUnit = 256
	v.compiled[number], v.weights[number] = v.compiler.MustCompile(url), 1+len(text)/bytesPerUnit
	return v.compiled[number]
}

// Compile implements jsonschema.ExtCompiler.
func (v *validator) Compile(_ jsonschema.CompilerContext, schema map[string]any) (jsonschema.ExtSchema, error) {
	a := application{validator: v}
	numbers, _ := schema[applyKeyword].([]any)
	for _, n := range numbers {
		number, err := strconv.Atoi(fmt.Sprint(n))
		if err != nil {
			return nil, err
		}
		a.numbers = append(a.numbers, number)
	}
	if numbers == nil {
		return nil, nil
	}
	return a, nil
}

// An application is the value of an applyKeyword: the numbers of the subschemas to apply.
type application struct {
	validator *validator
	numbers   []int
}

// Validate implements jsonschema.ExtSchema.
func (a application) Validate(ctx jsonschema.ValidationContext, value any) error {
	for _, number := range a.numbers {
		if err := a.validator.apply(ctx, number, value); err != nil {
			return err
		}
	}
	return nil
}

func (v *validator) apply(ctx jsonschema.ValidationContext, number int, value any) error {
	if v.nesting >= MaxNesting {
		v.fuel = -1
	}
	if v.fuel < 0 {
		return nil
	}
	schema := v.compile(number)
	// Each error that the library makes spells out the whole way to it.
	const nestingPerUnit = 4
	v.fuel -= v.weights[number] + breadth(value) + v.nesting/nestingPerUnit
	v.nesting++
	defer func() { v.nesting-- }()
	return ctx.Validate(schema, applyKeyword, value, "")
}

// breadth is the work of going once over a value, less what is nested in it.
func breadth(value any) int {
	switch value := value.(type) {
	case map[string]any:
		return len(value)
	case []any:
		return len(value)
	case string:
		const bytesPerUnit = 1024
		return len(value) / bytesPerUnit
	}
	return 0
}

// subschemaAt returns the subschema and the keyword that an error's AbsoluteKeywordLocation names.
func (v *validator) subschemaAt(location string) (schema *syntax.Node, keyword string) {
	document, pointer, _ := strings.Cut(strings.TrimPrefix(location, urlPrefix), "#")
	number, _ := strconv.Atoi(document)
	keyword, _, _ = strings.Cut(strings.TrimPrefix(pointer, "/"), "/")
	return v.subschemas[number], keyword
}
