package rules

import (
	"github.com/bpc/bpc/analysis/claims"
	"github.com/bpc/bpc/analysis/dataflow"
	"github.com/bpc/bpc/analysis/placement"
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/link"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// Facts are what the rules judge.
type Facts struct {
	Blueprint *blueprint.Blueprint
	Engine    blueprint.Engine
	// File is the Blueprint's own. Files reads others, and may be nil; Includes are the caller's folders.
	File     *diag.File
	Files    source.FS
	Includes []string
	// References are the file references that were expanded.
	References []link.Reference

	Names           *claims.StepNaming
	NamingWarnings  []claims.StepNamingWarning
	NamingErrors    claims.StepNamingErrors
	PlacementErrors placement.Errors
	Flow            *dataflow.Flow

	// Problems are what reading found. Some explain what a rule would find.
	Problems []diag.Diagnostic
	// Levels spare the rules the work of findings that are off.
	Levels *Levels

	// Launch is the ctx that the caller gave, which Flow is then for; or nil.
	Launch *blueprint.Value
	// WorkDir and ProjectRoot are the launch's folders, where the caller gave them.
	WorkDir, ProjectRoot *string
	// FnIDs are the functions and externs that the host has besides the stock ones.
	FnIDs []string
	// IDTaken is set when another, different Blueprint has the same id.
	IDTaken bool
}

// A Pass is one run of the rules over one Blueprint.
type Pass struct {
	Facts
	lookups
	// catalogue is handed in, since a rule cannot refer to the list that holds it.
	catalogue catalogue
	rule      *Rule
	findings  []*Finding
}

type catalogue struct {
	named    func(string) *Rule
	knownKey func(string) bool
	keys     func() []string
}

// Run runs every rule.
func Run(facts Facts) []*Finding {
	p := &Pass{Facts: facts, catalogue: catalogue{Named, KnownLintKey, LintKeys}}
	p.buildLookups()
	for _, p.rule = range All() {
		if p.rule.Check != nil && p.runs(p.rule) {
			p.rule.Check(p)
		}
	}
	return p.findings
}

// Report records a finding of the running rule at a value.
func (p *Pass) Report(at *syntax.Node, format string, args ...any) *Finding {
	return p.add(at, syntax.Problem(at, p.rule.Name, format, args...))
}

// ReportKey records a finding at a member's key.
func (p *Pass) ReportKey(at *syntax.Node, format string, args ...any) *Finding {
	return p.add(at, syntax.KeyProblem(at, p.rule.Name, format, args...))
}

// ReportWithin records a finding at some bytes of a string.
func (p *Pass) ReportWithin(at *syntax.Node, from, to int, format string, args ...any) *Finding {
	return p.add(at, syntax.ProblemWithin(at, from, to, p.rule.Name, format, args...))
}

func (p *Pass) add(at *syntax.Node, d diag.Diagnostic) *Finding {
	f := &Finding{Diagnostic: d, Standing: p.rule.Standing, At: at}
	p.findings = append(p.findings, f)
	return f
}

// repeat makes a finding in what agents share count for one more of them, whose `lints` may give it another level.
func (p *Pass) repeat(f *Finding, a *blueprint.Agent) {
	if f.Agent != a {
		p.findings = append(p.findings, new(*f).About(a))
	}
}
