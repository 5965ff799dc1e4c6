package rules

import "github.com/bpc/bpc/blueprint"

// A binding is the runner that an agent falls to. With no field set, it has none.
type binding struct {
	runner *blueprint.Runner
	// legacy is the `profile.worker_binding` that acts as the runner.
	legacy *blueprint.String
	// ref is the `runner_ref` or `default_runner` that was followed.
	ref *blueprint.String
	// unknown is set when a mistake hides the runner.
	unknown bool
}

func (b binding) backend() blueprint.Backend {
	switch {
	case b.legacy != nil:
		return blueprint.BackendWSClaudeCode
	case b.runner != nil:
		return b.runner.Backend
	}
	return ""
}

// needsHost reports whether a host must provide something for the runner.
func (b binding) needsHost() bool {
	return b.backend() != "" && b.backend() != blueprint.BackendSubprocess
}

func (p *Pass) bindingOf(a *blueprint.Agent) binding {
	switch {
	case a.Runner != nil:
		return binding{runner: a.Runner, unknown: a.Runner.Backend == ""}
	case a.Unknown("runner", "runner_ref"):
		return binding{unknown: true}
	case a.RunnerRef != nil:
		return p.namedBinding(a.RunnerRef)
	case workerBinding(a) != nil:
		return binding{legacy: workerBinding(a)}
	case profileUnknown(a, "worker_binding"), p.Blueprint.Unknown("default_runner"):
		return binding{unknown: true}
	case p.Blueprint.DefaultRunner != nil:
		return p.namedBinding(p.Blueprint.DefaultRunner)
	}
	return binding{}
}

func (p *Pass) namedBinding(ref *blueprint.String) binding {
	if entry := p.runners.Get(ref.Text); entry != nil && entry.Runner != nil {
		return binding{runner: entry.Runner, ref: ref, unknown: entry.Runner.Backend == ""}
	}
	return binding{ref: ref, unknown: true}
}

func workerBinding(a *blueprint.Agent) *blueprint.String {
	if a.Profile == nil {
		return nil
	}
	return a.Profile.WorkerBinding
}

// grantedTools are the tools that the agent runs with: a runner's replace the profile's.
func grantedTools(a *blueprint.Agent, b binding) []*blueprint.String {
	switch {
	case b.runner != nil && b.runner.Backend != blueprint.BackendSubprocess:
		return b.runner.Tools
	case a.Profile != nil:
		return a.Profile.Tools
	}
	return nil
}
