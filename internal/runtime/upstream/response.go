package upstream

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Response is an upstream's answer, whatever its status.
type Response struct {
	Status int
	Header http.Header
	// Body is as the upstream wrote it. That of a failure may echo a secret; see SafeBody.
	Body []byte
	// Unread says why Body is only the start of the answer, or is nil.
	Unread error
	// Content is set in place of Body for an answer that was left open.
	Content io.ReadCloser
	// Ended is set if a limit has ended a stream, of which Body has the whole events.
	Ended *Ending

	// accepted marks a redirect that is all the answer there is to a write that succeeded.
	accepted bool
	// ledToSignIn marks a 307 or 308 after which a write was answered with a page for people.
	ledToSignIn bool
	// secrets are those of the request, which nothing taken from the answer may show.
	secrets *secrets
	// declaredHeaders are those that the spec gives for the tool's answers.
	declaredHeaders []string
	// requested is the URL that the answer's own are relative to.
	requested *url.URL
}

// An Ending says how a limit ended a stream.
type Ending struct {
	Note string
	// Failure is for a caller who has no use for the events.
	Failure *problem.Error
}

// responseOf returns an answer without its body.
func (out *outgoing) responseOf(answer *http.Response) *Response {
	return &Response{
		Status:          answer.StatusCode,
		Header:          answer.Header,
		secrets:         &out.secrets,
		declaredHeaders: out.answerHeaders,
		requested:       out.request.URL,
	}
}

// JSONResponse returns the answer that a mock stands for.
func JSONResponse(body []byte) *Response {
	header := http.Header{"Content-Type": {"application/json"}}
	return &Response{Status: http.StatusOK, Header: header, Body: body, secrets: &secrets{}}
}

// Succeeded reports whether the API carried the request out.
func (r *Response) Succeeded() bool { return r.Status/100 == 2 || r.accepted }

// isUnclearRedirect reports whether a redirect may point at the outcome of a write, or at a page to sign in.
func (r *Response) isUnclearRedirect() bool {
	return r.Status == http.StatusFound || r.Status == http.StatusSeeOther || r.ledToSignIn
}

// Media returns the answer's media type without its parameters.
func (r *Response) Media() string { return httpsyntax.Essence(r.Header.Get("Content-Type")) }

// IsEmpty reports whether the answer has no content.
func (r *Response) IsEmpty() bool {
	return len(r.Body) == 0 || len(bytes.TrimSpace(r.Body)) == 0 && httpsyntax.IsJSON(r.Media())
}

// RetryAfter returns how long the upstream asks its callers to wait, or 0.
func (r *Response) RetryAfter() time.Duration {
	value := r.Header.Get("Retry-After")
	if value == "" {
		return 0
	}
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, math.MaxInt32) * float64(time.Second))
	}
	if when, err := http.ParseTime(value); err == nil {
		return max(0, time.Until(when).Round(time.Second))
	}
	return 0
}

// TooLargeError is why an answer was not read to its end.
type TooLargeError struct{ Limit int }

func (e TooLargeError) Error() string {
	return fmt.Sprintf("it is larger than the limit of %d bytes", e.Limit)
}

// readBody reads an answer's body from source, up to a limit. With an error, it returns what it has read.
func readBody(source io.Reader, method string, answer *http.Response, limit int) ([]byte, error) {
	expected := answer.ContentLength
	if codings := codingsOf(answer.Header); codings != nil {
		unpacked, err := decompress(source, codings)
		if err != nil {
			return nil, err
		}
		source, expected = unpacked, -1
	}
	// The answer to a HEAD states a length too, and a false one must not take all the memory that a high limit allows.
	if method == http.MethodHead || expected > int64(min(limit, DefaultMaxResponseBytes)) {
		expected = -1
	}

	body, err := readAll(io.LimitReader(source, int64(limit)+1), int(expected))
	if len(body) > limit {
		return body[:limit], TooLargeError{Limit: limit}
	}
	return body, err
}

// readAll is io.ReadAll with less waste. It takes the expected size if that is right, and otherwise twice the real one.
func readAll(source io.Reader, expected int) ([]byte, error) {
	const longestPiece = 64 << 10
	var full [][]byte
	room := bytes.MinRead
	if expected > 0 {
		// The spare byte lets the reader find the end without a further piece.
		room = expected + 1
	}
	piece := make([]byte, 0, room)
	for {
		n, err := source.Read(piece[len(piece):cap(piece)])
		piece = piece[:len(piece)+n]
		if err == io.EOF {
			return joined(full, piece), nil
		}
		if err != nil {
			return joined(full, piece), err
		}
		if len(piece) == cap(piece) {
			full = append(full, piece)
			piece = make([]byte, 0, min(2*len(piece), longestPiece))
		}
	}
}

func joined(full [][]byte, last []byte) []byte {
	if full == nil {
		return last
	}
	return bytes.Join(append(full, last), nil)
}
