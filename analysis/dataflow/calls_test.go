package dataflow_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

func TestCalls(t *testing.T) {
	const lanes = "r = all(item, `[1, 2, 3]`, func() { if item == 1 { x = f() } else if item == 2 { x = g() } else { x = h() } })"
	for flow, want := range map[string]string{
		"if c { x = f(); y = f() } else { x = g() }":                                                         "2 f:2 g:1",
		"try(func() { x = f() }, func() { x = g() })":                                                        "2 f:1 g:1",
		"loop(n, 9, n < 4, func() { x = f() })":                                                              "4 f:4",
		"r = all(item, list, func() { x = f(item) }); y = g(r)":                                              "2+ f:1+ g:1",
		"r = all(item, `[1, 1, 2]`, func() { if item == 1 { x = f() }; if item == 2 { x = g() }; y = h() })": "6 f:2 g:1 h:3",
		"r = any(item, `[{\"k\": 1}, {\"k\": 2}]`, func() { if item.k == 1 { x = f() } else { x = g() } })":  "2 f:1 g:1",
		"x = f(); if x == 1 { y = g() }; if x != 1 { y = g() }":                                              "2 f:1 g:1",
		"if a == b { y = g() }; if a == 1 && b == 2 { y = g() }":                                             "1 g:1",
		`v = "BLOCKED"; loop(n, 1000, v == "BLOCKED", func() { v = gate(); if v == "PASS" { x = f() } })`:    "1001 f:1 gate:1000",
		"loop(n, 1000000, n < 5000, func() { x = f() })":                                                     "5000 f:5000",
		"l = split(); r = all(item, l, func() { x = f(item) })":                                              "3 f:2 split:1",
		"if len(list) <= 5 { r = all(item, list, func() { x = f(item) }) }":                                  "5 f:5",
		lanes: "3 f:1 g:1 h:1",
		"loop(n, 5, true, func() {" + lanes + "})":                           "15 f:5 g:5 h:5",
		"s = all(outer, `[1, 2]`, func() { if outer == 1 {" + lanes + "} })": "3 f:1 g:1 h:1",
	} {
		total, byAgent := compile(t, flow, "").Flow.Calls()
		got := fmt.Sprint(total.Most, "+"[:len(total.PerItemOf)])
		for _, name := range slices.Sorted(maps.Keys(byAgent)) {
			got += fmt.Sprintf(" %s:%d%s", name, byAgent[name].Most, "+"[:len(byAgent[name].PerItemOf)])
		}
		if got != want {
			t.Errorf("%s: got %s, want %s", flow, got, want)
		}
	}
}
