package placement_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"testing"

	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/corpus"
)

func field(s *string) *blueprint.String {
	if s == nil {
		return nil
	}
	return &blueprint.String{Text: *s}
}

func optional(s *string) placement.Optional {
	if s == nil {
		return placement.Optional{}
	}
	return placement.Some(*s)
}

func TestPlacementCorpus(t *testing.T) {
	type outcome struct {
		Error       placement.ErrorKind
		Root        string
		DirTemplate string  `json:"dir_template"`
		TargetPath  *string `json:"target_path"`
	}
	type placementCase struct {
		ID   string
		Spec struct {
			Root        *string
			DirTemplate *string `json:"dir_template"`
		}
		WorkDir     *string `json:"work_dir"`
		ProjectRoot *string `json:"project_root"`
		TaskID      string  `json:"task_id"`
		Stem        string
		Expect      outcome
	}
	for _, c := range corpus.Load[placementCase](t, "placement") {
		p, err := placement.FromSpec(&blueprint.PlacementSpec{Root: field(c.Spec.Root), DirTemplate: field(c.Spec.DirTemplate)})
		got := outcome{Root: p.RootPreference().String(), DirTemplate: p.DirTemplate()}
		if first, ok := errors.AsType[*placement.Error](err); ok {
			got = outcome{Error: first.Kind}
		} else if root, ok := p.ResolveRoot(c.WorkDir, c.ProjectRoot); ok {
			got.TargetPath = new(p.TargetPath(root, c.TaskID, c.Stem))
		}
		if !reflect.DeepEqual(got, c.Expect) {
			t.Errorf("%s: got %+v, want %+v", c.ID, got, c.Expect)
		}
	}
}

func TestKeyCorpus(t *testing.T) {
	type keyCase struct {
		ID         string
		Ctx        any
		Step, Path *string
		Expect     struct {
			Found bool
			Value any
		}
	}
	for _, c := range corpus.Load[keyCase](t, "keys") {
		value, found := placement.ProjectionKey{Step: optional(c.Step), Path: optional(c.Path)}.Resolve(c.Ctx)
		if found != c.Expect.Found || !reflect.DeepEqual(value, c.Expect.Value) {
			t.Errorf("%s: got %v, %v; want %+v", c.ID, value, found, c.Expect)
		}
	}
}

func roundTrip[T comparable](t *testing.T, value T, want string) {
	t.Helper()
	data, err := json.Marshal(value)
	if err != nil || string(data) != want {
		t.Errorf("%+v is written %s, %v; want %s", value, data, err, want)
	}
	var again T
	if err := json.Unmarshal(data, &again); err != nil || again != value {
		t.Errorf("%s reads back as %+v, %v", data, again, err)
	}
}

func TestJSONForms(t *testing.T) {
	roundTrip(t, placement.ProjectionKey{TaskID: "T"}, `{"task_id":"T"}`)
	roundTrip(t, placement.ProjectionKey{RunID: placement.Some("r"), Step: placement.Some("")}, `{"task_id":"","run_id":"r","step":""}`)
	roundTrip(t, placement.ProjectionPlacement{}, `{"root_preference":"WorkDir","dir_template":"workspace/tasks/{task_id}/ctx"}`)
	p, _ := placement.FromSpec(&blueprint.PlacementSpec{Root: field(new("project_root")), DirTemplate: field(new("{task_id}"))})
	roundTrip(t, p, `{"root_preference":"ProjectRoot","dir_template":"{task_id}"}`)

	var key placement.ProjectionKey
	if err := json.Unmarshal([]byte(`{"task_id":"T","step":null}`), &key); err != nil || key != (placement.ProjectionKey{TaskID: "T"}) {
		t.Errorf("a null step reads as %+v, %v", key, err)
	}
	if json.Unmarshal([]byte(`{"step":"s"}`), &key) == nil {
		t.Error("a key with no task_id was read")
	}
	if err := json.Unmarshal([]byte(`{"dir_template":"/{task_id}"}`), &p); !errors.Is(err, placement.AbsolutePath) {
		t.Errorf("an absolute template reads with %v", err)
	}
}
