package toolc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/truncate"
)

// A Result is what a successful call gives.
type Result struct {
	// Value is a JSON body unchanged, text as a string, binary content as
	// {"mime", "size", "base64"}, or {"status": 204} for an answer without content.
	// If toolc.yaml selects a part of the answer, it is that part.
	Value json.RawMessage
	// NextPage holds the arguments that fetch the next page, if the upstream linked one.
	NextPage json.RawMessage
	// RetryAfter is how long the upstream asked to wait before the next call.
	RetryAfter time.Duration
	// Cut says what [Result.ForModel] left out of Value.
	Cut string

	textLimit int
}

// ForModel returns the result cut down to [Limits].TextBytes. Value stays
// valid JSON and keeps whole records where it can.
func (r *Result) ForModel() *Result {
	value, cut := truncate.Value(r.Value, cmp.Or(r.textLimit, settings.DefaultMaxTextBytes))
	fitted := *r
	fitted.Value, fitted.Cut = value, cmp.Or(cut, r.Cut)
	return &fitted
}

// Notes returns NextPage, RetryAfter and Cut in words for a model, a line each, or "".
func (r *Result) Notes() string {
	var notes []string
	if r.Cut != "" {
		notes = append(notes, "The result was cut to fit: "+r.Cut+". Ask for less to see the rest.")
	}
	if r.NextPage != nil {
		notes = append(notes, "For the next page, call again with: "+string(r.NextPage))
	}
	if r.RetryAfter > 0 {
		notes = append(notes, fmt.Sprintf("Wait %d s before the next call.", seconds(r.RetryAfter)))
	}
	return strings.Join(notes, "\n")
}

// File is the Output of a typed call whose answer is binary.
type File struct {
	MIME    string `json:"mime"`
	Size    int    `json:"size"`
	Content []byte `json:"base64"`
}
