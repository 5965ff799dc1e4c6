// Package claims builds a Blueprint's table of step names.
//
// After a step runs, the engine writes its output to a file that later agents
// and people read by the step's name. A step answers to several names: its ref,
// its agent's projection_name, and the top-level ctx key that it writes. Each is
// a claim, and this package decides which claims stand.
package claims

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
)

// Source is the key that makes a claim.
type Source string

// The sources of a claim.
const (
	FromProjectionName Source = "projection_name"
	FromRef            Source = "ref"
	FromOut            Source = "out"
)

// Strength says how a claim behaves when another step wants the same name.
type Strength string

// The strengths.
const (
	// Strong claims are a ref, a projection_name, and T for an out of exactly $.T.
	// Two of them on one name collide.
	Strong Strength = "strong"
	// Weak is the claim on T by an out below $.T. It yields in silence.
	Weak Strength = "weak"
)

// Fate is what became of a claim.
type Fate string

// The fates.
const (
	// Stands means that the name resolves to the claim's step.
	Stands Fate = "stands"
	// Dropped means that the claim is weak and another step claims the name too.
	Dropped Fate = "dropped"
	// Lost means that the claim collided and another step has the name.
	Lost Fate = "lost"
)

// A Claim is one place where a step asks for a name.
type Claim struct {
	Name string
	// Ref identifies the step.
	Ref      string
	Source   Source
	Strength Strength
	Fate     Fate
	// Src is the string that makes the claim, and Span its text.
	Src  *blueprint.Value
	Span diag.Span

	// unseen marks a claim through a bracketed key, which the engine misreads.
	unseen  bool
	contest *contest
}

// An Entry is all the steps of one ref. It belongs to its table and must not be changed.
type Entry struct {
	Ref string
	// Canonical is the agent's projection_name if Declared, else the ref.
	Canonical string
	Declared  bool
	// Aliases are the ref, the strong out names and the weak claims that stand,
	// in byte order. A name lost in a collision is still among them.
	Aliases []string
	// Claims are the projection_name, then each step's ref and out in document order.
	Claims []*Claim
}

// StepNaming is the table of one Blueprint's step names. The zero value is an empty table.
type StepNaming struct {
	entries []*Entry // in the order first seen
	byRef   map[string]*Entry
	names   map[string]*contest
}

// A contest is every claim on one name.
type contest struct {
	// claims are grouped by ref, in the order of the entries.
	claims []*Claim
	owner  *Claim
}

// Resolve returns the canonical name of the step that a canonical name or an alias stands for.
func (t *StepNaming) Resolve(name string) (canonical string, ok bool) {
	if c := t.names[name]; c != nil && c.owner != nil {
		return t.CanonicalOfProducer(c.owner.Ref)
	}
	return "", false
}

// CanonicalOfProducer returns the canonical name of the steps with this ref.
func (t *StepNaming) CanonicalOfProducer(ref string) (canonical string, ok bool) {
	if e := t.byRef[ref]; e != nil {
		return e.Canonical, true
	}
	return "", false
}

// Entry returns the entry of the steps with this ref, or nil.
func (t *StepNaming) Entry(ref string) *Entry { return t.byRef[ref] }

// Entries returns the entries in byte order of their canonical names.
func (t *StepNaming) Entries() []*Entry {
	entries := slices.Clone(t.entries)
	slices.SortStableFunc(entries, func(a, b *Entry) int { return strings.Compare(a.Canonical, b.Canonical) })
	return entries
}

// Names returns the canonical names in byte order.
func (t *StepNaming) Names() []string {
	names := make([]string, len(t.entries))
	for i, e := range t.Entries() {
		names[i] = e.Canonical
	}
	return slices.Compact(names)
}

// ClaimsOn returns every claim on a name, whatever its fate, grouped by step.
// The slice belongs to the table and must not be changed.
func (t *StepNaming) ClaimsOn(name string) []*Claim {
	if c := t.names[name]; c != nil {
		return c.claims
	}
	return nil
}
