package rules

import "strings"

// yamlExample is a Blueprint of the given flow nodes, run in order, and then the rest of its keys.
func yamlExample(rest string, nodes ...string) Example {
	flow := "  " + indented(nodes[0], "  ")
	if len(nodes) > 1 {
		flow = "  kind: seq\n  children:"
		for _, node := range nodes {
			flow += "\n    - " + indented(node, "      ")
		}
	}
	return Example{Text: "id: example\nflow:\n" + flow + "\n" + strings.TrimPrefix(rest, "\n") + "\n"}
}

func indented(text, by string) string { return strings.ReplaceAll(text, "\n", "\n"+by) }

// yamlStep is a step that reads one path and writes another.
func yamlStep(ref, in, out string) string {
	return "kind: step\nref: " + ref + "\nin: {op: path, at: " + in + "}\nout: {op: path, at: " + out + "}"
}

// plannerExample is a Blueprint whose one step dispatches "planner".
func plannerExample(rest string) Example {
	return yamlExample(rest, yamlStep("planner", "$.issue", "$.plan"))
}

// plainPlanner declares "planner". More of its keys, or more agents, may follow.
const plainPlanner = `
agents:
  - name: planner
    kind: rust_fn
    spec: {fn_id: plan}`

// with returns the example with the first old in its text replaced.
func (e Example) with(old, replacement string) Example {
	e.Text = strings.Replace(e.Text, old, replacement, 1)
	return e
}
