package bdd

// A Renaming leads from the variables of one manager to those of another. It is grown one pair of formulas at a time.
// Formulas that have no model in common have none after it either.
type Renaming struct {
	from, to *Manager
	// images has what each node and each variable of from has been matched with, or zero.
	images    []Ref
	variables []Var
}

// NewRenaming returns an empty renaming.
func NewRenaming(from, to *Manager) *Renaming { return &Renaming{from: from, to: to} }

// Matches reports whether g is f with its variables renamed, and renames those that have no image yet.
func (r *Renaming) Matches(f, g Ref) bool {
	if f <= True || g <= True {
		return f == g
	}
	r.images, r.variables = extended(r.images, len(r.from.nodes)), extended(r.variables, len(r.from.variables))
	f, g = f&^1, g^f&1
	if image := r.images[f>>1]; image != False {
		return image == g
	}
	v, w := r.from.Top(f), r.to.Top(g)
	if r.variables[v] != 0 && r.variables[v] != w {
		return false
	}
	r.variables[v] = w
	fLow, fHigh := r.from.cofactors(f, v)
	gLow, gHigh := r.to.cofactors(g, w)
	if !r.Matches(fLow, gLow) || !r.Matches(fHigh, gHigh) {
		return false
	}
	r.images[f>>1] = g
	return true
}

// extended returns list with zeros added up to a length.
func extended[T any](list []T, length int) []T {
	return append(list, make([]T, length-len(list))...)
}
