package report

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
)

// Names is the result of `bpc names`: each step's names, and where its output is written.
type Names struct {
	Steps []NamedStep `json:"steps"`
	// Resolve gives the canonical name for each name that resolves.
	Resolve   map[string]string `json:"resolve"`
	Warnings  []NameClash       `json:"warnings"`
	Placement struct {
		Root        string `json:"root"`
		DirTemplate string `json:"dir_template"`
	} `json:"placement"`
	// Error is the first collision that the engine refuses. If it is set, the JSON holds nothing else.
	Error *NameClash `json:"-"`
	// HasFiles is set if the Task was enough to give each step's File.
	HasFiles bool `json:"-"`
}

// A NamedStep is all the steps that dispatch one agent.
type NamedStep struct {
	Canonical string      `json:"canonical"`
	Ref       string      `json:"ref"`
	Aliases   []string    `json:"aliases"`
	File      *string     `json:"file,omitempty"`
	Claims    []NameClaim `json:"claims"`
}

// A NameClaim is a step's claim on a name, and what became of it.
type NameClaim struct {
	Name     string          `json:"name"`
	Source   claims.Source   `json:"source"`
	Strength claims.Strength `json:"strength"`
	Fate     claims.Fate     `json:"fate"`
	Why      string          `json:"why,omitempty"`
	// out is the path of a claim that a step's `out` makes.
	out string
}

// A NameClash is a name that two refs claim.
type NameClash struct {
	Name   string `json:"name"`
	First  string `json:"first"`
	Second string `json:"second"`
}

// A Task is what a launch adds to the path of a step's file. What is not known is nil.
type Task struct{ ID, WorkDir, ProjectRoot *string }

// NewNames works out the names of a Blueprint. The error is that of a `projection_placement` which the
// engine refuses; the result is never nil.
func NewNames(b *blueprint.Blueprint, task Task) (*Names, error) {
	out := &Names{Steps: []NamedStep{}, Resolve: map[string]string{}, Warnings: []NameClash{}}
	naming, warnings, err := claims.FromBlueprint(b)
	if first, ok := errors.AsType[*claims.StepNamingError](err); ok {
		out.Error = &NameClash{first.Name, first.First.Ref, first.Second.Ref}
	}
	for _, w := range warnings {
		out.Warnings = append(out.Warnings, NameClash{w.Name, w.First.Ref, w.Second.Ref})
	}
	place, err := placement.FromSpec(b.ProjectionPlacement)
	if err != nil {
		return out, err
	}
	out.Placement.Root, out.Placement.DirTemplate = place.RootPreference().String(), place.DirTemplate()
	root, rooted := place.ResolveRoot(task.WorkDir, task.ProjectRoot)
	out.HasFiles = rooted && task.ID != nil
	for _, e := range naming.Entries() {
		step := NamedStep{Canonical: e.Canonical, Ref: e.Ref, Aliases: e.Aliases}
		if out.HasFiles {
			step.File = new(place.TargetPath(root, *task.ID, e.Canonical))
		}
		for _, c := range distinctClaims(e) {
			claim := NameClaim{Name: c.Name, Source: c.Source, Strength: c.Strength, Fate: c.Fate, Why: why(naming, c)}
			if c.Source == claims.FromOut {
				claim.out = " " + c.Src.Text
			}
			step.Claims = append(step.Claims, claim)
			if canonical, ok := naming.Resolve(c.Name); ok {
				out.Resolve[c.Name] = canonical
			}
		}
		out.Steps = append(out.Steps, step)
	}
	return out, nil
}

// MarshalJSON implements json.Marshaler.
func (n *Names) MarshalJSON() ([]byte, error) {
	type fields Names
	var text bytes.Buffer
	if n.Error != nil {
		JSON(&text, map[string]*NameClash{"error": n.Error})
	} else {
		JSON(&text, (*fields)(n))
	}
	return text.Bytes(), nil
}

// distinctClaims leaves out the claims that a second step of one ref only repeats.
func distinctClaims(e *claims.Entry) []*claims.Claim {
	type key struct {
		name     string
		source   claims.Source
		strength claims.Strength
	}
	seen := map[key]bool{}
	return slices.DeleteFunc(slices.Clone(e.Claims), func(c *claims.Claim) bool {
		k := key{c.Name, c.Source, c.Strength}
		again := seen[k]
		seen[k] = true
		return again
	})
}

// why says why a claim does not stand, or nothing if it does.
func why(t *claims.StepNaming, c *claims.Claim) string {
	if c.Fate == claims.Stands {
		return ""
	}
	rivals := t.ClaimsOn(c.Name)
	if canonical, ok := t.Resolve(c.Name); ok {
		return fmt.Sprintf("the name means %q", canonical)
	}
	// Claims are grouped by step, so the first or the last is another's.
	rival := rivals[0]
	if rival.Ref == c.Ref {
		rival = rivals[len(rivals)-1]
	}
	return fmt.Sprintf("%q also writes below it", rival.Ref)
}

// Names writes the result as tables.
func (s Style) Names(w io.Writer, n *Names) {
	var rows, files [][]string
	for _, step := range n.Steps {
		heading := step.Canonical
		for _, c := range step.Claims {
			rows = append(rows, []string{
				heading, c.Name, string(c.Source) + c.out, string(c.Strength), strings.TrimSuffix(string(c.Fate)+": "+c.Why, ": "),
			})
			heading = ""
		}
		if step.File != nil {
			files = append(files, []string{step.Canonical, *step.File})
		}
	}
	s.Table(w, []string{"STEP", "NAME", "CLAIMED BY", "STRENGTH", "FATE"}, rows)
	fmt.Fprintf(w, "\nOutputs go to <%s>/%s/<step>.md\n", n.Placement.Root, Plain(strings.TrimRight(n.Placement.DirTemplate, "/")))
	if files != nil {
		fmt.Fprintln(w)
		s.Table(w, []string{"STEP", "FILE"}, files)
	}
}
