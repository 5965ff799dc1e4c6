package compiler_test

import (
	"slices"
	"testing"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/rules"
	"github.com/bpc/bpc/internal/syntax"
)

// TestOneSlipIsOneDiagnostic spoils each key and each value of each rule's good example in turn.
func TestOneSlipIsOneDiagnostic(t *testing.T) {
	slips := map[string]func(*syntax.Node){
		"a misspelt key":    func(n *syntax.Node) { n.Key += n.Key[max(0, len(n.Key)-1):] },
		"a misspelt string": func(n *syntax.Node) { n.Text += map[bool]string{true: "x"}[n.Kind == syntax.String] },
		"a wrong type":      func(n *syntax.Node) { n.Kind, n.Text, n.Children = syntax.Number, "-1.5", nil },
	}
	var tried []string
	for _, rule := range rules.All() {
		_, good := rule.Examples()
		if good.Format == syntax.Lua || good.Files != nil || good.Engine != "" || slices.Contains(tried, good.Text) {
			continue
		}
		tried = append(tried, good.Text)
		root := compile(t, "good.bp.yaml", good.Text, compiler.Options{}).Value
		syntax.Walk(root, func(n *syntax.Node) bool {
			for name, slip := range slips {
				pointer, sound := n.Pointer(), *n
				slip(n)
				text, _ := root.MarshalJSON()
				*n = sound
				found := compile(t, "spoilt.bp.json", string(text), compiler.Options{}).Diagnostics
				// The engine's rule speaks of each value that a lost test leaves unhandled.
				const perValue = "verdict-value-unhandled"
				found = slices.CompactFunc(found, func(a, b diag.Diagnostic) bool { return a.Rule == perValue && b.Rule == perValue })
				// Each step that names a misspelt agent has its own error.
				found = slices.CompactFunc(found, func(a, b diag.Diagnostic) bool { return a.Rule == "unresolved-agent-ref" && a.Message == b.Message })
				// A literal of another type is read as written, and is wrong in its own right.
				found = slices.DeleteFunc(found, func(d diag.Diagnostic) bool { return d.Rule == "type-mismatch" && n.Key == "value" })
				if len(found) > 1 {
					t.Errorf("%s, with %s at %s:\n%s", rule.Name, name, pointer, dump(found))
				}
			}
			return true
		})
	}
}
