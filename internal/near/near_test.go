package near

import (
	"fmt"
	"slices"
	"testing"
)

func TestTypo(t *testing.T) {
	for _, c := range []struct {
		got, want string
		typo      bool
	}{
		{"summry", "summary", true}, {"reivew", "review", true}, {"ID", "id", true}, {"drat", "draft", true},
		{"plan", "plan", false}, {"pln", "plan", false}, {"items", "item", false}, {"report", "reports", false},
		{"step1", "step2", false}, {"review2", "review", false}, {"patch", "batch", false}, {"sumry", "summary", false},
	} {
		if got := Typo(c.got, c.want); got != c.typo {
			t.Errorf("Typo(%q, %q) = %v", c.got, c.want, got)
		}
	}
}

func TestSuggest(t *testing.T) {
	names := []string{"all_settled", "children", "a", "planner", "ref"}
	for got, want := range map[string]string{
		"allSettled": "all_settled", "childs": "", "chidlren": "children", "b": "", "A": "a", "planer": "planner", "rf": "ref", "writer": "",
	} {
		if name, _ := Suggest(got, names); name != want {
			t.Errorf("Suggest(%q) = %q, want %q", got, name, want)
		}
	}
}

func TestIndexOfManyNames(t *testing.T) {
	names := []string{"résumé"}
	for i := range 1000 {
		names = append(names, fmt.Sprint("writer-", i))
	}
	x := NewIndex(names)
	for got, want := range map[string]string{"riter-512": "writer-512", "wirter-7": "writer-7", "résume": "résumé", "merger-1": ""} {
		if name, _ := x.Suggest(got); name != want {
			t.Errorf("Suggest(%q) = %q, want %q", got, name, want)
		}
	}
	if got := x.Typos("writr-20"); !slices.Equal(got, []string{"writer-20"}) {
		t.Errorf("Typos = %q", got)
	}
}
