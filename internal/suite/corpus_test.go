package suite_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/bpc/bpc/internal/corpus"
	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/suite"
)

func TestProofsCorpus(t *testing.T) {
	type labelled struct {
		ID               string
		Blueprint, Proof json.RawMessage
		Expect           struct{ Status report.TestStatus }
	}
	for _, c := range corpus.Load[labelled](t, "proofs") {
		out := run(t, t.TempDir(), map[string]string{"a.bp.json": string(c.Blueprint), "a.bptest.json": `{"proofs": [` + string(c.Proof) + "]}"}, suite.Options{})
		if got := slices.Collect(out.Results()); len(got) != 1 || got[0].Status != c.Expect.Status || got[0].Witness != nil != (c.Expect.Status == report.Refuted) {
			t.Errorf("%s: want %s, got\n%s", c.ID, c.Expect.Status, shown(out))
		}
	}
}
