package blueprint

import "slices"

// SubmitFormat says how the engine takes the text that an operator submits.
type SubmitFormat string

// The formats.
const (
	// SubmitDefault parses a JSON object or list, also inside a leading code fence. Other text stays text.
	SubmitDefault SubmitFormat = ""
	// SubmitJSON parses any JSON, and refuses other text.
	SubmitJSON SubmitFormat = "json"
	// SubmitText parses nothing.
	SubmitText SubmitFormat = "text"
)

// SubmitFormatOf returns the `submit_format` that reaches an agent of kind `operator`: its own,
// else that of its `meta_ref`, else that of `default_agent_ctx`, unless a context policy filters it out.
func (b *Blueprint) SubmitFormatOf(a *Agent) SubmitFormat {
	const key = "submit_format"
	if a.Kind != AgentOperator {
		return SubmitDefault
	}
	setting, policy := b.DefaultAgentCtx.Get(key), b.DefaultContextPolicy
	if meta := a.Meta; meta != nil {
		for _, shared := range b.Metas {
			if meta.MetaRef != nil && shared.Name.Is(meta.MetaRef.Text) && shared.Ctx.Get(key) != nil {
				setting = shared.Ctx.Get(key)
			}
		}
		if own := meta.Ctx.Get(key); own != nil {
			setting = own
		}
		if meta.ContextPolicy != nil {
			policy = meta.ContextPolicy
		}
	}
	if !setting.Is(StringValue) || !policy.allows(key) {
		return SubmitDefault
	}
	if format := SubmitFormat(setting.Text); format == SubmitJSON || format == SubmitText {
		return format
	}
	return SubmitDefault
}

func (p *ContextPolicy) allows(field string) bool {
	named := func(s *String) bool { return s.Is(field) }
	return p == nil || !slices.ContainsFunc(p.Exclude, named) && (p.Include == nil || slices.ContainsFunc(p.Include, named))
}
