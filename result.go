package toolc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/job"
	"github.com/toolc/toolc/internal/runtime/paging"
	"github.com/toolc/toolc/internal/runtime/shape"
)

// A Result is what a successful call gives.
type Result struct {
	// Value is a JSON body unchanged, text as a string, binary content as
	// {"mime", "size", "base64"}, or {"status": 204} for an answer without content.
	// If toolc.yaml selects a part of the answer, it is that part.
	Value json.RawMessage
	// NextPage holds the arguments that fetch the next page, if the list has one.
	NextPage json.RawMessage
	// RetryAfter is how long the upstream asked to wait before the next call.
	RetryAfter time.Duration
	// Header holds Location and the other headers that the spec declares for the
	// answer. For an answer without content they are in Value, under "headers".
	Header http.Header
	// Warnings says, in sentences, why Value may not be what the caller expects.
	Warnings []string
	// Cut says what [Result.ForModel] left out of Value.
	Cut string
	// Files holds what a job has made besides Value.
	Files []ResultFile

	// textLimit is how much of Value a model is shown. Zero stands for the default.
	textLimit int
	// page is the result's place in a list, or nil.
	page *paging.Page
	// afterCut says what NextPage gives or misses, once Value has been cut.
	afterCut string
}

// limitedTo returns the result with a limit for ForModel. Middleware may share a result, so it is not changed.
func (r *Result) limitedTo(textLimit int) *Result {
	if r.textLimit == textLimit {
		return r
	}
	limited := *r
	limited.textLimit = textLimit
	return &limited
}

// outcome returns the result as that of an executor which passes it on.
func (r *Result) outcome() execute.Outcome {
	return execute.Outcome{
		Value:      r.Value,
		NextPage:   r.NextPage,
		RetryAfter: r.RetryAfter,
		Cut:        r.Cut,
		Header:     r.Header,
		Warnings:   r.Warnings,
		Files:      convertFiles[job.File](r.Files),
		Page:       r.page,
		TextLimit:  r.textLimit,
	}
}

// ForModel returns the result cut down to [Limits].TextBytes. Value stays
// valid JSON and keeps whole records where it can. If records are left out,
// NextPage goes on with them, or else [Result.Notes] says that it misses them.
func (r *Result) ForModel() *Result {
	value, cut := shape.Truncate(r.Value, cmp.Or(r.textLimit, shape.DefaultLimit))
	fitted := *r
	fitted.Value = value
	fitted.Cut = cmp.Or(cut, r.Cut)
	if cut != "" {
		offer := r.offerAfterCut(value)
		fitted.NextPage, fitted.afterCut = offer.Next, offer.Note
	}
	return &fitted
}

// Notes returns what a model should know besides Value, a line each, or "".
// The arguments for the next page come last.
func (r *Result) Notes() string {
	notes := slices.Clone(r.Warnings)
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		notes = append(notes, "Header "+name+": "+strings.Join(r.Header[name], ", "))
	}
	for _, file := range r.Files {
		notes = append(notes, file.note())
	}
	if r.Cut != "" {
		advice := cmp.Or(r.afterCut, "Ask for less to see the rest.")
		notes = append(notes, "The result was cut to fit: "+r.Cut+". "+advice)
	}
	if r.RetryAfter > 0 {
		notes = append(notes, fmt.Sprintf("Wait %d s before the next call.", seconds(r.RetryAfter)))
	}
	if r.NextPage != nil {
		notes = append(notes, "For the next page, call again with: "+string(r.NextPage))
	}
	return strings.Join(notes, "\n")
}

// File is the Output of a typed call whose answer is binary.
type File struct {
	MIME    string `json:"mime"`
	Size    int    `json:"size"`
	Content []byte `json:"base64"`
}
