package serve_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/serve"
)

const (
	replayedHeader = "Idempotent-Replayed"
	conflictCode   = "tools.job.idempotency_conflict"
)

// counter counts the runs of a handler.
type counter struct{ atomic.Int32 }

func (c *counter) handle(name string, handler func(context.Context) ([]byte, error)) toolc.Option {
	return testkit.Handle(name, func(ctx context.Context, _ *tree.Node) ([]byte, error) {
		c.Add(1)
		return handler(ctx)
	})
}

func (c *counter) want(t *testing.T, want int32) {
	t.Helper()
	if got := c.Load(); got != want {
		t.Errorf("the tool ran %d times, want %d", got, want)
	}
}

func succeed(context.Context) ([]byte, error) { return []byte(`"done"`), nil }

func succeedSlowly(ctx context.Context) ([]byte, error) {
	time.Sleep(time.Second)
	return []byte(`"done"`), ctx.Err()
}

func TestRetriesAtOnceShareOneRun(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		var runs counter
		var replays atomic.Int32
		config := serve.Config{Authenticate: byName, MaxConcurrent: 1}
		handler := registry(t, config, runs.handle("write", succeedSlowly))
		var retries sync.WaitGroup
		for range 10 {
			retries.Go(func() {
				got := run(handler, "write", "", as("ada"), keyed("one-key"))
				got.wantText(t, "/result/text", "done")
				if got.Header().Get(replayedHeader) == "true" {
					replays.Add(1)
				}
			})
		}
		synctest.Wait()
		run(handler, "write", "", as("bob"), keyed("one-key")).wantRefusal(t, 503, "tools.busy")
		retries.Wait()
		runs.want(t, 1)
		if replays.Load() != 9 {
			t.Errorf("got %d replays, want 9", replays.Load())
		}

		// Being busy has not spent the other caller's key.
		run(handler, "write", "", as("bob"), keyed("one-key")).wantHeader(t, replayedHeader, "")
		runs.want(t, 2)
	})
}

func TestAKeyIsForOneRequest(t *testing.T) {
	handler := registry(t, serve.Config{Authenticate: byName})
	const first = `{"input":{"say":{"x":1,"y":2}}}`
	run(handler, "echo", first, as("ada"), keyed("one-key-for-all")).wantHeader(t, replayedHeader, "")

	t.Run("spelt another way", func(t *testing.T) {
		const body = `{"idempotency_key":"one-key-for-all","input":{"say": {"y":2.0,"x":1}}}`
		got := run(handler, "echo", body, as("ada"))
		got.wantHeader(t, replayedHeader, "true")
		testkit.SameJSON(t, got.json.Get("result").JSON(), `{"data":{"x":1,"y":2}}`)
	})
	t.Run("other arguments", func(t *testing.T) {
		got := run(handler, "echo", `{"input":{"say":2}}`, as("ada"), keyed("one-key-for-all"))
		got.wantRefusal(t, 409, conflictCode)
	})
	t.Run("another tool", func(t *testing.T) {
		run(handler, "write", first, as("ada"), keyed("one-key-for-all")).wantRefusal(t, 409, conflictCode)
	})
	t.Run("another caller", func(t *testing.T) {
		got := run(handler, "echo", `{"input":{"say":"mine"}}`, as("bob"), keyed("one-key-for-all"))
		got.wantText(t, "/result/data/value", "mine")
	})
}

func TestAWriteThatReturnsAnotherToolsRefusalDoesNotRunAgain(t *testing.T) {
	others := catalogSet(t)
	for name, c := range map[string]struct {
		tool, arguments string
		status          int
		code            string
	}{
		"bad arguments":       {tool: "echo", arguments: `{"bad":1}`, status: 422, code: toolc.CodeInvalidInput},
		"no such tool":        {tool: "nope", status: 404, code: toolc.CodeNotFound},
		"a tool that is down": {tool: "down", status: 503, code: toolc.CodeToolUnavailable},
	} {
		t.Run(name, func(t *testing.T) {
			writeThenCall := func(ctx context.Context) ([]byte, error) {
				_, err := others.Call(ctx, c.tool, []byte(c.arguments))
				return nil, fmt.Errorf("after writing: %w", err)
			}
			var runs counter
			handler := registry(t, serve.Config{Authenticate: byName}, runs.handle("write", writeThenCall))
			for _, replayed := range []string{"", "true"} {
				got := run(handler, "write", "", as("ada"), keyed("payment"))
				got.wantRefusal(t, c.status, c.code)
				got.wantText(t, "/effect", "possible")
				got.wantHeader(t, replayedHeader, replayed)
			}
			runs.want(t, 1)
		})
	}
}

func TestOnlyAWriteThatDidNothingMayBeTriedAgainUnderItsKey(t *testing.T) {
	locked := errors.New("the account is locked")
	for name, c := range map[string]struct {
		fail func() error
		runs int32
	}{
		"marked as having no effect": {fail: func() error { return toolc.NoEffect(locked) }, runs: 2},
		"a plain error":              {fail: func() error { return locked }, runs: 1},
		"a wrapped mark":             {fail: func() error { return fmt.Errorf("%w", toolc.NoEffect(locked)) }, runs: 1},
		"a panic":                    {fail: func() error { panic(locked) }, runs: 1},
	} {
		t.Run(name, func(t *testing.T) {
			var runs counter
			failing := runs.handle("write", func(context.Context) ([]byte, error) { return nil, c.fail() })
			handler := registry(t, serve.Config{Authenticate: byName}, failing)
			for range 2 {
				run(handler, "write", "", as("ada"), keyed("payment")).wantText(t, "/state", "failed")
			}
			runs.want(t, c.runs)
		})
	}
}

func TestOnlyARequestThatTheAPIRefusedIsSentAgainUnderItsKey(t *testing.T) {
	for name, c := range map[string]struct {
		upstream http.HandlerFunc
		sent     int32
	}{
		"refused":           {upstream: answers(http.StatusTooManyRequests), sent: 2},
		"a server's error":  {upstream: answers(http.StatusInternalServerError), sent: 1},
		"no answer":         {upstream: drops, sent: 1},
		"a 201 that is cut": {upstream: breaksOff, sent: 1},
	} {
		t.Run(name, func(t *testing.T) {
			var sent counter
			counting := func(w http.ResponseWriter, r *http.Request) {
				sent.Add(1)
				c.upstream(w, r)
			}
			handler := proxying(t, counting, toolc.WithRetries(0))
			for range 2 {
				run(handler, "pay", "", as("Bearer t"), keyed("payment")).wantText(t, "/state", "failed")
			}
			sent.want(t, c.sent)
		})
	}
}

func TestBadArgumentsDoNotSpendAKey(t *testing.T) {
	handler := registry(t, serve.Config{})
	run(handler, "echo", `{"input":{"bad":1}}`, keyed("again")).wantRefusal(t, 422, toolc.CodeInvalidInput)
	run(handler, "echo", `{"input":{"say":1}}`, keyed("again")).wantText(t, "/state", "succeeded")
}

func TestARunWithAKeyGoesOnIfItsClientLeaves(t *testing.T) {
	for name, patience := range map[string]time.Duration{"at once": 0, "during the run": time.Millisecond} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T) {
				var runs counter
				handler := registry(t, serve.Config{Authenticate: byName}, runs.handle("write", succeedSlowly))
				impatient, cancel := context.WithTimeout(t.Context(), patience)
				defer cancel()
				run(handler, "write", `{"input":{}}`, as("ada"), keyed("payment"), within(impatient))

				got := run(handler, "write", "", as("ada"), keyed("payment"))
				got.wantText(t, "/result/text", "done")
				got.wantHeader(t, replayedHeader, "true")
				runs.want(t, 1)
			})
		})
	}
}

// answering returns a handler whose result is a string of this many bytes.
func answering(size int) func(context.Context) ([]byte, error) {
	value := []byte(`"` + strings.Repeat("x", size) + `"`)
	return func(context.Context) ([]byte, error) { return value, nil }
}

func TestNoCallerEvictsAnothersKeys(t *testing.T) {
	for name, flooder := range map[string]func(i int) change{
		"another caller":         func(int) change { return as("bob") },
		"one anonymous caller":   func(int) change { return from("192.0.2.9") },
		"many anonymous callers": func(i int) change { return from(fmt.Sprint("192.0.2.", i)) },
	} {
		t.Run(name, func(t *testing.T) {
			var payments, fillers counter
			options := []toolc.Option{payments.handle("write", succeed), fillers.handle("echo", answering(7<<20))}
			handler := registry(t, serve.Config{Authenticate: byName}, options...)
			run(handler, "write", "", as("ada"), keyed("payment"))
			// Together these answers are more than the registry keeps.
			for i := range 10 {
				run(handler, "echo", "", flooder(i), keyed(fmt.Sprint("filler-", i)))
			}
			fillers.want(t, 10)

			run(handler, "write", "", as("ada"), keyed("payment")).wantText(t, "/result/text", "done")
			payments.want(t, 1)
		})
	}
}

func TestAKeyOutlivesItsAnswer(t *testing.T) {
	for name, c := range map[string]struct{ size, runs int }{
		"too large to keep":        {size: 9 << 20, runs: 1},
		"pushed out by later ones": {size: 7 << 20, runs: 10},
	} {
		t.Run(name, func(t *testing.T) {
			var runs counter
			handler := registry(t, serve.Config{Authenticate: byName}, runs.handle("write", answering(c.size)))
			for i := range c.runs {
				run(handler, "write", "", as("ada"), keyed(fmt.Sprint("payment-", i))).wantStatus(t, http.StatusOK)
			}
			run(handler, "write", "", as("ada"), keyed("payment-0")).wantRefusal(t, 409, conflictCode)
			runs.want(t, int32(c.runs))
		})
	}
}

func TestTheHeadersKeyWinsOverTheBodys(t *testing.T) {
	var runs counter
	handler := registry(t, serve.Config{Authenticate: byName}, runs.handle("write", succeed))
	const body = `{"idempotency_key":"in-the-body"}`
	run(handler, "write", body, as("ada"), keyed("in-the-header")).wantStatus(t, 200)

	run(handler, "write", "", as("ada"), keyed("in-the-header")).wantHeader(t, replayedHeader, "true")
	run(handler, "write", body, as("ada")).wantHeader(t, replayedHeader, "")
	runs.want(t, 2)
}
