package lsp

import (
	"maps"

	"github.com/bpc/bpc/compiler"
	"github.com/bpc/bpc/internal/project"
	"github.com/bpc/bpc/internal/vfs"
)

type found struct {
	Options  compiler.Options
	Excluded bool
}

// settings are a document's, kept from one of its edits to the next: finding
// them lists every folder above it. Only the check whose turn it is may use them.
type settings struct {
	found found
	err   error
	// files is what they rest on; nil until they are loaded.
	files *recorder
}

// load returns the settings of a file, and notes in files what they rest on.
func (s *settings) load(name string, files *recorder) (found, error) {
	if s.files == nil || s.files.diskChanged() {
		own := newRecorder(files.snapshot)
		texts := map[string][]byte{}
		for _, b := range files.snapshot {
			texts[b.real] = []byte(b.text)
		}
		p := project.New(vfs.Overlay(vfs.Disk{}, texts), project.Options{})
		s.found.Options, s.err = p.Settings(name)
		s.found.Excluded = p.Excluded(name)
		for _, read := range p.SettingsReads().All() {
			_, _ = own.ReadFile(read.Path, 0)
		}
		s.files = own
	}
	maps.Copy(files.reads, s.files.reads)
	maps.Copy(files.stamps, s.files.stamps)
	found := s.found
	found.Options.Files = files
	return found, s.err
}
