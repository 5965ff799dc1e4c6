package config

import (
	"reflect"
	"testing"

	"github.com/bpc/bpc/internal/memfs"
)

func TestPedanticAndFnIDs(t *testing.T) {
	files := memfs.FS{"p/bpc.yaml": `
pedantic: true
overrides:
  - {files: [old], pedantic: false}
  - {files: [host], fn_ids: []}
  - {files: [host/more], fn_ids: [plan]}
`}
	for _, c := range []struct {
		path           string
		flag, pedantic bool
		fnIDs          []string
	}{
		{"/p/a.bp.yaml", false, true, nil},
		{"/p/old/a.bp.yaml", false, false, nil},
		{"/p/old/a.bp.yaml", true, true, nil},
		{"/p/host/a.bp.yaml", false, true, []string{}},
		{"/p/host/more/a.bp.yaml", false, true, []string{"plan"}},
	} {
		loader := NewLoader(files)
		loader.Flags.Pedantic = c.flag
		s, err := loader.For(c.path)
		if err != nil || s.Options.Pedantic != c.pedantic || !reflect.DeepEqual(s.Options.FnIDs, c.fnIDs) {
			t.Errorf("%+v: got %v, %#v, %v", c, s.Options.Pedantic, s.Options.FnIDs, err)
		}
	}
}
