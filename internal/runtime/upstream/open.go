package upstream

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"math"
	"net/http"

	"github.com/toolc/toolc/internal/runtime/pipe"
)

// LeavingOpen returns a client that does not read those successful answers which
// the test picks. Each has Content in place of Body, and must be closed.
func (c *Client) LeavingOpen(test func(*Response) bool) *Client {
	leaving := *c
	leaving.leavesOpen = test
	return &leaving
}

// Limit returns how many bytes an answer may have, or each event of one that is not kept.
func (c *Client) Limit() int {
	return min(cmp.Or(c.config.MaxResponseBytes, DefaultMaxResponseBytes), math.MaxInt-bytes.MinRead)
}

// setPiped gives a request a body with uploads in it.
func setPiped(ctx context.Context, request *http.Request, body pipe.Body) {
	request.ContentLength = body.Size()
	request.GetBody = nil
	open := func() (io.ReadCloser, error) {
		if body.Size() == 0 {
			return http.NoBody, nil
		}
		return body.Open(ctx), nil
	}
	request.Body, _ = open()
	if body.CanRepeat() {
		request.GetBody = open
	}
}

// content reads an answer that was left open. Its errors hold no secrets, and the first of them stays.
type content struct {
	out    *outgoing
	answer *http.Response
	// source is nil before the first read, since to start decompressing is to wait for bytes.
	source io.Reader
	err    error
}

func (c *content) Read(p []byte) (n int, err error) {
	if c.source == nil && c.err == nil {
		raw := pipe.WatchdogOf(c.out.request.Context()).FedBy(c.answer.Body)
		c.source, err = decompress(raw, codingsOf(c.answer.Header))
	}
	if err == nil && c.err == nil {
		n, err = c.source.Read(p)
	}
	if err != nil {
		c.err = c.out.withoutSecrets(err)
	}
	return n, c.err
}

func (c *content) Close() error { return c.answer.Body.Close() }

// Close ends an answer that was left open, and with it the connection if there was more to come.
func (r *Response) Close() {
	if r != nil && r.Content != nil {
		// Nothing was written that could be lost.
		_ = r.Content.Close()
	}
}

// Collect reads an answer that was left open into Body, up to a limit. watch may read along as far as it likes.
func (r *Response) Collect(limit int, watch func(io.Reader) (goOn bool)) {
	var body bytes.Buffer
	source := io.TeeReader(io.LimitReader(r.Content, int64(limit)), &body)
	if watch(source) {
		_, r.Unread = io.Copy(io.Discard, source)
		r.Unread = cmp.Or(r.Unread, r.checkEnd(limit))
	}
	r.Body = body.Bytes()
}

func (r *Response) checkEnd(limit int) error {
	_, err := io.ReadFull(r.Content, make([]byte, 1))
	switch err {
	case nil:
		return TooLargeError{Limit: limit}
	case io.EOF:
		return nil
	}
	return err
}

// EventValue returns an event's data as a value: JSON on one line, and anything else as a string.
func EventValue(data []byte, isText bool) json.RawMessage {
	// The space around a word that happens to be JSON, such as " 42", is part of the text.
	word := bytes.TrimSpace(data)
	isSpacedWord := len(word) < len(data) && !bytes.ContainsAny(word, `{["`)
	if isText || isSpacedWord {
		return textValue(data)
	}
	value := bytes.NewBuffer(make([]byte, 0, len(data)))
	if json.Compact(value, data) != nil {
		return textValue(data)
	}
	return mended(value.Bytes())
}

// WithBody returns the answer as if this were all its content. That lets one event be explained as a failure is.
// For a nil answer it returns nil.
func (r *Response) WithBody(body []byte) *Response {
	if r == nil {
		return nil
	}
	header := http.Header{"Content-Type": {"application/json"}}
	return &Response{Status: r.Status, Header: header, Body: body, secrets: r.secrets, requested: r.requested}
}
