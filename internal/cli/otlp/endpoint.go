package otlp

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"google.golang.org/protobuf/proto"
)

// An endpoint takes one signal over OTLP/HTTP.
type endpoint struct {
	url    string
	header http.Header
	zips   bool
	// timeout bounds one export, with its retries.
	timeout time.Duration
	client  *http.Client
}

// send posts a message, and repeats that for as long as OTLP allows and there is time.
func (e *endpoint) send(ctx context.Context, message proto.Message) error {
	body, err := proto.Marshal(message)
	if err != nil {
		return err
	}
	if e.zips {
		body = zip(body)
	}
	deadline := time.Now().Add(e.timeout)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()

	const mostAttempts = 3
	backoff := 250 * time.Millisecond
	for attempt := 1; ; attempt++ {
		err := e.post(ctx, body)
		passing, mayPass := errors.AsType[passingError](err)
		wait := max(backoff, passing.retryAfter)
		if !mayPass || attempt == mostAttempts || wait > time.Until(deadline) {
			return err
		}
		select {
		case <-time.After(wait):
			backoff *= 2
		case <-ctx.Done():
			return err
		}
	}
}

// A passingError is a failure after which the same export may succeed.
type passingError struct {
	error
	retryAfter time.Duration
}

func (e *endpoint) post(ctx context.Context, body []byte) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.url, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = e.header.Clone()
	request.Header.Set("Content-Type", "application/x-protobuf")
	if e.zips {
		request.Header.Set("Content-Encoding", "gzip")
	}
	response, err := e.client.Do(request)
	if err != nil {
		// The text of a url.Error repeats the URL, which may hold a key.
		if withURL, ok := errors.AsType[*url.Error](err); ok {
			err = withURL.Err
		}
		return passingError{error: fmt.Errorf("the OTLP receiver cannot be reached: %w", err)}
	}
	defer response.Body.Close()
	// An answer that has been read leaves its connection free for the next export.
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10)

	refusal := fmt.Errorf("the OTLP receiver answered %d for %s", response.StatusCode, request.URL.Path)
	switch response.StatusCode {
	case http.StatusOK, http.StatusAccepted, http.StatusNoContent:
		return nil
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		seconds, _ := strconv.ParseInt(response.Header.Get("Retry-After"), 10, 32)
		return passingError{error: refusal, retryAfter: time.Duration(seconds) * time.Second}
	}
	return refusal
}

func zip(body []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	// A buffer takes every write.
	_, _ = w.Write(body)
	_ = w.Close()
	return out.Bytes()
}
