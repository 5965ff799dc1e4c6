package lsp

import (
	"maps"

	"github.com/bpc/bpc/internal/config"
)

// settings are a document's, kept from one of its edits to the next: finding
// them lists every folder above it. Only the check whose turn it is may use them.
type settings struct {
	found config.Settings
	err   error
	// files is what they rest on; nil until they are loaded.
	files *recorder
}

// load returns the settings of a file, and notes in files what they rest on.
func (s *settings) load(name string, files *recorder) (config.Settings, error) {
	if s.files == nil || s.files.diskChanged() {
		own := newRecorder(files.snapshot)
		s.found, s.err = config.NewLoader(own).For(name)
		s.files = own
	}
	maps.Copy(files.reads, s.files.reads)
	maps.Copy(files.stamps, s.files.stamps)
	found := s.found
	found.Options.Files = files
	return found, s.err
}
