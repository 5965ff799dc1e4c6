package blueprint

// AgentKind says what runs an agent. It is empty when it could not be read.
type AgentKind string

// The kinds of agent.
const (
	AgentLua        AgentKind = "lua"
	AgentRustFn     AgentKind = "rust_fn"
	AgentBlock      AgentKind = "agent_block"
	AgentSubprocess AgentKind = "subprocess"
	AgentOperator   AgentKind = "operator"
)

// An Agent is what a step dispatches.
type Agent struct {
	Part
	Name           *String
	Kind           AgentKind
	Spec           *Value
	Profile        *Profile
	Meta           *AgentMeta
	Runner         *Runner
	RunnerRef      *String
	Verdict        *Verdict
	Lints          []Lint
	MaxConcurrency *uint64

	// OutputSchema is `profile.extras.output_schema`. With a `part` verdict it describes
	// `.out`. It is nil if there is none, or if a `body` verdict is the whole answer.
	OutputSchema *Schema
}

// ProjectionName returns the agent's `meta.projection_name`, or nil.
func (a *Agent) ProjectionName() *String {
	if a == nil || a.Meta == nil {
		return nil
	}
	return a.Meta.ProjectionName
}

// Prompt returns the agent's `system_prompt`, or nil.
func (a *Agent) Prompt() *String {
	if a.Profile == nil {
		return nil
	}
	return a.Profile.SystemPrompt
}

// AgentsByName indexes the agents. Of two with one name, it holds the first.
func (b *Blueprint) AgentsByName() map[string]*Agent {
	agents := make(map[string]*Agent, len(b.Agents))
	for i := len(b.Agents) - 1; i >= 0; i-- {
		if a := b.Agents[i]; a.Name != nil {
			agents[a.Name.Text] = a
		}
	}
	return agents
}

// A Profile is the persona of an agent or an operator.
type Profile struct {
	Part
	SystemPrompt  *String
	Model         *String
	Effort        *String
	Description   *String
	VersionHash   *String
	WorkerBinding *String
	Tools         []*String
	Extras        *Value
}

// AgentMeta is the `meta` of an agent or an operator.
type AgentMeta struct {
	Part
	Description    *String
	Version        *String
	MetaRef        *String
	ProjectionName *String
	Tags           []*String
	Ctx            *Value
	ContextPolicy  *ContextPolicy
}

// A ContextPolicy filters what an agent is told. A nil allow-list (Include,
// Steps) allows everything, and an empty one nothing; an exclusion wins.
type ContextPolicy struct {
	Part
	Include, Exclude    []*String
	Steps, StepsExclude []*String
}

// Channel says where in its output an agent gives its verdict.
type Channel string

// The channels.
const (
	ChannelBody Channel = "body"
	ChannelPart Channel = "part"
)

// A Verdict is an agent's contract: the tokens that it may answer.
type Verdict struct {
	Part
	Channel Channel
	Values  []*String
}

// An Operator is a seat that agents of kind `operator` point at.
type Operator struct {
	Part
	Name        *String
	DisplayName *String
	Kind        *String
	Spec        *Value
	Profile     *Profile
	Meta        *AgentMeta
}

// Backend is the tag of a Runner. It is empty when it could not be read.
type Backend string

// The backends.
const (
	BackendWSOperator   Backend = "ws_operator"
	BackendWSClaudeCode Backend = "ws_claude_code"
	BackendAgentBlock   Backend = "agent_block_in_process"
	BackendSubprocess   Backend = "subprocess"
)

// A Runner says where an agent is executed. Its Backend decides which fields are set.
type Runner struct {
	Part
	Backend   Backend
	Variant   *String
	Tools     []*String
	Template  *String
	Overrides Overrides
}

// Overrides adapt a Subprocess template to one agent.
type Overrides struct {
	Part
	Model, Cwd *String
	Tools      []*String
}

// A NamedRunner is an entry of `runners`.
type NamedRunner struct {
	Part
	Name   *String
	Runner *Runner
}

// A Subprocess is a named command template.
type Subprocess struct {
	Part
	Name       *String
	Argv       []*String
	Stdin      *String
	Cwd        *String
	StreamMode *String
	// Env holds the variables' values; the Key of each Src is the variable's name.
	Env       []*String
	Output    *SubprocessOutput
	TimeoutMS *uint64
}

// SubprocessOutput says how a command's output is read.
type SubprocessOutput struct {
	Part
	Format, ResultPtr, OKFrom *String
	Stats                     *SubprocessStats
}

// SubprocessStats points at usage figures in a command's output.
type SubprocessStats struct {
	Part
	UsagePtr, ModelPtr, NumTurnsPtr *String
}
