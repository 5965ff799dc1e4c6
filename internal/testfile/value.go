package testfile

import (
	"path/filepath"
	"strings"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/simulate"
	"github.com/bpc/bpc/internal/source"
	"github.com/bpc/bpc/internal/syntax"
)

// An includedFile is what a `$file` found.
type includedFile struct {
	path string
	data []byte
	err  error
	// text and value are data as a string and as a launch, once they are asked for.
	text  *string
	value *syntax.Document
}

// value returns what n stands for, with each `$file` read and each `$value` unwrapped.
// It leaves n as it is, and returns nil if there is a mistake.
func (r *reader) value(n *syntax.Node) *syntax.Node {
	if !syntax.Whole(n) {
		return nil
	}
	return r.expand(n)
}

func (r *reader) expand(n *syntax.Node) *syntax.Node {
	if literal := n.Get(simulate.ValueKey); literal != nil {
		if !r.alone(literal) {
			return nil
		}
		return literal
	}
	if name := n.Get(simulate.FileKey); name != nil {
		return r.text(name)
	}
	// Most values have no directive, and are shared with the tree.
	var children []*syntax.Node
	for i, child := range n.Children {
		expanded := r.expand(child)
		if expanded == nil {
			return nil
		}
		if expanded != child && children == nil {
			children = append(children, n.Children...)
		}
		if expanded != child {
			children[i] = new(*expanded)
			children[i].Key, children[i].KeySpan = child.Key, child.KeySpan
		}
	}
	if children == nil {
		return n
	}
	changed := new(*n)
	changed.Children = children
	return changed
}

// alone reports whether a directive such as `$fail` is the only key of its object, as it must be.
func (r *reader) alone(directive *syntax.Node) bool {
	if len(directive.Parent().Children) == 1 {
		return true
	}
	r.report(syntax.KeyProblem(directive, "invalid-value", "`%s` must be the only key of its object", directive.Key),
		"remove the others or, if it is a key of the value itself, put the whole value under `$value`")
	return false
}

// text returns the content of the file that a `$file` names.
func (r *reader) text(name *syntax.Node) *syntax.Node {
	f := r.include(name)
	if f == nil {
		return nil
	}
	if f.text == nil {
		decoded, problems, ok := source.Decode(f.path, f.data, syntax.Text)
		if !ok {
			r.report(syntax.Problem(name, unresolved, "cannot read %s: %s", syntax.Quote(name.Text), problems[0].Message), problems[0].Help)
			return nil
		}
		// A test must not depend on how git checked the file out.
		f.text = new(strings.ReplaceAll(decoded.Text, "\r\n", "\n"))
	}
	return &syntax.Node{Kind: syntax.String, Text: *f.text, Span: name.Span}
}

// launch is value, but a launch that is one `$file` is that file's JSON or YAML.
func (r *reader) launch(n *syntax.Node) *syntax.Node {
	if syntax.Unset(n) {
		return nil
	}
	name := n.Get(simulate.FileKey)
	if name == nil {
		return r.value(n)
	}
	f := r.include(name)
	if f == nil {
		return nil
	}
	if f.value == nil {
		f.value = parse(f.path, f.data)
	}
	if len(f.value.Problems) > 0 {
		first := f.value.Problems[0]
		d := syntax.Problem(name, first.Rule, "the launch in %s cannot be read", syntax.Quote(name.Text))
		d.Related = append(d.Related, diag.Related{Span: first.Span, Message: first.Message})
		r.report(d, first.Help)
		return nil
	}
	return f.value.Root
}

const unresolved = "unresolved-file-ref"

// include returns the file that a `$file` names, or says why there is none and returns nil.
func (r *reader) include(name *syntax.Node) *includedFile {
	if !r.alone(name) || !r.require(name, syntax.String, "{$file: drafts/long.md}") || r.full() || r.includedBytes > syntax.MaxText {
		return nil
	}
	if r.files == nil {
		r.report(syntax.Problem(name, unresolved, "cannot read %s: no files are available here", syntax.Quote(name.Text)),
			"write the value in place")
		return nil
	}
	path := Beside(r.File.Name, name.Text)
	f := r.included[path]
	if f == nil {
		f = &includedFile{path: path}
		f.data, f.err = r.files.ReadFile(path, source.MaxSize)
		r.included[path] = f
	}
	r.includedBytes += len(f.data)
	switch {
	case f.err != nil:
		r.report(Unreadable(name, f.err), "")
	case len(f.data) > source.MaxSize:
		r.report(syntax.Problem(name, "limit-exceeded", "%s is larger than %d MiB, which is bpc's limit for an included file",
			syntax.Quote(name.Text), source.MaxSize>>20),
			"include a smaller file")
	case r.includedBytes > syntax.MaxText:
		r.report(syntax.Problem(name, "limit-exceeded",
			"with this one, `$file` brings in more than %d MiB, which is bpc's limit", syntax.MaxText>>20),
			"name a large file once, under `defaults`")
	default:
		return f
	}
	return nil
}

// Beside returns the path that a file means by a name written in it.
func Beside(file, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(file), filepath.FromSlash(name))
}

// Unreadable is the error of a file that the string name names, and that could not be read.
func Unreadable(name *syntax.Node, err error) diag.Diagnostic {
	d := syntax.Problem(name, unresolved, "cannot read %s: %s", syntax.Quote(name.Text), source.Reason(err))
	d.Help = "give its path from the folder of this file"
	if source.IsOutside(err) {
		d = source.Outside(d.Span, name.Text, err)
	}
	d.Severity = diag.Error
	return d
}
