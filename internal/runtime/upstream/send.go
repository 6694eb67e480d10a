package upstream

import (
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"net/http"
	"net/url"
	"time"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/wire"
)

const (
	firstBackoff = 200 * time.Millisecond
	// mostDoublings bounds the backoff at about six seconds.
	mostDoublings = 5
	// A longer Retry-After than longestWait is the caller's to wait for.
	longestWait = 10 * time.Second
)

// Send makes a call, with its retries, and returns the last answer whatever its
// status. The effect is that of all the attempts together, and holds with an
// error too. No error holds a credential.
func (c *Client) Send(ctx context.Context, tool *model.Tool, request *wire.Request) (*Response, effect.Level, error) {
	c = c.onCallersConnections(ctx)
	total := effect.None
	retries := 0
	renewedToken := false
	for resends := 0; ; resends++ {
		out, err := c.prepare(ctx, tool, request, c.token)
		if err != nil {
			return nil, total, err
		}
		response, level, err := c.watchedAttempt(tool, out, resends)
		total = max(total, level)
		if err != nil {
			return nil, total, err
		}

		// Even a POST may go again with a new token, since the server turned it away.
		if response.Status == http.StatusUnauthorized && level == effect.None && out.token != nil && !renewedToken {
			out.token.revoke()
			renewedToken = true
			if request.Piped.CanRepeat() {
				continue
			}
		}
		mayRetry := retries < c.config.Retries && isRepeatable(tool) && isTransient(response.Status)
		if !mayRetry || !request.Piped.CanRepeat() || !wait(ctx, pause(response, retries)) {
			return response, total, nil
		}
		retries++
	}
}

// attempt sends a request once, and follows its redirects.
func (c *Client) attempt(tool *model.Tool, out *outgoing) (*Response, effect.Level, error) {
	client := c.http
	redirects := &redirects{tool: tool, out: out, custom: c.http.CheckRedirect}
	client.CheckRedirect = redirects.check
	if tool.ReadOnly() {
		response, err := redirects.settle(c.exchange(&client, out))
		return response, effect.None, err
	}

	write := newWrite(c.http.Transport, tool.HTTP.Method)
	client.Transport = write
	response, err := redirects.settle(c.exchange(&client, out))
	if err != nil {
		return nil, write.effectOfFailure(), err
	}
	return response, effectOfAnswer(response), nil
}

// exchange sends a request through a client, and reads the answer.
func (c *Client) exchange(client *http.Client, out *outgoing) (*Response, error) {
	answer, err := do(client, out.request)
	if err != nil {
		return nil, out.withoutSecrets(err)
	}
	watchdog := pipe.WatchdogOf(out.request.Context())
	watchdog.Feed()
	response := out.responseOf(answer)
	if c.leavesOpen != nil && response.Succeeded() && c.leavesOpen(response) {
		response.Content = &content{out: out, answer: answer}
		return response, nil
	}
	defer answer.Body.Close()
	var body io.Reader = answer.Body
	// The body of a failure is no reason to wait for ever.
	if response.Succeeded() {
		body = watchdog.FedBy(body)
	}
	response.Body, err = readBody(body, out.request.Method, answer, c.Limit())
	if err != nil {
		response.Unread = out.withoutSecrets(err)
	}
	return response, nil
}

func (out *outgoing) withoutSecrets(err error) error {
	// The text of a url.Error repeats the URL, with its query.
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if masked := out.secrets.mask(err.Error()); masked != err.Error() {
		return errors.New(masked)
	}
	return err
}

// isRepeatable reports whether a request may be sent again whatever the first
// one did. A GET that is declared to have side effects is no safer than a POST.
func isRepeatable(tool *model.Tool) bool {
	return model.IsIdempotent(tool.HTTP.Method) && tool.Idempotent()
}

func isTransient(status int) bool {
	switch status {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return false
}

// pause returns how long to wait before a retry: what the upstream asks for, or else a growing, random time.
func pause(response *Response, earlierRetries int) time.Duration {
	asked := response.RetryAfter()
	if asked > 0 || response.Header.Get("Retry-After") == "0" {
		return asked
	}
	backoff := firstBackoff << min(earlierRetries, mostDoublings)
	return backoff/2 + rand.N(backoff/2)
}

// wait sleeps, and reports whether there is then time for another attempt. It does not sleep in vain.
func wait(ctx context.Context, pause time.Duration) bool {
	deadline, hasDeadline := ctx.Deadline()
	if pause > longestWait || hasDeadline && time.Until(deadline) <= pause {
		return false
	}
	select {
	case <-time.After(pause):
		return true
	case <-ctx.Done():
		return false
	}
}
