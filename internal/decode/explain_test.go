package decode

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/bpc/bpc/blueprint"
	"github.com/bpc/bpc/internal/workload"
)

func withTags(tags string) []byte {
	return []byte(`{"id":"a","flow":{"kind":"seq","children":[]},"metadata":{"tags":[` + tags + `]}}`)
}

func TestOneBadItemIsFoundInALongList(t *testing.T) {
	const sound = 2 * maxProblems
	_, problems := Blueprint(parse(withTags(strings.Repeat(`"a",`, sound)+"1")).Root, blueprint.Engine{})
	if len(problems) != 1 || problems[0].Pointer != fmt.Sprint("/metadata/tags/", sound) {
		t.Errorf("got %v", problems)
	}
}

func TestTooManyProblemsEndInALimit(t *testing.T) {
	_, problems := Blueprint(parse(withTags(strings.Repeat("1,", 2*maxProblems)+"1")).Root, blueprint.Engine{})
	if len(problems) != maxProblems+1 || problems[0].Rule != "wrong-type" || problems[maxProblems].Rule != "limit-exceeded" {
		t.Errorf("got %d problems, the last being %v", len(problems), problems[len(problems)-1])
	}
}

func TestAFloodOfMisfitsIsNotReadToItsEnd(t *testing.T) {
	flood := strings.Repeat("{},", 10*maxProblems) + "{}"
	b, problems := Blueprint(parse([]byte(`{"id":"a","flow":{"kind":"seq","children":[`+flood+`]},"agents":[`+flood+`]}`)).Root, blueprint.Engine{})
	if read := len(b.Flow.(*blueprint.Seq).Children) + len(b.Agents); read > 6*maxProblems || !b.Unknown("agents") {
		t.Errorf("%d items were read", read)
	}
	if last := problems[len(problems)-1]; last.Rule != "limit-exceeded" {
		t.Errorf("the problems end in %v", last)
	}
}

func TestLimitsOnPaths(t *testing.T) {
	for _, c := range []struct{ paths, keys, problems int }{
		{1, maxPathKeys, 0}, {2, maxPathKeys + 1, 1}, {maxKeys / 500, 500, 0}, {maxKeys/500 + 2, 500, 1},
	} {
		let := `{"kind":"let","at":"$` + strings.Repeat(".a", c.keys) + `","value":{"op":"lit","value":1}}`
		text := `{"id":"a","flow":{"kind":"seq","children":[` + strings.Repeat(let+",", c.paths-1) + let + `]}}`
		_, problems := Blueprint(parse([]byte(text)).Root, blueprint.Engine{})
		if len(problems) != c.problems || c.problems > 0 && problems[0].Rule != "limit-exceeded" {
			t.Errorf("%d paths of %d keys: %v", c.paths, c.keys, problems)
		}
	}
}

func TestManyUnknownKeysAreSummedUp(t *testing.T) {
	text := `{"id":"a","flow":{"kind":"seq","children":[]}`
	for i := range 1000 {
		text += fmt.Sprintf(`,"key%d":1`, i)
	}
	_, problems := Blueprint(parse([]byte(text+"}")).Root, blueprint.Engine{})
	if len(problems) != maxStrays+1 || problems[maxStrays].Message != "the Blueprint has more unknown keys from here on, 1000 in all" {
		t.Errorf("got %d problems, the last being %v", len(problems), problems[len(problems)-1])
	}
}

func TestTemplatesInFreeFormValues(t *testing.T) {
	for text, want := range map[string]string{
		`null`:                         "`t` must be a command template, but this is null",
		`{"name":"a"}`:                 "command template \"a\" has no `argv`",
		`{"name":"a","argv":[],"t":1}`: "\"t\" is not a key of a command template",
	} {
		_, problems := Subprocess(parse([]byte(`{"t":`+text+`}`)).Root.Get("t"), blueprint.Engine{})
		if len(problems) != 1 || problems[0].Message != want {
			t.Errorf("%s: got %v, want %q", text, problems, want)
		}
	}
}

// BenchmarkDecode shows that one misfit adds little to the cost of a large file.
func BenchmarkDecode(b *testing.B) {
	clean := workload.Blueprint(workload.Options{Steps: 10_000}).Minified()
	for name, text := range map[string][]byte{
		"clean":      clean,
		"one-misfit": bytes.Replace(clean, []byte(`"kind":"seq"`), []byte(`"kind":"seq","note":1`), 1),
		"all-misfit": bytes.ReplaceAll(clean, []byte(`"ref":`), []byte(`"reff":`)),
	} {
		root := parse(text).Root
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Blueprint(root, blueprint.Engine{})
			}
		})
	}
}
