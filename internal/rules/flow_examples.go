package rules

import "strings"

// flowExample is a Blueprint of the given nodes that declares the agents of its steps.
func flowExample(nodes ...string) Example {
	agents := ""
	for _, rest := range strings.Split(strings.Join(nodes, "\n"), "ref: ")[1:] {
		name, _, _ := strings.Cut(rest, "\n")
		if line := "\n  - {name: " + name + ", kind: rust_fn, spec: {fn_id: " + name + "}}"; !strings.Contains(agents, line) {
			agents += line
		}
	}
	return yamlExample("agents:"+agents, nodes...)
}

func (e Example) launchedWith(launch string) Example {
	e.Launch = launch
	return e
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
