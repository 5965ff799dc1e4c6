package project

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bpc/bpc/internal/report"
	"github.com/bpc/bpc/internal/vfs"
)

// A State says how a file in a build's folder stands to its source.
type State uint8

// The states.
const (
	Current State = iota
	Missing
	Differs
	// Orphaned is an output of an earlier build whose source is gone. A build deletes it.
	Orphaned
	// Foreign is a Blueprint with no source that no build is known to have written as it is. A build leaves it.
	Foreign
)

// An Output is one file in a build's folder.
type Output struct {
	// Source is empty for one that is Orphaned or Foreign.
	Path, Source string
	State        State

	// rel is Path from the folder, with forward slashes.
	rel, sum string
	// text is nil if it is not needed, or was too large to keep.
	text []byte
	// err is why the file could not be compared.
	err error
}

// A Build turns many Blueprints into the files of one folder. Check its Targets with Compiled
// as the hook; if they have no errors, call Compare, and then Write to bring the folder up to date.
type Build struct {
	Targets []Target
	// Outputs has one for each of the Targets, and after Compare those with no source too.
	Outputs []*Output

	p *Project
	// dir is the folder as it was given, and real its real path. No link in it leads files out of it.
	dir, real string
	files     *vfs.Confined
	// kept counts the bytes of the texts that are held.
	kept atomic.Int64
}

// maxKept bounds the outputs that wait in memory. The Blueprints of the others are compiled again when they are written.
const maxKept = 16 << 20

// NewBuild plans the build of some targets into dir. It is an error if two would give one output.
func (p *Project) NewBuild(targets []Target, dir string) (*Build, error) {
	if err := p.checkLinks(dir, p.grants().places, nil); err != nil {
		return nil, CannotWrite(dir, err)
	}
	if info, err := p.files.Stat(dir); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder", dir)
	}
	b := &Build{p: p, dir: dir, real: p.Resolve(dir)}
	b.files = diskAround(b.real)
	sources := map[string]string{}
	var errs []error
	for _, t := range targets {
		switch {
		case t.Kind == AgentFile:
			return nil, fmt.Errorf("%s is Markdown, and no Blueprint includes it", t.Path)
		case t.Kind != Blueprint || b.isEarlierOutput(t):
			continue
		}
		rel := filepath.Base(t.Path)
		if t.Under != "" {
			rel, _ = vfs.Below(t.Under, t.Path)
		}
		out := b.outputAt(Stem(rel) + ".json")
		out.Source = t.Path
		key := strings.ToLower(out.rel) // macOS and Windows would take the two for one
		if other, taken := sources[key]; taken && t.Err == nil {
			errs = append(errs, fmt.Errorf("%s and %s would both be built as %s; rename one, or build them into different folders",
				other, t.Path, out.Path))
		}
		sources[key] = t.Path
		b.Targets, b.Outputs = append(b.Targets, t), append(b.Outputs, out)
	}
	return b, errors.Join(errs...)
}

func (b *Build) outputAt(rel string) *Output {
	return &Output{Path: filepath.Join(b.dir, filepath.FromSlash(rel)), rel: rel}
}

// isEarlierOutput reports whether a search went down into the build's own folder, where no manifest lists what it found.
func (b *Build) isEarlierOutput(t Target) bool {
	if t.Under == "" || !couldBeOutput(t.Path) {
		return false
	}
	dir := b.real
	return vfs.Holds(dir, b.p.Resolve(t.Path)) && !vfs.Holds(dir, b.p.Resolve(t.Under))
}

// Compiled is the Hooks.Compiled for a Check of b.Targets. It gives the Blueprint's output its State.
func (b *Build) Compiled(i int, u *Unit) {
	out := b.Outputs[i]
	var size int64
	out.sum, size = measure(u.Result.Value)
	found, err := sumOf(b.files, out.Path)
	out.State, out.err = stateOf(found, out.sum, err)
	if out.State != Current && b.kept.Add(size) <= maxKept {
		text := bytes.NewBuffer(make([]byte, 0, size))
		report.JSON(text, u.Result.Value)
		out.text = text.Bytes()
	}
}

// Compare adds the outputs that have no source. Its errors are of outputs that could not be written.
func (b *Build) Compare(ctx context.Context) error {
	var errs []error
	for _, out := range b.Outputs {
		if b.p.IsInput(out.Path) {
			errs = append(errs, fmt.Errorf("%s is an input of this build, and the output of %s would replace it", out.Path, out.Source))
		} else if out.err != nil {
			errs = append(errs, CannotWrite(out.Path, out.err))
		}
	}
	return errors.Join(append(errs, b.findSourceless(ctx))...)
}

// findSourceless adds the outputs that the manifest lists and no source gives any more, and the other Blueprints in the folder.
func (b *Build) findSourceless(ctx context.Context) error {
	if !vfs.IsDir(b.p.files, b.dir) {
		return nil
	}
	planned := map[string]bool{}
	for _, out := range b.Outputs {
		planned[out.rel] = true
	}
	listed := b.manifest().Outputs
	for _, rel := range slices.Sorted(maps.Keys(listed)) {
		out := b.outputAt(rel)
		if planned[rel] || b.hasOtherSource(listed[rel]) || b.p.IsInput(out.Path) {
			continue
		}
		sum, err := sumOf(b.files, out.Path)
		if err != nil {
			continue
		}
		out.State = Orphaned
		if sum != listed[rel].SHA256 || b.p.Resolve(out.Path) != filepath.Join(b.real, rel) {
			out.State = Foreign
		}
		b.Outputs = append(b.Outputs, out)
	}
	found, err := b.p.Search(ctx, b.dir)
	if err != nil {
		return err
	}
	for _, path := range found.Blueprints {
		if rel, _ := vfs.Below(b.dir, path); !planned[rel] && couldBeOutput(path) && !b.p.IsInput(path) {
			out := b.outputAt(rel)
			out.State, b.Outputs = Foreign, append(b.Outputs, out)
		}
	}
	return nil
}

func (b *Build) manifest() manifest { return b.p.manifestIn(b.real) }

// hasOtherSource reports whether an earlier output is of a Blueprint that is still there, but was not asked for this time.
func (b *Build) hasOtherSource(entry manifestEntry) bool {
	path := filepath.Join(b.real, filepath.FromSlash(entry.Source))
	if _, err := b.p.files.Stat(path); err != nil {
		return false
	}
	return !slices.ContainsFunc(b.p.opts.Named, func(named string) bool { return vfs.Holds(b.p.Resolve(named), path) })
}

// Write writes the outputs that are Missing or differ, each whole or not at all, deletes those that are Orphaned, and records what it did.
func (b *Build) Write(ctx context.Context) error {
	// First, so that whatever an interrupted build leaves is known to be an output.
	if err := b.writeManifest(Orphaned); err != nil {
		return err
	}
	errs := make([]error, len(b.Outputs))
	err := Each(ctx, len(errs), func(i int) {
		var err error
		switch out := b.Outputs[i]; out.State {
		case Missing, Differs:
			err = b.write(ctx, out)
		case Orphaned:
			err = b.files.Remove(out.Path)
		}
		if err != nil {
			errs[i] = CannotWrite(b.Outputs[i].Path, err)
		}
	})
	if err = errors.Join(append(errs, err)...); err != nil {
		return err
	}
	return b.writeManifest()
}

func (b *Build) write(ctx context.Context, out *Output) error {
	if out.text != nil {
		return b.files.WriteFile(out.Path, vfs.Bytes(out.text))
	}
	u := b.p.Compile(ctx, out.Source)
	if u.Err != nil {
		return u.Err
	}
	if sum, _ := measure(u.Result.Value); sum != out.sum {
		return fmt.Errorf("%s changed while it was being built", out.Source)
	}
	return b.files.WriteFile(out.Path, func(w io.Writer) { report.JSON(w, u.Result.Value) })
}

// writeManifest lists this build's outputs, the earlier ones of other sources, and those that are in one of the states to keep.
func (b *Build) writeManifest(keep ...State) error {
	dir, earlier := b.real, b.manifest().Outputs
	m := manifest{Version: 1, Outputs: map[string]manifestEntry{}}
	for rel, entry := range earlier {
		if b.hasOtherSource(entry) {
			m.Outputs[rel] = entry
		}
	}
	for _, out := range b.Outputs {
		entry, listed := earlier[out.rel]
		switch {
		case out.Source != "":
			from, _ := vfs.Below(dir, filepath.Join(b.p.Resolve(filepath.Dir(out.Source)), filepath.Base(out.Source)))
			m.Outputs[out.rel] = manifestEntry{from, out.sum}
		case listed && (out.State == Foreign || slices.Contains(keep, out.State)):
			m.Outputs[out.rel] = entry
		}
	}
	var text bytes.Buffer
	report.JSON(&text, m)
	path := filepath.Join(b.dir, ManifestName)
	if old, _ := b.files.ReadFile(path, text.Len()); bytes.Equal(old, text.Bytes()) {
		return nil
	}
	if err := b.files.WriteFile(path, vfs.Bytes(text.Bytes())); err != nil {
		return CannotWrite(path, err)
	}
	return nil
}
