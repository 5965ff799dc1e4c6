package blueprint_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
)

func TestParseEngine(t *testing.T) {
	for version, want := range map[string]string{"0.26": "0.26", "v0.28.1": "0.28.1", "0.30.0": "0.30", "1.0": "1.0", "0.32.10": "0.32.10"} {
		if e, err := blueprint.ParseEngine(version); err != nil || e.String() != want {
			t.Errorf("%s: got %s, %v", version, e, err)
		}
	}
	for _, version := range []string{"", "26", "0.x", "0.26.0.1", "-1.2"} {
		if _, err := blueprint.ParseEngine(version); err == nil {
			t.Errorf("%q was accepted", version)
		}
	}
}

func TestEachFeatureStartsAtItsRelease(t *testing.T) {
	for feature, versions := range map[blueprint.Feature][2]string{
		blueprint.FeatureRunTools:       {"0.28", "0.28.1"},
		blueprint.FeatureAgentBlock:     {"0.28.9", "0.29"},
		blueprint.FeatureNamedBlock:     {"0.29.9", "0.30"},
		blueprint.FeatureLet:            {"0.29.9", "0.30"},
		blueprint.FeatureCtxRoot:        {"0.29.9", "0.30"},
		blueprint.FeatureTimeout:        {"0.30.9", "0.31"},
		blueprint.FeatureMaxConcurrency: {"0.31.9", "0.32"},
	} {
		for version, want := range map[string]bool{versions[0]: false, versions[1]: true, "1.0": true} {
			if e, _ := blueprint.ParseEngine(version); e.Has(feature) != want {
				t.Errorf("%s has %s: got %v", version, feature, !want)
			}
		}
	}
}

func TestTheManualListsTheFeatures(t *testing.T) {
	table := "| release | added |\n|---|---|\n"
	for _, f := range blueprint.Features() {
		table += fmt.Sprintf("| %s | %s |\n", f.Since(), f.Description())
	}
	page, err := os.ReadFile("../docs/format.md")
	if err != nil || !strings.Contains(string(page), table+"\n") {
		t.Errorf("docs/format.md must hold this table (%v):\n%s", err, table)
	}
}
