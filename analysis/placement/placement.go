// Package placement says where a step's output is written, and how a saved
// output is looked up again.
package placement

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
)

const (
	// DefaultDirTemplate is the folder of a task's projections, below the root.
	DefaultDirTemplate = "workspace/tasks/{task_id}/ctx"
	// WholeCtxStem is the file stem under which the whole ctx is written.
	WholeCtxStem = "_ctx"

	taskID = "{task_id}"
)

// RootPreference says which of a launch's two folders projections go under.
type RootPreference int

// The preferences.
const (
	WorkDir RootPreference = iota
	ProjectRoot
)

// String returns the preference as a Blueprint spells it.
func (r RootPreference) String() string {
	if r == ProjectRoot {
		return "project_root"
	}
	return "work_dir"
}

// MarshalText returns the engine's JSON spelling, "WorkDir" or "ProjectRoot".
func (r RootPreference) MarshalText() ([]byte, error) {
	if r == ProjectRoot {
		return []byte("ProjectRoot"), nil
	}
	return []byte("WorkDir"), nil
}

// UnmarshalText is the inverse of MarshalText.
func (r *RootPreference) UnmarshalText(text []byte) error {
	switch string(text) {
	case "WorkDir":
		*r = WorkDir
	case "ProjectRoot":
		*r = ProjectRoot
	default:
		return &Error{InvalidRoot, string(text)}
	}
	return nil
}

// ProjectionPlacement is a valid `projection_placement`. It is comparable, and
// its zero value is the default.
type ProjectionPlacement struct {
	root     RootPreference
	template string // empty for the default
}

// FromSpec validates a spec; nil, or an absent field, takes the default. Its
// error is an Errors with a fault for each wrong field, and that field of the
// placement is then the default.
func FromSpec(spec *blueprint.PlacementSpec) (ProjectionPlacement, error) {
	var p ProjectionPlacement
	if spec == nil {
		return p, nil
	}
	var errs Errors
	if spec.Root.Is(ProjectRoot.String()) {
		p.root = ProjectRoot
	} else if spec.Root != nil && spec.Root.Text != WorkDir.String() {
		errs = append(errs, &Error{InvalidRoot, spec.Root.Text})
	}
	if spec.DirTemplate != nil {
		if err := p.setTemplate(spec.DirTemplate.Text); err != nil {
			errs = append(errs, err)
		}
	}
	if len(errs) > 0 {
		return p, errs
	}
	return p, nil
}

func (p *ProjectionPlacement) setTemplate(template string) *Error {
	switch {
	case template == "":
		return &Error{EmptyDirTemplate, template}
	case !strings.Contains(template, taskID):
		return &Error{MissingTaskIdPlaceholder, template}
	case strings.HasPrefix(template, "/"):
		return &Error{AbsolutePath, template}
	case slices.Contains(strings.Split(template, "/"), ".."):
		return &Error{ParentDirComponent, template}
	case template != DefaultDirTemplate:
		p.template = template
	}
	return nil
}

// RootPreference returns the root that is tried first.
func (p ProjectionPlacement) RootPreference() RootPreference { return p.root }

// DirTemplate returns the folder below the root, with `{task_id}` in it.
func (p ProjectionPlacement) DirTemplate() string {
	if p.template == "" {
		return DefaultDirTemplate
	}
	return p.template
}

// ResolveRoot returns the preferred folder, else the other. A folder that a
// launch does not give is nil; an empty string counts as given.
func (p ProjectionPlacement) ResolveRoot(workDir, projectRoot *string) (root string, ok bool) {
	if projectRoot != nil && (p.root == ProjectRoot || workDir == nil) {
		return *projectRoot, true
	}
	if workDir != nil {
		return *workDir, true
	}
	return "", false
}

// TargetDir returns the folder of a task's projections. Like the engine on Unix,
// it joins with `/` and does not clean the result.
func (p ProjectionPlacement) TargetDir(root, task string) string {
	for segment := range strings.SplitSeq(strings.ReplaceAll(p.DirTemplate(), taskID, task), "/") {
		if segment != "" {
			root = join(root, segment)
		}
	}
	return root
}

// TargetPath returns the file of one projection. The stem is a canonical name or
// WholeCtxStem. The engine does not sanitise it: an absolute stem replaces the folder.
func (p ProjectionPlacement) TargetPath(root, task, stem string) string {
	return join(p.TargetDir(root, task), stem+".md")
}

func join(dir, name string) string {
	switch {
	case dir == "" || strings.HasPrefix(name, "/"):
		return name
	case strings.HasSuffix(dir, "/"):
		return dir + name
	}
	return dir + "/" + name
}

type placementJSON struct {
	Root     RootPreference `json:"root_preference"`
	Template string         `json:"dir_template"`
}

// MarshalJSON writes the engine's form: {"root_preference": …, "dir_template": …}.
func (p ProjectionPlacement) MarshalJSON() ([]byte, error) {
	return json.Marshal(placementJSON{p.root, p.DirTemplate()})
}

// UnmarshalJSON reads the engine's form, and validates it as FromSpec does.
func (p *ProjectionPlacement) UnmarshalJSON(data []byte) error {
	form := placementJSON{Template: DefaultDirTemplate}
	if err := json.Unmarshal(data, &form); err != nil {
		return fmt.Errorf("projection placement: %w", err)
	}
	read := ProjectionPlacement{root: form.Root}
	if err := read.setTemplate(form.Template); err != nil {
		return err
	}
	*p = read
	return nil
}
