package rules

import "strings"

// yamlExample is a Blueprint of the given flow nodes, run in order, and then the rest of its keys.
func yamlExample(rest string, nodes ...string) Example {
	flow := nodes[0]
	if len(nodes) > 1 {
		flow = yamlSeq(nodes...)
	}
	return Example{Text: "id: example\nflow:\n  " + indented(flow, "  ") + "\n" + strings.TrimPrefix(rest, "\n") + "\n"}
}

func indented(text, by string) string { return strings.ReplaceAll(text, "\n", "\n"+by) }

// yamlStep is a step that reads one path and writes another.
func yamlStep(ref, in, out string) string {
	return "kind: step\nref: " + ref + "\nin: " + yamlPath(in) + "\nout: " + yamlPath(out)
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
    spec: {fn_id: identity}`

// with returns the example with the first old in its text replaced.
func (e Example) with(old, replacement string) Example {
	e.Text = strings.Replace(e.Text, old, replacement, 1)
	return e
}

func (e Example) launchedWith(launch string) Example {
	e.Launch = launch
	return e
}

func (e Example) launchedIn(workDir string) Example {
	e.WorkDir = workDir
	return e
}

// flowExample is a Blueprint of the given nodes that declares the agents of its steps.
func flowExample(nodes ...string) Example {
	agents := ""
	for _, rest := range strings.Split(strings.Join(nodes, "\n"), "ref: ")[1:] {
		name, _, _ := strings.Cut(rest, "\n")
		if line := "\n  - {name: " + name + ", kind: rust_fn, spec: {fn_id: identity}}"; !strings.Contains(agents, line) {
			agents += line
		}
	}
	return yamlExample("agents:"+agents, nodes...)
}

const yamlNothing = "{kind: seq, children: []}"

// yamlMember writes a key and its node or expression, on one line if it has only one.
func yamlMember(key, value string) string {
	if !strings.Contains(value, "\n") {
		return "\n" + key + ": " + value
	}
	return "\n" + key + ":\n  " + indented(value, "  ")
}

func yamlPath(at string) string { return "{op: path, at: " + at + "}" }

func yamlEquals(at, value string) string {
	return "op: eq\nlhs: " + yamlPath(at) + "\nrhs: {op: lit, value: " + value + "}"
}

func yamlBranch(cond, then, otherwise string) string {
	return "kind: branch" + yamlMember("cond", cond) + yamlMember("then", then) + yamlMember("else", otherwise)
}

func yamlLoop(cond, body string) string {
	return "kind: loop\ncounter: " + yamlPath("$.round") + "\nmax: 3" + yamlMember("cond", cond) + yamlMember("body", body)
}

func yamlFanout(body string) string {
	return "kind: fanout\nitems: " + yamlPath("$.files") + "\nbind: " + yamlPath("$.file") + yamlMember("body", body) +
		"\njoin: all\nout: " + yamlPath("$.lanes")
}

func yamlSeq(nodes ...string) string {
	text := "kind: seq\nchildren:"
	for _, node := range nodes {
		text += "\n  - " + indented(node, "    ")
	}
	return text
}
