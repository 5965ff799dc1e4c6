package mcp

import (
	"cmp"
	"context"

	"github.com/bpc/bpc/internal/explain"
)

func (s *server) addTools() {
	addTool(s, "check", "Show every mistake in Blueprints, each with its place and its fix. An error means that the engine refuses the "+
		"Blueprint; a warning, that a run can fail or waste agent calls. path may be a folder, and is by default the first root.", s.check)
	addTool(s, "fix", "Apply the safe fixes in memory. It returns each changed file's whole new text, and the mistakes that are left. "+
		"It writes nothing: save the texts yourself. path may be a folder.", s.fix)
	addTool(s, "build", "Return the JSON that the engine registers: Lua evaluated and file references expanded. "+
		"For a Blueprint with errors, it returns only diagnostics.", s.build)
	addTool(s, "inputs", "List what a launch of a Blueprint must and may pass, and the most agent calls that a run can make.", s.inputs)
	addTool(s, "names", "List the names by which the engine knows each step's output, and where it writes that.", s.names)
	addTool(s, "graph", "Draw a Blueprint's flow as a Mermaid or Graphviz diagram.", s.graph)
	addTool(s, "simulate", "Run a flow as the engine would, with made-up answers in place of agents. "+
		"It returns the trace, and the final ctx or the failure.", s.simulate)
	addTool(s, "test", "Run the cases, proofs and golden files of test files (NAME.bptest.yaml). No agent is called. "+
		"path may be a folder, a Blueprint or a test file, and is by default the first root.", s.test)
	addTool(s, "diff", "Tell what a change does to Blueprints, by meaning, and whether it breaks their callers. "+
		"The new version is path (a file or a folder) or text; the old one is old or against.", s.diff)
	addTool(s, "explain", "Explain the Blueprint format. The topic \"guide\" teaches it in two pages: read that first.", explainTopic)
}

type explainArguments struct {
	Topic string `json:"topic,omitempty" jsonschema:"guide (the default); a rule, node, op, key or Lua builder, such as maybe-unset-read, fanout or B.stage; or topics, which lists them."`
	window
}

func explainTopic(_ context.Context, args explainArguments) (*result, error) {
	topic, err := explain.Find(cmp.Or(args.Topic, explain.Guide))
	if err != nil {
		return nil, err
	}
	return &result{value: topic, text: topic.Page}, nil
}
