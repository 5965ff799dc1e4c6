package lsp

import (
	"cmp"
	"path/filepath"
	"slices"

	"github.com/bpc/bpc/diag"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

// firstReaders is how many Blueprints an included file is checked with before its
// diagnostics are first shown. They answer its requests, and the rest are checked afterwards.
const firstReaders = 16

// A subject says how to check an open file that is no Blueprint itself, such as an agent file or a Lua module.
type subject struct {
	// readers are the closed Blueprints that read it. The open ones have checks of their own.
	readers []string
	// alone is set for an agent file that no Blueprint reads yet.
	alone bool
}

func (s subject) isEmpty() bool { return len(s.readers) == 0 && !s.alone }

// subjectOf goes by what the index knows so far. It needs the lock.
func (w *workspace) subjectOf(b *buffer) (s subject) {
	known := w.index.latest()
	for _, reader := range known.readers[b.real] {
		if open := w.state.holding(reader.real); open == nil || open.role != blueprintFile {
			s.readers = append(s.readers, reader.path)
		}
	}
	// Other tools' Markdown has front matter too, so only the company that a file keeps makes it an agent's.
	s.alone = len(known.readers[b.real]) == 0 && b.hasFrontMatter() && known.agentFolders[filepath.Dir(b.real)]
	return s
}

// checkIncludedFiles starts, replaces or drops the checks of the files whose readers have changed. It needs the lock.
func (w *workspace) checkIncludedFiles() {
	for _, b := range w.state.buffers {
		if b.role != otherFile {
			continue
		}
		var before subject
		if c := w.checks[b.key]; c != nil {
			before = c.subject
		}
		if now := w.subjectOf(b); now.alone != before.alone || !slices.Equal(now.readers, before.readers) {
			w.checkDocument(b, true)
		}
	}
}

// ofIncluded gathers what the Blueprints that read the document find in it. The error is why none could be checked.
func (c *check) ofIncluded(found *findings, post func(*findings)) (err error) {
	if c.subject.alone {
		found.diagnostics, err = c.state.project.CheckAgentFile(c.ctx, c.buffer.name)
		return err
	}
	p := c.state.fresh().project
	defer func() { found.reads.Add(p.SettingsReads()) }()
	told, checked := map[finding]bool{}, false
	var firstErr error
	for readers := range slices.Chunk(c.subject.readers, firstReaders) {
		ctx, first := c.ctx, len(found.units) == 0
		if !first {
			ctx = withUrgency(ctx, false)
		}
		units := make([]*project.Unit, len(readers))
		if err := project.Each(ctx, len(units), func(i int) { units[i] = p.Compile(ctx, readers[i]) }); err != nil {
			return err
		}
		for _, u := range units {
			checked, firstErr = checked || u.Err == nil, cmp.Or(firstErr, u.Err)
			// A later one is kept only if a quick fix could need it.
			if news := c.newIn(u, told); first || len(news) > 0 {
				found.take(u)
				found.diagnostics = append(found.diagnostics, news...)
			} else {
				found.reads.Add(u.Reads)
			}
		}
		if first && len(c.subject.readers) > firstReaders && !p.Excluded(c.buffer.name) {
			soFar := &findings{units: found.units, diagnostics: found.diagnostics, reads: new(vfs.Reads), partial: true}
			soFar.reads.Add(found.reads)
			soFar.report = c.converter().report(found.diagnostics)
			post(soFar)
		}
	}
	if checked {
		return nil
	}
	return firstErr
}

// A finding tells apart the diagnostics that several Blueprints have in one file.
type finding struct {
	start, end int
	message    string
}

// newIn returns a Blueprint's diagnostics in the document that have not been told yet.
func (c *check) newIn(u *project.Unit, told map[finding]bool) (news []diag.Diagnostic) {
	if u.Err != nil {
		return nil
	}
	name := nameIn(u, c.buffer)
	for _, d := range u.Result.Diagnostics {
		if id := (finding{d.Span.Start, d.Span.End, d.Message}); d.Span.File.Name == name && !told[id] {
			told[id], news = true, append(news, d)
		}
	}
	return news
}

// nameIn returns the name by which a Blueprint read a document, or "".
func nameIn(u *project.Unit, b *buffer) string { return u.Reads.All()[b.real].Path }
