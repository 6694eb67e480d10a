package model

import (
	"github.com/toolc/toolc/internal/json/tree"
)

// IsJob reports whether a call is meant to be queued, and to outlive its request.
func (t *Tool) IsJob() bool { return t.Listing.Execution == ExecutionJob }

// NeedsJobHandler reports whether the tool is run by a method of the generated
// JobHandler, which gets files and can report progress, and not by one of Handler.
func (t *Tool) NeedsJobHandler() bool {
	return !t.Listing.NoAPI && (t.IsJob() || t.Listing.Files != nil)
}

// GivesFiles reports whether the tool's result is one or more files.
func (t *Tool) GivesFiles() bool {
	return t.Listing.OutputKind == "file" || t.Listing.OutputKind == "files"
}

// Preset returns the arguments that a job gets over the caller's, or nil.
func (t *Tool) Preset() *tree.Node { return t.Listing.Job.Get("preset") }

// FileRules says which files a tool takes. The zero value takes none.
type FileRules struct {
	Min, Max int
	// Accept lists media types, and ranges such as image/*.
	Accept []string
	// MaxBytes is the size of each file.
	MaxBytes int64
}

// FileRules returns the rules for the tool's uploads.
func (t *Tool) FileRules() FileRules {
	stated := t.Listing.Files
	return FileRules{
		Min:      int(stated.Get("min").Count()),
		Max:      int(stated.Get("max").Count()),
		Accept:   stated.Get("accept").Strings(),
		MaxBytes: stated.Get("maxBytes").Count(),
	}
}
