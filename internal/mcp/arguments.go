package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/config"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/vfs"
)

// A subject is the arguments that say which Blueprints a call is about, and how they are compiled.
type subject struct {
	Path     string  `json:"path,omitempty" jsonschema:"A saved file, absolute or from the first root."`
	Text     *string `json:"text,omitempty" jsonschema:"In place of path: the content of a file, which need not be saved."`
	Filename string  `json:"filename,omitempty" jsonschema:"The path that text stands for, such as flows/a.bp.yaml. It sets the format and the folder."`
	Engine   string  `json:"engine,omitempty" jsonschema:"The mlua-swarm release, such as 0.26. By default that of bpc.yaml, or the newest."`
	Pedantic bool    `json:"pedantic,omitempty" jsonschema:"Also report what is usually a slip but can be meant."`
	Launch   object  `json:"launch,omitempty" jsonschema:"The ctx that the launch passes. Messages call it --init-ctx."`
	window
}

// An object is a JSON object, kept as text for our own readers.
type object = json.RawMessage

// A diagramFormat is "mermaid" or "dot".
type diagramFormat string

func inputSchema[A any]() *jsonschema.Resolved {
	schema, err := jsonschema.For[A](&jsonschema.ForOptions{TypeSchemas: map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[object]():        {Type: "object"},
		reflect.TypeFor[diagramFormat](): {Type: "string", Enum: []any{"mermaid", "dot"}},
		reflect.TypeFor[itemCount]():     {Type: "integer", Minimum: new(0.0), Maximum: new(float64(math.MaxInt32))},
		reflect.TypeFor[byteCount]():     {Type: "integer", Minimum: new(float64(minResult)), Maximum: new(float64(maxResult))},
	}})
	if err != nil {
		panic(err) // only a mistake in our own argument types can cause it
	}
	for _, property := range schema.Properties {
		if property.Types != nil { // null is taken anywhere, and some clients refuse a list of types
			property.Type, property.Types = property.Types[len(property.Types)-1], nil
		}
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		panic(err)
	}
	return resolved
}

// readArguments validates and reads a call's arguments. One that is null counts as left out.
func readArguments[A any](schema *jsonschema.Resolved, text json.RawMessage) (args A, err error) {
	var members map[string]json.RawMessage
	if len(text) > 0 && json.Unmarshal(text, &members) != nil {
		return args, errors.New("the arguments must be an object")
	}
	properties, outline := schema.Schema().Properties, map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		if properties[name] == nil {
			return args, fmt.Errorf("there is no argument %s; this tool takes %s",
				syntax.Quote(name), strings.Join(schema.Schema().PropertyOrder, ", "))
		}
		// The schema says nothing of what is inside an object or a list, so those are not decoded.
		var value any
		switch members[name][0] {
		case '{':
			value = map[string]any{}
		case '[':
			value = []any{}
		default:
			err = json.Unmarshal(members[name], &value)
		}
		if err != nil {
			return args, fmt.Errorf("the argument %s: %w", name, err)
		}
		if value != nil {
			outline[name] = value
		}
		if number, ok := value.(float64); ok { // to JSON Schema, 1.0 is an integer too
			members[name] = compact(number)
		}
	}
	if err := schema.Validate(outline); err != nil {
		plainer := strings.NewReplacer("validating root: ", "", "validating /properties/", "the argument ")
		return args, errors.New(plainer.Replace(err.Error()))
	}
	err = json.Unmarshal(compact(members), &args)
	return args, err
}

func given(o object) bool { return o != nil && string(o) != "null" }

// open returns the project of one call, and the path that the call is about. That is "." if it names none.
func (s *server) open(about subject, options project.Options) (p *project.Project, path string, err error) {
	path = about.Path
	switch {
	case about.Text != nil && path != "":
		return nil, "", errors.New("give path, or text with filename, but not both")
	case (about.Text != nil) != (about.Filename != ""):
		return nil, "", errors.New("text and filename go together; for a saved file, give path")
	case about.Text != nil:
		path = about.Filename
	case path == "":
		path = "."
	}
	if err := s.admit(path); err != nil {
		return nil, "", err
	}
	if about.Engine != "" {
		engine, err := blueprint.ParseEngine(about.Engine)
		if err != nil {
			return nil, "", err
		}
		options.Engine = &engine
	}
	if given(about.Launch) {
		launch, problems := compiler.ReadValue("<launch>.json", about.Launch)
		if launch == nil {
			return nil, "", &config.Error{Diagnostics: problems}
		}
		options.Launch = launch
	}
	// The roots are named as folders are on a command line, so one may hold another's agent files.
	options.Pedantic, options.Named = about.Pedantic, options.Within
	p = project.New(vfs.Disk{}, options)
	if about.Text != nil {
		if vfs.IsDir(p.FS(), path) {
			return nil, "", fmt.Errorf("the filename %s is a folder", path)
		}
		p = p.With(map[string][]byte{path: []byte(*about.Text)})
	}
	return p, path, nil
}

// admit refuses a path of the caller's that is outside the roots, in the same words whether or not it exists.
// The project would not read it either, but could not say what to do.
func (s *server) admit(path string) error {
	roots := vfs.Confine(vfs.Disk{}, s.options.Within...)
	if _, _, err := roots.Locate(path); source.IsOutside(err) {
		return fmt.Errorf("%s is outside the roots of bp-mcp (%s), or in a .git", path, strings.Join(s.options.Within, ", "))
	} else if err != nil {
		return &config.ReadError{Path: syntax.Truncate(path, 200), Err: err}
	}
	if vfs.IsDir(roots, path) {
		path = filepath.Join(path, project.Unnamed)
	}
	// Without its settings a Blueprint would be checked for another engine than bpc checks it for.
	if settings := project.New(vfs.Disk{}, project.Options{}).ConfigOf(path); settings != "" {
		if _, _, err := roots.Locate(filepath.Dir(settings)); err != nil {
			return fmt.Errorf("the settings here are in %s, which is outside the roots; start bp-mcp with its folder as --root", settings)
		}
	}
	return nil
}
