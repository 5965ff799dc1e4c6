package builders

// Blueprint lists the members of bp_dsl, which scripts usually call B.
var Blueprint = []Builder{
	{Name: "bp", Usage: `B.bp{id, flow, …}`, Type: "fun(blueprint: table): table", Open: true, Doc: "The Blueprint: its table, as it is."},
	{Name: "agent", Usage: `B.agent{md, …}`, Type: "fun(t: Keys): table", Open: true,
		Doc: "An agent read from a Markdown file. Every other key replaces that of the file.", Keys: []Key{
			{Name: "md", Engine: "$agent_md", Holds: Text,
				Doc: "The agent's Markdown file, relative to the Blueprint or to an include folder."},
		}},
	{Name: "stage", Usage: `B.stage "id" {agent, …}`, Type: "fun(id: string): fun(t: Stage): Stage",
		Doc: "One stage of a pipeline.", Keys: []Key{
			{Name: "agent", Engine: "ref", Holds: AgentName, Doc: "The name of the agent to dispatch."},
			{Name: "input", Engine: "in", Holds: Path,
				Doc: "The path to read, or `B.from \"id\"`. By default `$.d.<id>`, or under `chain` the previous stage's `out`."},
			{Name: "out", Engine: "out", Holds: Path, Doc: "The path to write. By default `$.<id>`."},
			{Name: "gate", Holds: Boolean, Doc: "`true` halts the pipeline here on a verdict in `halt_on`; `false` never does."},
			{Name: "halt_on", Holds: Verdicts, Doc: "The verdicts that halt here, in place of the pipeline's. It gives the stage a gate."},
			{Name: "retry", Table: &Retry,
				Doc: "Runs a fixer, then the stage again, while the verdict is in `halt_on`. It gives the stage a gate."},
			{Name: "skip_on", Holds: Verdicts, Doc: "Skips the stage when the verdict of its input is one of these."},
			{Name: "fanout", Table: &Fanout, Doc: "Runs lanes side by side, in place of `agent`."},
			{Name: "id", Holds: Text, Doc: "The stage's name, which `B.stage \"id\"` sets."},
		}},
	{Name: "from", Usage: `B.from "id"`, Type: "fun(id: string): From", Doc: "The `out` path of that stage, or of that retry's fixer."},
	{Name: "pipeline", Usage: `B.pipeline{stage, …, options}`, Kind: "seq",
		Doc: "A flow node that runs stages in order, with their gates, retries and skips.", Keys: []Key{
			{Name: "halt_on", Holds: Verdicts, Doc: "The verdicts on which a gated stage halts the pipeline."},
			{Name: "halted_at", Holds: Path, Doc: "Where a gate writes the id of the stage that halted. By default `$.halted_at`."},
			{Name: "done", Holds: Path, Doc: "A path set to `true` after the last stage."},
			{Name: "chain", Holds: Boolean, Doc: "`true` makes each stage read the previous stage's `out` by default."},
			{Name: "gate_default", Values: []string{"explicit", "auto"},
				Doc: "`\"auto\"` gates every stage but fanouts; with `\"explicit\"`, the default, a stage must ask."},
		}},
	{Name: "take_authoring_warnings", Usage: `B.take_authoring_warnings()`, Type: "fun(): string[]",
		Doc: "Returns the texts of the warnings that pipelines have raised, and clears that list."},
}

// Retry describes a stage's `retry` table.
var Retry = Builder{Name: "retry", Usage: `retry = {max, fix, counter?}`, Kind: "loop", Doc: "How a stage is tried again.", Keys: []Key{
	{Name: "max", Engine: "max", Holds: Integer, Required: true, Doc: "The most times that the fixer and the stage run again."},
	{Name: "fix", Holds: Stage, Required: true, Doc: "The stage to run before each new try. Only its `agent`, `input` and `out` count."},
	{Name: "counter", Engine: "counter", Holds: Path, Doc: "Where the number of retries is kept. By default `$.<id>_n`."},
}}

// Fanout describes a stage's `fanout` table.
var Fanout = Builder{Name: "fanout", Usage: `fanout = {agent or lanes, …}`, Kind: "fanout", Doc: "The lanes of a stage.", Keys: []Key{
	{Name: "agent", Engine: "ref", Holds: AgentName, Doc: "The agent that every lane dispatches, with its item."},
	{Name: "lanes", Table: &Lane, Doc: "A list of agents' names or of lane tables, one for each lane."},
	{Name: "items", Engine: "items", Holds: Expression,
		Doc: "The list to run over: `B.from \"id\"`, an expression value or a literal. By default the stage's input, or the lanes' names."},
	{Name: "bind", Engine: "bind", Holds: Path, Doc: "Where each lane finds its item. By default `$.item`."},
	{Name: "join", Engine: "join", Values: joins, Doc: "Which lanes are waited for. By default `\"all\"`."},
	{Name: "lane_out", Engine: "out", Holds: Path, Doc: "With `agent`, where each lane writes its answer. By default `$.branch_out`."},
}}

// Lane describes a table in a fanout's `lanes`.
var Lane = Builder{Name: "lane", Usage: `{lane, agent, input?, out?}`, Kind: "step", Doc: "One lane of a fanout stage.", Keys: []Key{
	{Name: "lane", Holds: Text, Doc: "The lane's name. By default its agent's."},
	{Name: "agent", Engine: "ref", Holds: AgentName, Doc: "The name of the agent to dispatch. By default the lane's."},
	{Name: "input", Engine: "in", Holds: Path, Doc: "The path to read, or `B.from \"id\"`. By default `$.d.<lane>`."},
	{Name: "out", Engine: "out", Holds: Path, Doc: "The path to write. By default `$.lane.<lane>`."},
}}
