package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/internal/report"
)

func (a *app) namesCommand() *cobra.Command {
	var format string
	var task *string
	cmd := &cobra.Command{
		Use:   "names FILE",
		Short: "Show each step's names, and where its output is written",
		Long: "Show the names that each step claims, how strongly, and what became of each claim.\n" +
			"With --task-id, and --work-dir or --project-root, also show each step's file.",
		Example: "  bpc names review.bp.yaml --task-id T1 --work-dir /work",
		Args:    oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := a.compileReadable(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			_, warnings, err := claims.FromBlueprint(c.Blueprint)
			if first, ok := errors.AsType[*claims.StepNamingError](err); ok && format == "json" {
				report.JSON(a.stdout, map[string]jsonClash{"error": {first.Name, first.First.Ref, first.Second.Ref}})
				return errFound
			}
			if _, err := placement.FromSpec(c.Blueprint.ProjectionPlacement); err != nil {
				return errFound
			}
			table := nameTable{c.Names, c.Placement, func(string) *string { return nil }}
			if root, ok := c.Placement.ResolveRoot(a.workDir, a.projectRoot); ok && task != nil {
				table.fileOf = func(name string) *string { return new(c.Placement.TargetPath(root, *task, name)) }
			} else if task != nil {
				fmt.Fprintln(a.stderr, "The steps' files are left out: --task-id also needs --work-dir or --project-root.")
			}
			if format == "json" {
				report.JSON(a.stdout, table.json(warnings))
			} else {
				a.printNames(table)
			}
			return c.outcome
		},
	}
	a.addSharedFlags(cmd)
	addFormatFlag(cmd, &format, "text", "json")
	optionalFlag(cmd, &task, "task-id", "the task's `ID`, for the steps' files")
	return cmd
}

type nameTable struct {
	*claims.StepNaming
	placement placement.ProjectionPlacement
	// fileOf gives nil without a task and a root.
	fileOf func(canonical string) *string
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
func (t nameTable) why(c *claims.Claim) string {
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

func (a *app) printNames(t nameTable) {
	var rows, files [][]string
	for _, e := range t.Entries() {
		step := e.Canonical
		for _, c := range distinctClaims(e) {
			by := string(c.Source)
			if c.Source == claims.FromOut {
				by += " " + c.Src.Text
			}
			rows = append(rows, []string{step, c.Name, by, string(c.Strength), strings.TrimSuffix(string(c.Fate)+": "+t.why(c), ": ")})
			step = ""
		}
		if file := t.fileOf(e.Canonical); file != nil {
			files = append(files, []string{e.Canonical, *file})
		}
	}
	style := a.style(a.streams.Out)
	style.Table(a.stdout, []string{"STEP", "NAME", "CLAIMED BY", "STRENGTH", "FATE"}, rows)
	fmt.Fprintf(a.stdout, "\nOutputs go to <%s>/%s/<step>.md\n", t.placement.RootPreference(), report.Plain(strings.TrimRight(t.placement.DirTemplate(), "/")))
	if files != nil {
		fmt.Fprintln(a.stdout)
		style.Table(a.stdout, []string{"STEP", "FILE"}, files)
	}
}

type jsonNames struct {
	Steps     []jsonStep        `json:"steps"`
	Resolve   map[string]string `json:"resolve"`
	Warnings  []jsonClash       `json:"warnings"`
	Placement struct {
		Root        string `json:"root"`
		DirTemplate string `json:"dir_template"`
	} `json:"placement"`
}

type jsonStep struct {
	Canonical string      `json:"canonical"`
	Ref       string      `json:"ref"`
	Aliases   []string    `json:"aliases"`
	File      *string     `json:"file,omitempty"`
	Claims    []jsonClaim `json:"claims"`
}

type jsonClaim struct {
	Name     string          `json:"name"`
	Source   claims.Source   `json:"source"`
	Strength claims.Strength `json:"strength"`
	Fate     claims.Fate     `json:"fate"`
	Why      string          `json:"why,omitempty"`
}

type jsonClash struct {
	Name   string `json:"name"`
	First  string `json:"first"`
	Second string `json:"second"`
}

func (t nameTable) json(warnings []claims.StepNamingWarning) jsonNames {
	out := jsonNames{Steps: []jsonStep{}, Resolve: map[string]string{}, Warnings: []jsonClash{}}
	out.Placement.Root, out.Placement.DirTemplate = t.placement.RootPreference().String(), t.placement.DirTemplate()
	for _, e := range t.Entries() {
		step := jsonStep{Canonical: e.Canonical, Ref: e.Ref, Aliases: e.Aliases, File: t.fileOf(e.Canonical)}
		for _, c := range distinctClaims(e) {
			step.Claims = append(step.Claims, jsonClaim{c.Name, c.Source, c.Strength, c.Fate, t.why(c)})
			if canonical, ok := t.Resolve(c.Name); ok {
				out.Resolve[c.Name] = canonical
			}
		}
		out.Steps = append(out.Steps, step)
	}
	for _, w := range warnings {
		out.Warnings = append(out.Warnings, jsonClash{w.Name, w.First.Ref, w.Second.Ref})
	}
	return out
}
