package decode

import (
	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/contract"
	"github.com/bpc/bpc/internal/shape"
	"github.com/bpc/bpc/internal/syntax"
)

func (o *object) agentKind(key string, need need) blueprint.AgentKind {
	return blueprint.AgentKind(o.enum(key, need, "lua", "rust_fn", "agent_block", "subprocess", "operator").String())
}

func (o *object) operatorKind(key string) *blueprint.String {
	return o.enum(key, nullable, "main_ai", "automate", "composite")
}

func (d *decoder) agent(n *syntax.Node) *blueprint.Agent {
	a := new(blueprint.Agent)
	o := d.open(n, &a.Part)
	a.Name = o.str("name", required)
	a.Kind = o.agentKind("kind", required)
	a.Spec = o.value("spec", nullable)
	a.Profile = nested(&o, "profile", nullable, d.profile)
	a.Meta = nested(&o, "meta", nullable, d.agentMeta)
	a.Runner = nested(&o, "runner", nullable, d.runner)
	a.RunnerRef = o.str("runner_ref", nullable)
	a.Verdict = nested(&o, "verdict", nullable, d.verdict)
	a.Lints = o.lints()
	if d.engine.Has(blueprint.FeatureMaxConcurrency) {
		a.MaxConcurrency = o.unsigned("max_concurrency", nullable, 32)
	}
	if a.Profile != nil && (a.Verdict == nil || a.Verdict.Channel != blueprint.ChannelBody) {
		a.OutputSchema = contract.Read(a.Profile.Extras.Get(contract.OutputKey))
	}
	own := len(d.strays)
	o.close()
	for _, key := range d.strays[own:] {
		for _, home := range homesIn(shape.Newest("Agent"), key) {
			o.unread(home)
		}
	}
	return a
}

func (d *decoder) operator(n *syntax.Node) *blueprint.Operator {
	op := new(blueprint.Operator)
	o := d.open(n, &op.Part)
	defer o.close()
	op.Name = o.str("name", required)
	op.DisplayName = o.str("display_name", nullable)
	op.Kind = o.operatorKind("kind")
	op.Spec = o.value("spec", nullable)
	op.Profile = nested(&o, "profile", nullable, d.profile)
	op.Meta = nested(&o, "meta", nullable, d.agentMeta)
	return op
}

func (d *decoder) profile(n *syntax.Node) *blueprint.Profile {
	p := new(blueprint.Profile)
	o := d.open(n, &p.Part)
	defer o.close()
	p.SystemPrompt = o.str("system_prompt", defaulted)
	p.Model = o.str("model", nullable)
	p.Effort = o.str("effort", nullable)
	p.Description = o.str("description", nullable)
	p.VersionHash = o.str("version_hash", nullable)
	p.WorkerBinding = o.str("worker_binding", nullable)
	p.Tools = o.strings("tools", defaulted)
	p.Extras = o.value("extras", nullable)
	return p
}

func (d *decoder) agentMeta(n *syntax.Node) *blueprint.AgentMeta {
	m := new(blueprint.AgentMeta)
	o := d.open(n, &m.Part)
	defer o.close()
	m.Description = o.str("description", nullable)
	m.Version = o.str("version", nullable)
	m.MetaRef = o.str("meta_ref", nullable)
	m.ProjectionName = o.str("projection_name", nullable)
	m.Tags = o.strings("tags", defaulted)
	m.Ctx = o.value("ctx", nullable)
	m.ContextPolicy = nested(&o, "context_policy", nullable, d.contextPolicy)
	return m
}

func (d *decoder) contextPolicy(n *syntax.Node) *blueprint.ContextPolicy {
	p := new(blueprint.ContextPolicy)
	o := d.open(n, &p.Part)
	defer o.close()
	p.Include = o.strings("include", nullable)
	p.Exclude = o.strings("exclude", defaulted)
	p.Steps = o.strings("steps", nullable)
	p.StepsExclude = o.strings("steps_exclude", defaulted)
	return p
}

func (d *decoder) verdict(n *syntax.Node) *blueprint.Verdict {
	v := new(blueprint.Verdict)
	o := d.open(n, &v.Part)
	defer o.close()
	v.Channel = blueprint.Channel(o.enum("channel", required, "body", "part").String())
	v.Values = o.strings("values", required)
	return v
}

func (d *decoder) namedRunner(n *syntax.Node) *blueprint.NamedRunner {
	r := new(blueprint.NamedRunner)
	o := d.open(n, &r.Part)
	defer o.close()
	r.Name = o.str("name", required)
	r.Runner = nested(&o, "runner", required, d.runner)
	return r
}

func (d *decoder) runner(n *syntax.Node) *blueprint.Runner {
	r := new(blueprint.Runner)
	o := d.open(n, &r.Part)
	backend := blueprint.Backend(o.tag("backend"))
	switch backend {
	case blueprint.BackendWSOperator, blueprint.BackendWSClaudeCode:
		r.Variant = o.str("variant", required)
		r.Tools = o.strings("tools", defaulted)
	case blueprint.BackendAgentBlock:
		r.Tools = o.strings("tools", defaulted)
	case blueprint.BackendSubprocess:
		r.Template = o.str("template", required)
		embedded(&o, "overrides", &r.Overrides, d.overrides)
	default:
		o.unknownVariant("backend")
		return r
	}
	r.Backend = backend
	o.close()
	return r
}

func (d *decoder) overrides(n *syntax.Node) *blueprint.Overrides {
	v := new(blueprint.Overrides)
	o := d.open(n, &v.Part)
	defer o.close()
	v.Model = o.str("model", nullable)
	v.Cwd = o.str("cwd", nullable)
	v.Tools = o.strings("tools", defaulted)
	return v
}

func (d *decoder) subprocess(n *syntax.Node) *blueprint.Subprocess {
	s := new(blueprint.Subprocess)
	o := d.open(n, &s.Part)
	defer o.close()
	s.Name = o.str("name", required)
	s.Argv = o.strings("argv", required)
	s.Stdin = o.str("stdin", nullable)
	s.Cwd = o.str("cwd", nullable)
	s.StreamMode = o.str("stream_mode", nullable)
	s.Env = o.stringsIn("env", o.typed("env", defaulted, syntax.Object))
	s.Output = nested(&o, "output", nullable, d.subprocessOutput)
	if d.engine.Has(blueprint.FeatureTimeout) {
		s.TimeoutMS = o.unsigned("timeout_ms", nullable, 64)
	}
	return s
}

func (d *decoder) subprocessOutput(n *syntax.Node) *blueprint.SubprocessOutput {
	out := new(blueprint.SubprocessOutput)
	o := d.open(n, &out.Part)
	defer o.close()
	out.Format = o.str("format", nullable)
	out.ResultPtr = o.str("result_ptr", nullable)
	out.OKFrom = o.str("ok_from", nullable)
	out.Stats = nested(&o, "stats", nullable, d.subprocessStats)
	return out
}

func (d *decoder) subprocessStats(n *syntax.Node) *blueprint.SubprocessStats {
	s := new(blueprint.SubprocessStats)
	o := d.open(n, &s.Part)
	defer o.close()
	s.UsagePtr = o.str("usage_ptr", nullable)
	s.ModelPtr = o.str("model_ptr", nullable)
	s.NumTurnsPtr = o.str("num_turns_ptr", nullable)
	return s
}
