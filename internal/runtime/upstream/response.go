package upstream

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/toolc/toolc/internal/text/charset"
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

	// accepted marks a redirect that is all the answer there is to a write that succeeded.
	accepted bool
	// secrets are those of the request, which nothing taken from the answer may show.
	secrets *secrets
}

// responseOf returns an answer without its body.
func (out *outgoing) responseOf(answer *http.Response) *Response {
	return &Response{Status: answer.StatusCode, Header: answer.Header, secrets: &out.secrets}
}

// JSONResponse returns the answer that a mock stands for.
func JSONResponse(body []byte) *Response {
	header := http.Header{"Content-Type": {"application/json"}}
	return &Response{Status: http.StatusOK, Header: header, Body: body, secrets: &secrets{}}
}

// Succeeded reports whether the API carried the request out.
func (r *Response) Succeeded() bool { return r.Status/100 == 2 || r.accepted }

// Media returns the answer's media type without its parameters.
func (r *Response) Media() string { return httpsyntax.Essence(r.Header.Get("Content-Type")) }

// IsEmpty reports whether the answer has no content.
func (r *Response) IsEmpty() bool {
	return len(r.Body) == 0 || httpsyntax.IsJSON(r.Media()) && len(bytes.TrimSpace(r.Body)) == 0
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

func (r *Response) charset() string {
	_, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	return strings.ToLower(parameters["charset"])
}

// isDecodable is false for text in a charset such as Shift_JIS, which is passed on as bytes so that nothing is lost.
func (r *Response) isDecodable() bool {
	switch r.charset() {
	case "", "utf-8", "utf8", "utf-16", "utf-16le", "utf-16be", "us-ascii", "iso-8859-1", "latin1", "windows-1252":
		return true
	}
	return false
}

// text returns the body in UTF-8.
func (r *Response) text() string { return r.decode(r.Body) }

// decode returns the body, or the start of it, in UTF-8.
func (r *Response) decode(body []byte) string {
	hasWideMark := bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff"))
	if hasWideMark || strings.HasPrefix(r.charset(), "utf-16") {
		text, _ := charset.Decode(body)
		return text
	}
	text, _ := charset.Mend(body)
	return strings.TrimPrefix(text, "\ufeff")
}

// TooLargeError is why an answer was not read to its end.
type TooLargeError struct{ Limit int }

func (e TooLargeError) Error() string {
	return fmt.Sprintf("it is larger than the limit of %d bytes", e.Limit)
}

// readBody reads an answer up to a limit. With an error, it returns what it has read.
func readBody(answer *http.Response, limit int) ([]byte, error) {
	limit = min(cmp.Or(limit, DefaultMaxResponseBytes), math.MaxInt-bytes.MinRead)
	var source io.Reader = answer.Body
	expected := answer.ContentLength
	// net/http unpacks only what it asked for itself.
	if answer.Header.Get("Content-Encoding") == "gzip" {
		unpacked, err := gzip.NewReader(source)
		if errors.Is(err, io.EOF) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		source, expected = unpacked, -1
	}
	// The answer to a HEAD states a length too.
	if answer.Body == http.NoBody || expected > int64(limit) {
		expected = -1
	}

	body, err := readAll(io.LimitReader(source, int64(limit)+1), int(expected))
	if len(body) > limit {
		return body[:limit], TooLargeError{Limit: limit}
	}
	return body, err
}

// readAll is io.ReadAll, which needs twice the memory, unless the size is known.
func readAll(source io.Reader, size int) ([]byte, error) {
	if size <= 0 {
		return io.ReadAll(source)
	}
	body := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := body.ReadFrom(source)
	return body.Bytes(), err
}
