package simulate

import (
	"cmp"
	"fmt"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/syntax"
)

// An answerKey is one written answer, as one agent gives it.
type answerKey struct {
	agent  *agent
	answer *syntax.Node
}

// AnswerMisfits returns an error for each place where an answer that a run gave does
// not fit its agent's `output_schema`. The engine takes such an answer, and so does Play.
func (s *Simulator) AnswerMisfits(r *Result) []diag.Diagnostic {
	var found []diag.Diagnostic
	var told map[answerKey]bool
	for _, call := range r.Order {
		key := answerKey{s.agent(call.Step.Ref.Text), call.Answer.Value}
		if !key.agent.schema.Usable() || key.answer == nil || call.Answer.Outcome != Gives || call.Failure != nil || told[key] {
			continue
		}
		if told == nil {
			told = map[answerKey]bool{}
		}
		told[key] = true
		if _, known := s.misfits[key]; !known {
			s.misfits[key] = key.agent.misfits(call)
		}
		found = append(found, s.misfits[key]...)
	}
	return found
}

func (a *agent) misfits(call Call) []diag.Diagnostic {
	body, written := call.Output, call.Answer.Value
	if a.verdict != nil && hasParts(body) {
		body, written = body.Get("out"), cmp.Or(written.Get("out"), written)
	}
	if body == a.body || body.Get(blueprint.SkipKey) != nil {
		return nil
	}
	// What arrives is not what was written if the engine parses it, or keeps it as text.
	value := written
	if written.Kind != body.Kind || written.Kind == syntax.String && written.Text != body.Text {
		value = body.Tree()
	}
	subject := "the answer of agent " + syntax.Quote(a.name)
	return misfits(a.schema, value, "answer-mismatch", subject, "`output_schema`", written, call.Step.Ref.Src)
}

// LaunchMisfits is AnswerMisfits for a launch and the `launch_schema`. A nil launch passes nothing,
// and its errors are placed at the value in.
func (s *Simulator) LaunchMisfits(launch, in *syntax.Node) []diag.Diagnostic {
	return misfits(s.blueprint.LaunchSchema, cmp.Or(launch, &syntax.Node{Kind: syntax.Object}),
		"launch-mismatch", "the launch", "`launch_schema`", in)
}

// misfits validates a value. A part of it that was not written in a file is placed at the first of places that was.
func misfits(schema *blueprint.Schema, value *syntax.Node, rule, subject, schemaName string, places ...*syntax.Node) []diag.Diagnostic {
	problem := func(at *syntax.Node, inKey bool, message string) diag.Diagnostic {
		for _, place := range places {
			if at.Span.File == nil {
				at, inKey = place, false
			}
		}
		d := syntax.Problem(at, rule, "%s", message)
		if inKey {
			d = syntax.KeyProblem(at, rule, "%s", message)
		}
		d.Severity = diag.Error
		return d
	}
	mismatches, err := schema.Validate(value)
	if err != nil {
		return []diag.Diagnostic{problem(value, false, fmt.Sprintf("%s could not be held to its %s: %s", subject, schemaName, err))}
	}
	var found []diag.Diagnostic
	for _, m := range mismatches {
		part := "it"
		if m.At != value && m.At.Key != "" {
			part = syntax.Quote(m.At.Key)
		} else if m.At != value {
			part = "an item"
		}
		d := problem(m.At, m.InKey, fmt.Sprintf("%s does not fit its %s: %s %s", subject, schemaName, part, m.Message))
		d.Related = append(d.Related, diag.Related{Span: syntax.Mark(m.Keyword), Message: "declared here"})
		if m.Meant != "" {
			d.Help = "did you mean " + syntax.Quote(m.Meant) + "?"
		}
		found = append(found, d)
	}
	return found
}
