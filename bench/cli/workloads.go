//go:build unix

package main

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/workload"
	"github.com/bpc/bpc/schema"
)

func writeWorkloads(dir string) error {
	big := workload.Blueprint(workload.Options{Steps: 10_000})
	files := map[string][]byte{
		"minified.bp.json":    big.Minified(),
		"misspelt.bp.json":    workload.Blueprint(workload.Options{Steps: 10_000, Faults: 1000}).JSON(),
		"shape-error.bp.json": bytes.Replace(big.JSON(), []byte(`"join"`), []byte(`"joins"`), 1),
		"changed.bp.json":     bytes.Replace(big.JSON(), []byte(`"join": "all"`), []byte(`"join": "all_settled"`), 1),
		"steps-10000.bp.lua":  []byte(luaScript),
		"schema.json":         schema.Blueprint(blueprint.Engine{}),
	}
	medium := workload.Blueprint(workload.Options{Steps: 4000}).JSON()
	files["steps-4000.bp.json"], files["steps-4000-commas/a.bp.json"] = medium, withTrailingCommas(medium)
	for _, n := range []int{1000, 10_000} {
		steps := workload.Blueprint(workload.Options{Steps: n})
		addFlow(files, fmt.Sprint("playable-", n), workload.Blueprint(workload.Options{Steps: n, NoFanouts: true}).JSON(), "{}")
		addFlow(files, fmt.Sprint("routes-", n), workload.Router(n).JSON(), "{}")
		addFlow(files, fmt.Sprint("inputs-", n), workload.Inputs(n).JSON(), launchOfInputs(n))
		addFolders(files, n/10)
		files[fmt.Sprintf("steps-%d.bp.json", n)], files[fmt.Sprintf("steps-%d.bp.yaml", n)] = steps.JSON(), steps.YAML()
		files[fmt.Sprintf("names-%d.bp.json", n)] = workload.Names(n).JSON()
		files[fmt.Sprintf("branches-%d.bp.json", n)] = workload.Branches(n).JSON()
		files[fmt.Sprintf("faults-%d.bp.json", n/2)] = workload.Blueprint(workload.Options{Steps: n, Faults: n / 2}).JSON()
	}
	addProjects(files)
	maps.Copy(files, testingWorkloads())
	addSmallRepository(files)
	for name, data := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, data, 0o644); err != nil {
			return err
		}
	}
	return nil
}

// addSmallRepository adds what bpc and actionlint are started on.
func addSmallRepository(files map[string][]byte) {
	b := workload.Blueprint(workload.Options{Steps: 20})
	files["small/.git/HEAD"] = []byte("ref: refs/heads/main\n")
	files["small/a.bp.json"], files["small/a.bp.yaml"] = b.JSON(), b.YAML()
	files["small/.github/workflows/a.yml"] = workflow(len(b.YAML()))
}

// addFlow adds a Blueprint, and what each command needs beside it. Its tests have a folder of their own, since a check would read them too.
func addFlow(files map[string][]byte, stem string, text []byte, launch string) {
	files[stem+".bp.json"] = text
	files[stem+"-launch.json"] = []byte(launch)
	files[stem+"-changed.bp.json"] = withOneChange(text)
	files[stem+"-commas/a.bp.json"] = withTrailingCommas(text)
	files[stem+"-tests/a.bp.json"], files[stem+"-tests/a.bptest.yaml"] = text, caseAndProof(launch)
}

// launchOfInputs returns the launch that workload.Inputs reads.
func launchOfInputs(n int) string {
	members := make([]string, n)
	for i := range members {
		members[i] = fmt.Sprintf(`"key%d": "text"`, i)
	}
	return `{"given": {` + strings.Join(members, ", ") + "}}"
}

// withOneChange adds a node to the start of the flow, so that a comparison has to look at both flows.
func withOneChange(text []byte) []byte {
	const start = `"children": [`
	return bytes.Replace(text, []byte(start), []byte(start+`{"kind": "let", "at": "$.changed", "value": {"op": "lit", "value": true}},`), 1)
}

// withTrailingCommas puts a comma before the brace that closes each agent of an indented Blueprint.
func withTrailingCommas(text []byte) []byte {
	head, rest, _ := strings.Cut(string(text), "\n  \"agents\": [")
	agents, tail, _ := strings.Cut(rest, "\n  ]")
	return []byte(head + "\n  \"agents\": [" + strings.ReplaceAll(agents, "\n    }", ",\n    }") + "\n  ]" + tail)
}

// workflow returns a clean GitHub Actions workflow of about size bytes.
func workflow(size int) []byte {
	var out strings.Builder
	out.WriteString("on: push\njobs:\n")
	for i := 0; out.Len() < size; i++ {
		fmt.Fprintf(&out, `  job%d:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - id: build
        name: Build the project and keep the result
        run: echo "result=ok" >> "$GITHUB_OUTPUT"
      - if: steps.build.outputs.result == 'ok'
        env:
          REF: ${{ github.ref }}
        run: echo "$REF"
`, i)
	}
	return []byte(out.String())
}

const luaScript = `local F = require("flow_dsl")
local steps, agents, source = {}, {}, "$.issue"
for i = 1, 10000 do
  local name, out = "writer-" .. i, "$.s" .. i
  agents[i] = {
    name = name, kind = "operator", spec = { operator_ref = "main" }, runner_ref = "claude",
    profile = { system_prompt = ("You are writer %d. Answer briefly."):format(i) },
  }
  steps[i] = F.step { agent = name, input = F.p(source), out = F.p(out) }
  source = out
end
return {
  id = "workload", flow = F.seq(steps), agents = agents, operators = { { name = "main" } },
  runners = { { name = "claude", runner = { backend = "ws_operator", variant = "claude" } } },
}
`
