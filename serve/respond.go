package serve

import (
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

const (
	jsonType    = "application/json"
	problemType = "application/problem+json"
)

func refusal(code, format string, args ...any) *toolc.Error {
	return &toolc.Error{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// An answer is a JSON response that is ready to be written, perhaps more than once.
type answer struct {
	status      int
	contentType string
	body        []byte
	// notes holds what a result says besides its value, as JSON by the name of the header that carries it.
	notes      map[string][]byte
	retryAfter time.Duration
}

// Size implements replay.Answer.
func (a *answer) Size() int {
	size := cap(a.body)
	for _, note := range a.notes {
		size += cap(note)
	}
	return size
}

// notesOf returns the notes of a result, which the contract's answer has no place for, or nil.
func notesOf(result *toolc.Result) map[string][]byte {
	if result.NextPage == nil && len(result.Header) == 0 && len(result.Warnings) == 0 {
		return nil
	}
	notes := map[string][]byte{}
	if result.NextPage != nil {
		notes["Toolc-Next-Page"] = result.NextPage
	}
	if len(result.Header) > 0 {
		notes["Toolc-Upstream-Headers"] = upstream.HeaderObject(result.Header).JSON()
	}
	if len(result.Warnings) > 0 {
		notes["Toolc-Warnings"] = tree.NewStrings(result.Warnings).JSON()
	}
	return notes
}

func problemAnswer(failure *toolc.Error) *answer {
	status, _ := problem.Describe(failure.Code)
	body, _ := failure.MarshalJSON()
	return &answer{status: status, contentType: problemType, body: body, retryAfter: failure.RetryAfter}
}

func writeProblem(w http.ResponseWriter, failure *toolc.Error) { problemAnswer(failure).write(w) }

func (a *answer) write(w http.ResponseWriter) {
	header := w.Header()
	header.Set("Content-Type", a.contentType)
	header.Set("Content-Length", strconv.Itoa(len(a.body)))
	header["Cache-Control"] = noStore
	header["X-Content-Type-Options"] = noSniff
	if a.status == http.StatusUnauthorized && header.Get("WWW-Authenticate") == "" {
		header.Set("WWW-Authenticate", "Bearer")
	}
	if a.retryAfter > 0 {
		header.Set("Retry-After", strconv.FormatFloat(math.Ceil(a.retryAfter.Seconds()), 'f', 0, 64))
	}
	for name, note := range a.notes {
		header.Set(name, asciiJSON(note))
	}
	w.WriteHeader(a.status)
	// A client that has gone cannot be told.
	_, _ = w.Write(a.body)
}

// asciiJSON escapes what a header cannot hold. The result is the same JSON value.
func asciiJSON(value []byte) string {
	var out strings.Builder
	for _, unit := range utf16.Encode([]rune(string(value))) {
		if unit < unicode.MaxASCII {
			out.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&out, `\u%04x`, unit)
		}
	}
	return out.String()
}

// statusRecorder notes an answer's status for the log.
type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap lets MCP flush its streams through an http.ResponseController.
func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
