package config

import (
	"reflect"
	"testing"

	"github.com/bpc/bpc/internal/testtree"
)

func TestPedanticAndFnIDs(t *testing.T) {
	testtree.Enter(t, map[string]string{"p/bpc.yaml": `
pedantic: true
overrides:
  - {files: [old], pedantic: false}
  - {files: [host], fn_ids: []}
  - {files: [host/more], fn_ids: [plan]}
`})
	for _, c := range []struct {
		path           string
		flag, pedantic bool
		fnIDs          []string
	}{
		{"p/a.bp.yaml", false, true, nil},
		{"p/old/a.bp.yaml", false, false, nil},
		{"p/old/a.bp.yaml", true, true, nil},
		{"p/host/a.bp.yaml", false, true, []string{}},
		{"p/host/more/a.bp.yaml", false, true, []string{"plan"}},
	} {
		s, err := newLoader(Flags{Pedantic: c.flag}).For(c.path)
		if err != nil || s.Pedantic != c.pedantic || !reflect.DeepEqual(s.FnIDs, c.fnIDs) {
			t.Errorf("%+v: got %v, %#v, %v", c, s.Pedantic, s.FnIDs, err)
		}
	}
}
