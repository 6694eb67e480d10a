package upstream_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

func checkEffect(t *testing.T, failure toolc.Error, want toolc.Effect) {
	t.Helper()
	if failure.Effect != want {
		t.Errorf("the effect is %v, want %v: %s", failure.Effect, want, failure.Detail)
	}
}

func TestEffectOfEachStatus(t *testing.T) {
	statuses := map[toolc.Effect][]int{
		toolc.EffectNone:     {300, 304, 400, 401, 403, 404, 408, 409, 422, 429, 501, 505},
		toolc.EffectPossible: {500, 502, 503, 504, 507, 524},
	}
	for want, list := range statuses {
		for _, status := range list {
			t.Run(strconv.Itoa(status), func(t *testing.T) {
				set := direct(t, answering(status, "text/plain", "no"), toolc.WithRetries(0))
				failure := failureOf(t, set, "post")
				checkEffect(t, failure, want)
				if failure.UpstreamStatus != status {
					t.Errorf("the upstream's status is given as %d", failure.UpstreamStatus)
				}
				checkEffect(t, failureOf(t, set, "list"), toolc.EffectNone)
			})
		}
	}
}

func TestEffectOfARequestWithoutAnAnswer(t *testing.T) {
	t.Run("refused connection", func(t *testing.T) {
		server := httptest.NewServer(http.NotFoundHandler())
		server.Close()
		set := testkit.Set(t, apiSpec, toolc.WithBaseURL(server.URL))
		checkEffect(t, failureOf(t, set, "post"), toolc.EffectNone)
	})
	t.Run("failed handshake", func(t *testing.T) {
		plain := testkit.Server(t, answering(http.StatusOK, "", ""))
		set := testkit.Set(t, apiSpec, toolc.WithBaseURL(strings.Replace(plain, "http:", "https:", 1)))
		checkEffect(t, failureOf(t, set, "post"), toolc.EffectNone)
		checkEffect(t, failureOf(t, set, "sms"), toolc.EffectNone)
	})
	t.Run("dropped connection", func(t *testing.T) {
		set := served(t, func(http.ResponseWriter, *http.Request) { dropConnection() })
		checkEffect(t, failureOf(t, set, "post"), toolc.EffectPossible)
		checkEffect(t, failureOf(t, set, "list"), toolc.EffectNone)
	})
	t.Run("a transport that does not say how far it got", func(t *testing.T) {
		failing := testkit.Transport(func(*http.Request) (*http.Response, error) { return nil, io.ErrClosedPipe })
		set := testkit.Set(t, apiSpec, testkit.Through(&http.Client{Transport: failing})...)
		failure := failureOf(t, set, "post")
		checkEffect(t, failure, toolc.EffectPossible)
		if !errors.Is(&failure, io.ErrClosedPipe) {
			t.Errorf("the cause is lost from %v", &failure)
		}
	})
	t.Run("a transport that panics", func(t *testing.T) {
		_, err := direct(t, func(http.ResponseWriter, *http.Request) { panic("oops") }).Call(t.Context(), "post", nil)
		checkEffect(t, testkit.Failure(t, err, toolc.CodeRunFailed), toolc.EffectPossible)
	})
}

func TestAWriteWhoseAnswerCannotBeReadIsDone(t *testing.T) {
	answers := map[string]http.HandlerFunc{
		"cut": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			w.WriteHeader(http.StatusCreated)
			fmt.Fprint(w, `{"id":`)
		},
		"too large": answering(http.StatusCreated, "text/plain", strings.Repeat("x", 1001)),
		"not the gzip that it claims": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			w.WriteHeader(http.StatusCreated)
			fmt.Fprint(w, "plain words")
		},
	}
	for name, answer := range answers {
		t.Run(name, func(t *testing.T) {
			set := served(t, answer, toolc.WithLimits(toolc.Limits{ResponseBytes: 1000}))
			failure := failureOf(t, set, "post")
			checkEffect(t, failure, toolc.EffectDone)
			if !strings.HasSuffix(failure.Detail, "do not repeat it") || strings.Contains(failure.Detail, "ask for") {
				t.Errorf("the advice is wrong: %s", failure.Detail)
			}
			if failure.UpstreamStatus != http.StatusCreated {
				t.Errorf("the upstream's status is given as %d", failure.UpstreamStatus)
			}
			checkEffect(t, failureOf(t, set, "list"), toolc.EffectNone)
		})
	}
}

// stalling is the body of an answer that never comes.
type stalling struct{ ctx context.Context }

func (s stalling) Read([]byte) (int, error) {
	<-s.ctx.Done()
	return 0, s.ctx.Err()
}

// stallingAfter returns a client whose API sends a status, unless that is 0, and then nothing.
func stallingAfter(status int) *http.Client {
	roundTrip := func(request *http.Request) (*http.Response, error) {
		body := io.NopCloser(stalling{ctx: request.Context()})
		if status == 0 {
			_, err := body.Read(nil)
			return nil, err
		}
		return &http.Response{StatusCode: status, Body: body}, nil
	}
	return &http.Client{Transport: testkit.Transport(roundTrip)}
}

func TestEffectOfATimeout(t *testing.T) {
	tests := []struct {
		name   string
		status int
		code   string
		want   toolc.Effect
	}{
		{name: "before the answer", code: toolc.CodeTimeout, want: toolc.EffectPossible},
		{name: "during the body of a 201", status: 201, code: toolc.CodeTimeout, want: toolc.EffectDone},
		{name: "during the body of a 400", status: 400, code: toolc.CodeUpstreamFailed, want: toolc.EffectNone},
		{name: "during the body of a 500", status: 500, code: toolc.CodeUpstreamFailed, want: toolc.EffectPossible},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				set := testkit.Set(t, apiSpec, testkit.Through(stallingAfter(test.status))...)
				_, err := set.Call(t.Context(), "post", nil)
				checkEffect(t, testkit.Failure(t, err, test.code), test.want)
				if !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("the cause is lost from %v", err)
				}
			})
		})
	}
}

func TestACallEndsAtItsLimit(t *testing.T) {
	limits := map[time.Duration][]toolc.Option{30 * time.Second: nil, time.Minute: {toolc.WithTimeout(time.Minute)}}
	for limit, options := range limits {
		t.Run(limit.String(), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				set := testkit.Set(t, apiSpec, append(testkit.Through(stallingAfter(0)), options...)...)
				start := time.Now()
				_, err := set.Call(t.Context(), "post", nil)
				detail := testkit.Failure(t, err, toolc.CodeTimeout).Detail
				if time.Since(start) != limit || !strings.HasSuffix(detail, "it may still have had its effect") {
					t.Errorf("after %v: %s", time.Since(start), detail)
				}
			})
		})
	}
}

func TestACallEndsWhenItIsCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		_, err := testkit.Set(t, apiSpec, testkit.Through(stallingAfter(0))...).Call(ctx, "list", nil)
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

func TestRetries(t *testing.T) {
	tests := []struct {
		name, tool, retryAfter string
		status, requests       int
		seconds                float64
	}{
		{name: "a read waits as asked", tool: "list", retryAfter: "3", status: 429, requests: 3, seconds: 6},
		{name: "a fraction of a second", tool: "list", retryAfter: "1.5", status: 502, requests: 3, seconds: 3},
		{name: "a PUT is idempotent", tool: "put", retryAfter: "1", status: 504, requests: 3, seconds: 2},
		{name: "a long wait is the caller's", tool: "list", retryAfter: "3600", status: 503, requests: 1},
		{name: "a 500 is not transient", tool: "list", retryAfter: "1", status: 500, requests: 1},
		{name: "a POST is sent once", tool: "post", retryAfter: "1", status: 503, requests: 1},
		{name: "so is a GET with side effects", tool: "sms", retryAfter: "1", status: 503, requests: 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				requests := 0
				set := direct(t, func(w http.ResponseWriter, _ *http.Request) {
					requests++
					w.Header().Set("Retry-After", test.retryAfter)
					http.Error(w, "slow down", test.status)
				})
				start := time.Now()
				failure := failureOf(t, set, test.tool)
				if requests != test.requests || time.Since(start).Seconds() != test.seconds {
					t.Errorf("got %d requests in %v", requests, time.Since(start))
				}
				toWait := fmt.Sprint(failure.RetryAfter.Seconds())
				if failure.UpstreamStatus != test.status || toWait != test.retryAfter {
					t.Errorf("got the status %d and a wait of %v", failure.UpstreamStatus, failure.RetryAfter)
				}
			})
		})
	}
}

func TestTheEffectsOfRetriesAddUp(t *testing.T) {
	tests := []struct {
		name     string
		statuses []int
		want     toolc.Effect
	}{
		{name: "turned away each time", statuses: []int{429, 429, 404}, want: toolc.EffectNone},
		{name: "gone after a gateway timed out", statuses: []int{504, 404}, want: toolc.EffectPossible},
		{name: "in doubt once", statuses: []int{429, 503, 429}, want: toolc.EffectPossible},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				left := test.statuses
				set := direct(t, func(w http.ResponseWriter, _ *http.Request) {
					w.WriteHeader(left[0])
					left = left[1:]
				})
				checkEffect(t, failureOf(t, set, "delete"), test.want)
				if len(left) > 0 {
					t.Errorf("the answers %v were never asked for", left)
				}
			})
		})
	}
}
