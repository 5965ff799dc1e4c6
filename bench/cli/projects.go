//go:build unix

package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/bpc/bpc/internal/workload"
)

// addFolders adds a folder of n small Blueprints, and a copy for each command that needs something else of them.
func addFolders(files map[string][]byte, n int) {
	for i := range n {
		text := workload.Blueprint(workload.Options{Steps: 20, Seed: uint64(i)}).JSON()
		files[fmt.Sprintf("files-%d/w%d.bp.json", n, i)] = text
		files[fmt.Sprintf("files-%d-changed/w%d.bp.json", n, i)] = withOneChange(text)
		files[fmt.Sprintf("files-%d-commas/w%d.bp.json", n, i)] = withTrailingCommas(text)
		files[fmt.Sprintf("files-%d-tests/w%d.bp.json", n, i)] = text
		files[fmt.Sprintf("files-%d-tests/w%d.bptest.yaml", n, i)] = caseAndProof("{}")
	}
}

// addProjects adds the workloads that are about files, and not about flows.
func addProjects(files map[string][]byte) {
	const sharing = `id: w%d
flow: {kind: step, ref: writer, in: {op: path, at: $.issue}, out: {op: path, at: $.draft}}
agents: [{$agent_md: writer.md, spec: {operator_ref: main}, runner: {backend: ws_operator, variant: claude}}]
operators: [{name: main}]
`
	agent := []byte("---\nname: writer\n---\n" + strings.Repeat("Write in plain, full sentences, and say why, too.\n", 20_000))
	for _, n := range []int{100, 1000} {
		files[fmt.Sprintf("sharing-%d/writer.md", n)] = agent
		for i := range n {
			files[fmt.Sprintf("sharing-%d/w%d.bp.yaml", n, i)] = fmt.Appendf(nil, sharing, i)
		}
	}

	const row = `{"id": 1, "flow": "inbound", "agents": 2, "bytes": 1024}`
	data := []byte(`{"rows": [` + strings.Repeat(row+",\n", 1_000_000/len(row)) + row + "]}")
	for i := range 100 {
		files[fmt.Sprintf("among-data/w%d.bp.json", i)] = files[fmt.Sprintf("files-100/w%d.bp.json", i)]
		files[fmt.Sprintf("among-data/data%d.json", i)] = data
	}

	files["deep.bp.json"] = []byte(`{"id": "deep", "flow": {"kind": "seq", "children": []}, "default_init_ctx": ` +
		strings.Repeat("[", 120) + strings.Repeat("1,", 899_999) + "1" + strings.Repeat("]", 120) + "}")

	const let = `{"kind": "let", "at": "ctx.text%d", "value": {"op": "lit", "value": {"$file": "text%[1]d"}}}`
	var lets []string
	for i := range 4 {
		files[fmt.Sprint("control/text", i)] = bytes.Repeat([]byte{1}, 16<<20)
		lets = append(lets, fmt.Sprintf(let, i))
	}
	files["control/a.bp.json"] = []byte(`{"id": "control", "flow": {"kind": "seq", "children": [` + strings.Join(lets, ", ") + "]}}")
}
