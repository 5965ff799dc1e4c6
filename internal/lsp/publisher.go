package lsp

import (
	"cmp"
	"maps"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

// A report is what one check found, by the key of the file that it is in.
type report map[string]fileReport

type fileReport struct {
	uri         string
	diagnostics []protocol.Diagnostic
}

// publishParams is glsp's type with a signed version, as documents have.
type publishParams struct {
	URI         string                `json:"uri"`
	Version     *int32                `json:"version,omitempty"`
	Diagnostics []protocol.Diagnostic `json:"diagnostics"`
}

// A publisher merges reports, since several Blueprints may include one file and the
// protocol replaces all of a file's diagnostics at once.
type publisher struct {
	reports map[string]report // by the key of the checked document
	// outdated has the documents whose report is about to be replaced.
	outdated map[string]bool
	// due has the files to publish, and shown the URI that each was last published at.
	due   map[string]bool
	shown map[string]string
}

func newPublisher() *publisher {
	return &publisher{map[string]report{}, map[string]bool{}, map[string]bool{}, map[string]string{}}
}

// withdraw holds back the files of a document's report until its next one.
func (p *publisher) withdraw(document string) { p.outdated[document] = true }

// post replaces a document's report, or with nil removes it.
func (p *publisher) post(document string, r report) {
	for _, changed := range []report{p.reports[document], r} {
		for file := range changed {
			p.due[file] = true
		}
	}
	delete(p.outdated, document)
	delete(p.reports, document)
	if r != nil {
		p.reports[document] = r
	}
}

// updates returns what the editor has yet to be told.
func (p *publisher) updates(open map[string]*buffer) []publishParams {
	var updates []publishParams
	for _, file := range slices.Sorted(maps.Keys(p.due)) {
		merged, ready := p.merge(file)
		if !ready {
			continue
		}
		delete(p.due, file)
		var version *int32
		if buf := open[file]; buf != nil {
			version = &buf.version
		}
		if old, ok := p.shown[file]; ok && old != merged.uri {
			updates = append(updates, publishParams{old, version, []protocol.Diagnostic{}})
			delete(p.shown, file)
		}
		if merged.uri != "" {
			updates = append(updates, publishParams{merged.uri, version, merged.diagnostics})
			p.shown[file] = merged.uri
		}
	}
	return updates
}

// merge gathers a file's diagnostics, unless some may be of an older text.
func (p *publisher) merge(file string) (merged fileReport, ready bool) {
	type identity struct {
		at      protocol.Range
		message string
	}
	merged.diagnostics = []protocol.Diagnostic{}
	saidBy := map[identity]string{}
	for _, document := range slices.Sorted(maps.Keys(p.reports)) {
		part, ok := p.reports[document][file]
		if !ok {
			continue
		}
		if p.outdated[document] {
			return merged, false
		}
		merged.uri = cmp.Or(merged.uri, part.uri)
		for _, d := range part.diagnostics {
			if id := (identity{d.Range, d.Message}); saidBy[id] == "" || saidBy[id] == document {
				saidBy[id] = document
				merged.diagnostics = append(merged.diagnostics, d)
			}
		}
	}
	return merged, true
}
