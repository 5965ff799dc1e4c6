package simulate

import (
	"slices"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
	"github.com/bpc/bpc/internal/syntax/json"
)

// An agent is what a simulation needs of one.
type agent struct {
	name     string
	declared bool
	operator bool
	format   blueprint.SubmitFormat
	// verdict is nil if it has no contract, or one that could not be read.
	verdict *blueprint.Verdict
	schema  *blueprint.Schema
	// body is the made-up body of its answers.
	body *Value
	// taken has the output for each given answer that the engine takes, so that a long text is parsed once.
	taken map[*Value]*Value
}

func (s *Simulator) agent(name string) *agent {
	if a := s.agents[name]; a != nil {
		return a
	}
	a := &agent{name: name, taken: map[*Value]*Value{}}
	if declared := s.declared[name]; declared != nil {
		a.declared, a.operator = true, declared.Kind == blueprint.AgentOperator
		a.format, a.schema = s.blueprint.SubmitFormatOf(declared), declared.OutputSchema
		if v := declared.Verdict; v != nil && len(v.Values) > 0 && !v.Unknown("channel", "values") {
			a.verdict = v
		}
	}
	a.body = a.placeholder()
	a.body.standsInFor = a
	s.agents[name] = a
	return a
}

// placeholder makes up a body that fits the agent's `output_schema`, if it has one.
func (a *agent) placeholder() *Value {
	name := "output of " + a.name
	var sample *syntax.Node
	if a.schema.Usable() {
		sample = a.schema.Type().Sample(name)
	}
	switch {
	case sample == nil:
		return text("<" + name + ">")
	case a.format == blueprint.SubmitText && sample.Kind != syntax.String:
		return text(syntax.Compact(sample))
	}
	return new(*ValueOf(sample)) // a copy, since every empty object is one value
}

// dispatch returns what the step's agent answers this time.
func (p *play) dispatch(step *blueprint.Step, input *Value) (*Value, *Failure) {
	if step.Ref == nil {
		return nil, unreadable(step.Src)
	}
	a := p.agent(step.Ref.Text)
	if !a.declared && !p.AnyAgent {
		return nil, fail(DispatcherError, step.Ref.Src, "no agent is named %s", syntax.Quote(a.name)).of(a.name)
	}
	call := Call{Step: step, Input: input, Answer: p.oracle.Answer(step, p.frames)}
	switch answer := call.Answer; {
	case answer.Outcome == Fails:
		call.Failure = fail(DispatcherError, step.Ref.Src, "agent %s failed%s", syntax.Quote(a.name), reason(answer))
	case answer.Outcome == Skips:
		call.Output = emptyObject.with(blueprint.SkipKey, boolean(true)).with("value", p.value(answer.Value))
	case answer.Value == nil && a.verdict != nil:
		call.Output = a.inChannel(text(a.verdict.Values[0].Text))
	case answer.Value == nil:
		call.Output = a.body
	default:
		given := p.value(answer.Value)
		call.Output = a.taken[given]
		if call.Output == nil {
			call.Output, call.Failure = a.take(step, given)
			a.taken[given] = call.Output
		}
	}
	p.Calls[a.name]++
	p.Order = append(p.Order, call)
	return call.Output, call.Failure.of(a.name)
}

// reason returns the words that a failing answer adds to a message.
func reason(a Answer) string {
	if !a.Value.Is(syntax.String) || a.Value.Text == "" || a.Value.Text == "failed" {
		return ""
	}
	return ": " + a.Value.Text
}

// defaultAnswer writes out what the zero Answer stands for.
func (a *agent) defaultAnswer() Answer {
	if a.verdict != nil {
		return Text(a.verdict.Values[0].Text)
	}
	return a.submitted(Answer{Value: a.body.Tree()})
}

// submitted returns the answer to write down so that the wanted one arrives.
func (a *agent) submitted(wanted Answer) Answer {
	if a.format != blueprint.SubmitJSON || wanted.Outcome != Gives || wanted.Value == nil {
		return wanted
	}
	output := ValueOf(wanted.Value)
	if body := bodyOf(output); body.Kind == syntax.String && !a.isVerdict(body) {
		return Answer{Value: withBody(output, text(body.JSON())).Tree()}
	}
	return wanted
}

// hasParts reports whether an output is a body wrapped with named parts.
func hasParts(output *Value) bool {
	parts := output.Get(blueprint.PartsKey)
	return parts != nil && parts.Kind == syntax.Object && output.Get(blueprint.OutKey) != nil
}

func bodyOf(output *Value) *Value {
	if hasParts(output) {
		return output.Get(blueprint.OutKey)
	}
	return output
}

func withBody(output, body *Value) *Value {
	if hasParts(output) {
		return output.with(blueprint.OutKey, body)
	}
	return body
}

// inChannel returns the output of an agent that gives this verdict.
func (a *agent) inChannel(verdict *Value) *Value {
	if a.verdict.Channel == blueprint.ChannelBody {
		return verdict
	}
	return emptyObject.with(blueprint.OutKey, a.body).with(blueprint.PartsKey, emptyObject.with(blueprint.VerdictKey, verdict))
}

// isVerdict reports whether v is a value of the contract. One such as "true" or "1" may arrive as that JSON value.
func (a *agent) isVerdict(v *Value) bool {
	if a.verdict == nil || v == nil {
		return false
	}
	spelt := v.Text
	if v.Kind != syntax.String {
		spelt = v.Brief()
	}
	return slices.ContainsFunc(a.verdict.Values, func(value *blueprint.String) bool { return value.Text == spelt })
}

// take turns a given answer into the step's output, and enforces the verdict contract, as
// the engine does when an agent finishes. A bare verdict is put in its channel.
func (a *agent) take(step *blueprint.Step, answer *Value) (*Value, *Failure) {
	if a.isVerdict(answer) {
		return a.inChannel(answer), nil
	}
	if answer.Get(blueprint.SkipKey) != nil {
		return answer, nil
	}
	output, ok := a.parse(answer)
	switch {
	case !ok:
		return nil, fail(DispatcherError, step.Ref.Src,
			"agent %s submitted text that is not JSON, which `submit_format: json` refuses", syntax.Quote(a.name)).
			help("write the answer as JSON; a string then needs quotes of its own")
	case a.verdict == nil,
		a.verdict.Channel == blueprint.ChannelPart && a.isVerdict(output.Get(blueprint.PartsKey, blueprint.VerdictKey)),
		a.verdict.Channel == blueprint.ChannelBody && a.isVerdict(bodyOf(output)):
		return output, nil
	}
	values := make([]string, len(a.verdict.Values))
	for i, value := range a.verdict.Values {
		values[i] = value.Text
	}
	return nil, fail(DispatcherError, step.Ref.Src, "agent %s answered %s, which its verdict contract does not allow",
		syntax.Quote(a.name), output.Brief()).
		help("answer with one of its values: %s", syntax.QuoteList(values, "or"))
}

// parse takes an operator's text as the engine does. It returns false if the engine refuses it.
func (a *agent) parse(answer *Value) (*Value, bool) {
	body := bodyOf(answer)
	switch {
	case !a.operator, a.isVerdict(body), a.verdict != nil && !hasParts(answer) && answer.Get(blueprint.PartsKey) != nil:
		return answer, true
	case a.format == blueprint.SubmitText && body.Kind != syntax.String:
		submitted := text(body.JSON())
		submitted.keptAsText = a
		return withBody(answer, submitted), true
	case a.format == blueprint.SubmitText || body.Kind != syntax.String:
		return answer, true
	}
	parsed := parseJSON(unfenced(body.Text))
	if parsed != nil && (a.format == blueprint.SubmitJSON || parsed.Kind == syntax.Object || parsed.Kind == syntax.Array) {
		return withBody(answer, parsed), true
	}
	return answer, a.format != blueprint.SubmitJSON
}

// unfenced returns the content of the Markdown code fence that text starts with, or else text.
func unfenced(text string) string {
	rest, fenced := strings.CutPrefix(strings.TrimSpace(text), "```")
	if !fenced {
		return text
	}
	_, rest, _ = strings.Cut(rest, "\n") // past the name of the language
	if content, _, closed := strings.Cut(rest, "\n```"); closed {
		return content
	}
	return strings.TrimSuffix(rest, "```")
}

func parseJSON(text string) *Value {
	doc := json.Parse(&diag.File{Text: text})
	if slices.ContainsFunc(doc.Problems, func(d diag.Diagnostic) bool { return d.Rule != "duplicate-key" }) {
		return nil
	}
	return ValueOf(doc.Root)
}

// callExtern returns what the host's function gives this time.
func (p *play) callExtern(e *blueprint.Extern) (*Value, *Failure) {
	if e.Ref == nil {
		return nil, unreadable(e.Src)
	}
	name := syntax.Quote(e.Ref.Text)
	switch answer := p.oracle.Extern(e, p.frames); {
	case answer.Outcome == Fails:
		return nil, fail(ExternError, e.Ref.Src, "the host's function %s failed%s", name, reason(answer)).of(e.Ref.Text)
	case answer.Value != nil:
		return p.value(answer.Value), nil
	}
	return nil, fail(ExternError, e.Ref.Src, "%s is a function of the host, which a simulation cannot call", name).
		of(e.Ref.Text).help("say what it gives under `externs` in a run")
}
