package contract

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"github.com/bpc/bpc/internal/near"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/types"
)

// A Mismatch is a place where a value does not fit a schema.
type Mismatch struct {
	At *syntax.Node
	// InKey is set if what does not fit is At's key.
	InKey bool
	// Message is a clause about At, such as `must be a string, but is a number`.
	Message string
	// Keyword is the part of the schema that refuses the value.
	Keyword *syntax.Node
	// Missing is the required key that the object At lacks, or "".
	Missing string
	// Meant is what the string, or with InKey the key, was probably meant to be, or "".
	Meant string
}

// mostMismatches is how many are told of one value.
const mostMismatches = 100

func (v *validator) mismatches(refused *jsonschema.ValidationError, value *syntax.Node) []Mismatch {
	causes := v.causes(refused)
	// The library goes through an object's keys in no fixed order.
	slices.SortFunc(causes, func(a, b *jsonschema.ValidationError) int {
		return cmp.Or(strings.Compare(a.InstanceLocation, b.InstanceLocation), strings.Compare(a.KeywordLocation, b.KeywordLocation))
	})
	var found []Mismatch
	for _, cause := range causes[:min(len(causes), mostMismatches)] {
		pointer, _ := url.PathUnescape(cause.InstanceLocation) // the library escaped it
		schema, keyword := v.subschemaAt(cause.AbsoluteKeywordLocation)
		// The library gives the member "" the place of its object, so its pointers can lead nowhere.
		at := cmp.Or(syntax.Find(value, pointer), value)
		for _, m := range explain(at, schema, keyword) {
			m.InKey = m.InKey || strings.Contains(cause.KeywordLocation, "/propertyNames/"+applyKeyword)
			if !slices.ContainsFunc(found, func(f Mismatch) bool { return f.At == m.At && f.Message == m.Message }) {
				found = append(found, m)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Mismatch) int { return cmp.Compare(a.At.Span.Start, b.At.Span.Start) })
	return found[:min(len(found), mostMismatches)]
}

// causes returns the innermost errors that an author should hear of.
func (v *validator) causes(err *jsonschema.ValidationError) []*jsonschema.ValidationError {
	_, keyword := v.subschemaAt(err.AbsoluteKeywordLocation)
	switch {
	// A pattern that was left out lets more values through, which these keywords turn into a refusal.
	case v.inexact && slices.Contains([]string{"not", "then", "else", "maxContains"}, keyword):
		return nil
	case v.inexact && keyword == "oneOf" && len(err.Causes) == 0:
		return nil
	case len(err.Causes) == 0 || keyword == "minContains":
		return []*jsonschema.ValidationError{err}
	case strings.HasSuffix(err.AbsoluteKeywordLocation, "#/oneOf"), strings.HasSuffix(err.AbsoluteKeywordLocation, "#/anyOf"):
		return v.causesInMeantVariant(err)
	}
	var found []*jsonschema.ValidationError
	for _, cause := range err.Causes {
		found = append(found, v.causes(cause)...)
	}
	return found
}

// causesInMeantVariant returns the errors of the one variant that has the value's
// kind and tag. If there is no such one, it returns the error of the union itself.
func (v *validator) causesInMeantVariant(union *jsonschema.ValidationError) []*jsonschema.ValidationError {
	rulesOut := func(cause *jsonschema.ValidationError) bool {
		_, keyword := v.subschemaAt(cause.AbsoluteKeywordLocation)
		depth := strings.Count(strings.TrimPrefix(cause.InstanceLocation, union.InstanceLocation), "/")
		return keyword == "type" && depth == 0 || (keyword == "const" || keyword == "enum") && depth <= 1
	}
	var candidates [][]*jsonschema.ValidationError
	for _, variant := range union.Causes {
		if causes := v.causes(variant); !slices.ContainsFunc(causes, rulesOut) {
			candidates = append(candidates, causes)
		}
	}
	if len(candidates) == 1 {
		return candidates[0]
	}
	return []*jsonschema.ValidationError{union}
}

// clauses say what a keyword asks, given its value.
var clauses = map[string]string{
	"minimum": "must be at least %s", "maximum": "must be at most %s", "multipleOf": "must be a multiple of %s",
	"exclusiveMinimum": "must be more than %s", "exclusiveMaximum": "must be less than %s",
	"minLength": "must have a length of at least %s", "maxLength": "must have a length of at most %s",
	"minItems": "must have a length of at least %s", "maxItems": "must have a length of at most %s",
	"minProperties": "has too few keys: the least is %s", "maxProperties": "has too many keys: the most is %s",
	"pattern": "must match the pattern %s",
}

// explain says in an author's words why a keyword of schema refuses the value at.
func explain(at, schema *syntax.Node, keyword string) []Mismatch {
	m := Mismatch{At: at, Keyword: cmp.Or(schema.Get(keyword), schema)}
	switch keyword {
	case "required":
		return missingKeys(at, m.Keyword)
	case "":
		m.Message, m.InKey = "is not allowed", at.Parent().Is(syntax.Object)
		if schema.Key == "additionalProperties" {
			m.Message = "is not declared"
			m.Meant, _ = nearestKey(at.Key, schema.Parent().Get("properties"))
		}
	case "type":
		wanted := types.Of(types.AnyKind)
		narrowKinds(wanted, conjunction{schema})
		m.Message = fmt.Sprintf("must be %s, but is %s", wanted, shown(at))
	case "enum", "const":
		m.Message, m.Meant = notAmong(at, m.Keyword)
	case "oneOf":
		m.Message = "must fit exactly one of the variants in `oneOf`"
	case "anyOf":
		m.Message = "fits none of the variants in `anyOf`"
	case "uniqueItems":
		m.Message = "has the same item twice"
	case "minContains", "maxContains":
		m.Message = "has the wrong number of items that fit `contains`"
	default:
		m.Message = fmt.Sprintf("is refused by `%s`", keyword)
		if clause, ok := clauses[keyword]; ok {
			m.Message = fmt.Sprintf(clause, types.OneOf(m.Keyword))
		}
	}
	return []Mismatch{m}
}

func shown(value *syntax.Node) string {
	if value.Kind == syntax.Array || value.Kind == syntax.Object {
		return value.Kind.String()
	}
	return types.OneOf(value).String()
}

func notAmong(at, keyword *syntax.Node) (message, meant string) {
	allowed := []*syntax.Node{keyword}
	if keyword.Key == "enum" {
		allowed = keyword.Children
	}
	var texts []string
	for _, value := range allowed {
		if value.Kind == syntax.String && at.Kind == syntax.String {
			texts = append(texts, value.Text)
		}
	}
	if text, ok := near.Suggest(at.Text, texts); ok {
		meant = text
	}
	return fmt.Sprintf("must be %s, but is %s", types.OneOf(allowed...), shown(at)), meant
}

func nearestKey(key string, object *syntax.Node) (string, bool) {
	var keys []string
	for _, member := range syntax.ChildrenOf(object) {
		keys = append(keys, member.Key)
	}
	meant, ok := near.Suggest(key, keys)
	if !ok {
		return "", false
	}
	return meant, true
}

func missingKeys(object, required *syntax.Node) []Mismatch {
	has := map[string]*syntax.Node{}
	for _, member := range object.Children {
		has[member.Key] = member
	}
	var found []Mismatch
	for _, name := range required.Children {
		if has[name.Text] != nil || len(found) == mostMismatches {
			continue
		}
		m := Mismatch{At: object, Message: "lacks the required key " + syntax.Quote(name.Text), Keyword: name, Missing: name.Text}
		if stray, ok := nearestKey(name.Text, object); ok && required.Parent().Get("properties").Get(stray) == nil {
			m.At, m.InKey, m.Meant = has[stray], true, name.Text
			m.Message = "is not declared, and the required key " + syntax.Quote(name.Text) + " is missing"
		}
		found = append(found, m)
	}
	return found
}
