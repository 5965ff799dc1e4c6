package cli

import (
	"errors"
	"io"
	"strings"
	"testing"
)

type brokenStream struct{}

func (brokenStream) Write([]byte) (int, error) { return 0, errors.New("no space left on device") }

func (brokenStream) Read([]byte) (int, error) { panic("boom") }

func TestOutputThatCannotBeWrittenExits2(t *testing.T) {
	var stderr strings.Builder
	if code := Main([]string{"schema"}, Streams{Out: brokenStream{}, Err: &stderr}); code != 2 || !strings.Contains(stderr.String(), "no space left") {
		t.Errorf("exit %d: %s", code, &stderr)
	}
}

func TestAPanicCostsOneFile(t *testing.T) {
	var stdout, stderr strings.Builder
	code := Main([]string{"check", "-", "../../examples/mistakes/name-collision.bp.yaml"}, Streams{brokenStream{}, &stdout, &stderr})
	if code != 2 || !strings.Contains(stdout.String(), "step-naming-collision") {
		t.Errorf("exit %d, and of the other file: %s", code, &stdout)
	}
	for _, want := range []string{"internal error on <stdin>: boom", "Please report it at https://"} {
		if !strings.Contains(stderr.String(), want) {
			t.Errorf("stderr lacks %q: %s", want, &stderr)
		}
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestEndlessStandardInputIsRefused(t *testing.T) {
	var stdout strings.Builder
	if code := Main([]string{"check", "-"}, Streams{endless{}, &stdout, io.Discard}); code != 1 || !strings.Contains(stdout.String(), "limit-exceeded") {
		t.Errorf("exit %d: %s", code, &stdout)
	}
	stdout.Reset()
	if code := Main([]string{"check", "--fix", "-"}, Streams{endless{}, &stdout, io.Discard}); code != 2 || stdout.Len() > 0 {
		t.Errorf("--fix exits %d, and prints %d bytes", code, stdout.Len())
	}
}

func TestAPathStaysOnItsLine(t *testing.T) {
	var stderr strings.Builder
	Main([]string{"check", "a\nbpc: b\x1b"}, Streams{Out: io.Discard, Err: &stderr})
	if want := `bpc: cannot read a\nbpc: b\x1b: it does not exist` + "\n"; stderr.String() != want {
		t.Errorf("got %q", &stderr)
	}
}
