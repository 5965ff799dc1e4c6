package simulate

import (
	"fmt"
	"strings"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/phrase"
	"github.com/bpc/bpc/internal/syntax"
)

// String tells the event in one line. What a Lua pipeline generated is told by its stages.
func (e Event) String() string { return e.describe(true) }

func (e Event) describe(withInput bool) string {
	maker := syntax.MakerOf(e.Node.Source())
	switch n := e.Node.(type) {
	case *blueprint.Step:
		return e.ofStep(n, maker, withInput)
	case *blueprint.Assign:
		return fmt.Sprintf("%s %s = %s", assignWord(maker), phrase.Expr(n.At), e.Value.Brief())
	case *blueprint.Branch:
		return e.ofBranch(n, maker)
	case *blueprint.Loop:
		if maker.Is(syntax.OptionRetry) {
			return e.ofRetry(maker.Stage)
		}
		return e.ofLoop(n)
	case *blueprint.Fanout:
		return e.ofFanout(n, maker)
	}
	if e.Kind == EventRollback {
		return fmt.Sprintf("catch: %s, so the writes of the try are undone", e.Failure.Message)
	}
	return "try"
}

func (e Event) ofStep(n *blueprint.Step, maker *syntax.Maker, withInput bool) string {
	call := "step " + n.Ref.String()
	if maker.Is(syntax.OptionNone) {
		call = "stage " + maker.Stage.ID + ", agent " + n.Ref.String()
	}
	if withInput {
		call += "(" + e.Input.Brief() + ")"
	}
	if e.Failure != nil {
		return call + " fails"
	}
	out, value := phrase.Expr(n.Out), e.Value.Brief()
	// The verdict decides what follows, and comes last in a text that may be cut.
	verdict := e.Value.Get(blueprint.PartsKey, blueprint.VerdictKey)
	switch {
	case verdict != nil && !withInput:
		return fmt.Sprintf("%s: %s.parts.verdict = %s", call, out, verdict.Brief())
	case verdict != nil && strings.HasSuffix(value, "…"):
		return fmt.Sprintf("%s: %s = %s, verdict %s", call, out, value, verdict.Brief())
	}
	return fmt.Sprintf("%s: %s = %s", call, out, value)
}

func assignWord(maker *syntax.Maker) string {
	switch {
	case maker.Is(syntax.OptionGate):
		return "halt:"
	case maker.Is(syntax.OptionDone):
		return "done:"
	}
	return "let"
}

func (e Event) ofBranch(n *blueprint.Branch, maker *syntax.Maker) string {
	subject, then, otherwise := "branch", "then", "else"
	switch {
	case maker.Is(syntax.OptionGate):
		subject, then, otherwise = "gate of "+maker.Stage.ID+":", "halt", "go on"
	case maker.Is(syntax.OptionSkipOn):
		subject, then, otherwise = "skip_on of "+maker.Stage.ID+":", "skip it", "run it"
	}
	if e.Value.truthy() {
		return fmt.Sprintf("%s %s is true: %s", subject, phrase.Expr(n.Cond), then)
	}
	return fmt.Sprintf("%s %s is false: %s", subject, phrase.Expr(n.Cond), otherwise)
}

func (e Event) ofLoop(n *blueprint.Loop) string {
	switch {
	case e.Kind == EventRound:
		return fmt.Sprintf("loop round %d of at most %d: %s", e.Count, n.Max, phrase.Expr(n.Cond))
	case e.Value == nil:
		return fmt.Sprintf("loop ends at its max of %s", syntax.Count(e.Count, "round"))
	}
	return fmt.Sprintf("loop ends after %s: %s is %s", syntax.Count(e.Count, "round"), phrase.Expr(n.Cond), e.Value.Brief())
}

// ofRetry gives the `max` that the author wrote; the loop's own is one more.
func (e Event) ofRetry(stage *syntax.Stage) string {
	retry := fmt.Sprintf("retry, max %d, of %s: ", stage.Retries, stage.ID)
	switch {
	case e.Kind == EventRound:
		return retry + fmt.Sprintf("round %d", e.Count)
	case int64(e.Count) >= stage.Retries:
		return retry + "no round is left"
	case e.Count == 0:
		return retry + "not needed"
	}
	return retry + "ends after " + syntax.Count(e.Count, "round")
}

func (e Event) ofFanout(n *blueprint.Fanout, maker *syntax.Maker) string {
	stage := ""
	if maker.Is(syntax.OptionNone) {
		stage = "stage " + maker.Stage.ID + ", "
	}
	switch {
	case e.Kind == EventLane:
		return fmt.Sprintf("%slane %d: %s = %s", stage, e.Count, phrase.Expr(n.Bind), e.Value.Brief())
	case e.Kind == EventLaneFailed:
		return fmt.Sprintf("%slane %d fails: %s", stage, e.Count, e.Failure.Message)
	case e.Winner > 0:
		return fmt.Sprintf("%sjoin %s of %s takes lane %d into %s",
			stage, n.Join, syntax.Count(e.Count, "lane"), e.Winner, phrase.Expr(n.Out))
	}
	return fmt.Sprintf("%sjoin %s of %s into %s", stage, n.Join, syntax.Count(e.Count, "lane"), phrase.Expr(n.Out))
}
