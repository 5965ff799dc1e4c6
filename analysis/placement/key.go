package placement

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/bpc/bpc/blueprint"
)

// Optional is a string that may be absent, which differs from empty. Unlike a
// pointer, it compares by value. The zero value is absent.
type Optional struct {
	text    string
	present bool
}

// Some returns the Optional that holds text.
func Some(text string) Optional { return Optional{text, true} }

// Get returns the string, and whether there is one.
func (o Optional) Get() (string, bool) { return o.text, o.present }

// MarshalJSON writes the string, or null.
func (o Optional) MarshalJSON() ([]byte, error) {
	if !o.present {
		return []byte("null"), nil
	}
	return json.Marshal(o.text)
}

// UnmarshalJSON reads a string, or null.
func (o *Optional) UnmarshalJSON(data []byte) error {
	*o = Optional{present: string(data) != "null"}
	return json.Unmarshal(data, &o.text)
}

// A ProjectionKey addresses one projection. It is comparable, and its JSON form
// is described by schema.ProjectionKey.
type ProjectionKey struct {
	TaskID string `json:"task_id"`
	// RunID is absent for the latest run.
	RunID Optional `json:"run_id,omitzero"`
	// Step is a top-level key of the ctx; absent, it means the whole ctx.
	Step Optional `json:"step,omitzero"`
	// Path narrows the step's value; absent, it means all of it.
	Path Optional `json:"path,omitzero"`
}

// UnmarshalJSON reads a key, which must have a task_id.
func (k *ProjectionKey) UnmarshalJSON(data []byte) error {
	type fields ProjectionKey
	var form struct {
		fields
		TaskID *string `json:"task_id"`
	}
	if err := json.Unmarshal(data, &form); err != nil {
		return fmt.Errorf("projection key: %w", err)
	}
	if form.TaskID == nil {
		return errors.New("projection key: task_id is missing")
	}
	*k = ProjectionKey(form.fields)
	k.TaskID = *form.TaskID
	return nil
}

// Resolve returns what the key picks from ctx, a JSON value as encoding/json
// decodes it. A missing key, a value on the way that is no object, and a
// malformed path are all no match; a stored null is a match.
func (k ProjectionKey) Resolve(ctx any) (value any, ok bool) {
	keys, ok := k.Keys()
	for i := 0; ok && i < len(keys); i++ {
		object, _ := ctx.(map[string]any)
		ctx, ok = object[keys[i]]
	}
	if !ok {
		return nil, false
	}
	return ctx, true
}

// Keys returns the object keys that lead from the ctx to the projection: the
// step, then the path's. It reports false for a malformed path.
//
// A leading `$.` is optional. A path with no `[` is cut at dots, and empty
// segments are skipped; one with a `[` follows the grammar of a flow's paths.
func (k ProjectionKey) Keys() (keys []string, ok bool) {
	if step, present := k.Step.Get(); present {
		keys = append(keys, step)
	}
	text := strings.TrimPrefix(k.Path.text, "$.")
	if !strings.Contains(text, "[") {
		return append(keys, strings.FieldsFunc(text, func(r rune) bool { return r == '.' })...), true
	}
	if !strings.HasPrefix(k.Path.text, "$[") {
		text = "$." + text
	}
	path, err := blueprint.ParsePath(text)
	if err != nil {
		return nil, false
	}
	return append(keys, path.Keys...), true
}
