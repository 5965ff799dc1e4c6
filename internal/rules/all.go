package rules

import (
	"slices"
	"sync"
)

// All returns every rule, in the order of the reference.
var All = sync.OnceValue(func() []*Rule {
	return slices.Concat(
		// Reading.
		readingRules,

		// The engine's errors and advice; names, files and lost settings.
		engineErrors, engineAdvice, nameRules, lostSettings,
		[]*Rule{agentMDOverride},

		// Data flow.
		flowRules,

		// Lua.
		luaRules,
	)
})

var byName = sync.OnceValue(func() map[string]*Rule {
	rules := map[string]*Rule{}
	for _, r := range All() {
		rules[r.Name] = r
	}
	return rules
})

// Named returns the rule of that name, or nil.
func Named(name string) *Rule { return byName()[name] }
