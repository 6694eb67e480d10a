package serve_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/serve"
)

// unreadable is a body that fails the test if it is read.
type unreadable struct{ t *testing.T }

func (u unreadable) Read([]byte) (int, error) {
	u.t.Error("the body was read")
	return 0, io.EOF
}

func TestACallerIsRefusedBeforeItsBodyIsRead(t *testing.T) {
	const hidden = "  - {name: hidden, description: Has no API., sideEffects: Writes., api: false}\n"
	set := testkit.Set(t, catalog+hidden, toolc.WithMock())
	withToken := registryOf(t, set, serve.Config{Token: "t"})
	withHook := registryOf(t, set, serve.Config{Authenticate: byName})
	withNeither := registryOf(t, set, serve.Config{})
	for name, c := range map[string]struct {
		handler http.Handler
		id, who string
		status  int
		code    string
	}{
		"no token":           {handler: withToken, id: "write", status: 401, code: "token.missing"},
		"no token or API":    {handler: withToken, id: "hidden", status: 401, code: "token.missing"},
		"a wrong token":      {handler: withToken, id: "echo", who: "Bearer u", status: 401, code: "token.invalid"},
		"a wrong scheme":     {handler: withToken, id: "write", who: "Basic t", status: 401, code: "token.invalid"},
		"no token is set":    {handler: withNeither, id: "write", who: "Bearer ", status: 401, code: "token.missing"},
		"refused by a hook":  {handler: withHook, id: "echo", who: "stranger", status: 401, code: "token.invalid"},
		"another capability": {handler: withHook, id: "ping", who: "ada", status: 403, code: "capability.denied"},
	} {
		t.Run(name, func(t *testing.T) {
			withBody := func(r *http.Request) { r.Body = io.NopCloser(unreadable{t: t}) }
			got := run(c.handler, c.id, "", as(c.who), keyed("a-key"), withBody)
			got.wantRefusal(t, c.status, c.code)
			if c.status == http.StatusUnauthorized {
				got.wantHeader(t, "WWW-Authenticate", "Bearer")
			}
		})
	}
}

func TestValidationHoldsARunSlot(t *testing.T) {
	const badArguments = `{"input":{"bad":1}}`
	slow := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		time.Sleep(time.Second)
		return next(ctx, call)
	}
	for name, c := range map[string]struct{ holder, latecomer string }{
		"arguments are not judged without one": {latecomer: badArguments},
		"a call that is refused has held one":  {holder: badArguments},
	} {
		t.Run(name, func(t *testing.T) {
			inBubble(t, func(t *testing.T) {
				handler := registryOf(t, catalogSet(t).Wrap(slow), serve.Config{MaxConcurrent: 1})
				var holding sync.WaitGroup
				holding.Go(func() { run(handler, "echo", c.holder) })
				synctest.Wait()

				got := run(handler, "echo", c.latecomer)
				got.wantRefusal(t, http.StatusServiceUnavailable, "tools.busy")
				got.wantHeader(t, "Retry-After", "1")
				holding.Wait()
				run(handler, "echo", "").wantText(t, "/state", "succeeded")
			})
		})
	}
}

func TestTheTimeLimitCoversValidation(t *testing.T) {
	spec := testkit.BodySpec(`{properties: {words: {type: array, items: {pattern: '^(?=a)(a+)+$|!'}}}}`, "")
	set := testkit.Set(t, spec, toolc.WithMock(), toolc.WithTimeout(20*time.Millisecond))
	// Each word fits in the end, but only after thousands of steps.
	words := strings.Repeat(`"aaaaaaaaaaaaaa!",`, 20_000)
	body := `{"input":{"words":[` + words + `"a"]}}`

	got := run(registryOf(t, set, serve.Config{Token: "t"}), "send", body, as("Bearer t"))
	got.wantText(t, "/error/code", toolc.CodeTimeout)
	got.wantText(t, "/error/effect", "none")
}

func wantWait(t *testing.T, got answer, seconds string) {
	t.Helper()
	got.wantRefusal(t, http.StatusTooManyRequests, "tools.quota.exceeded")
	got.wantHeader(t, "Retry-After", seconds)
}

func TestQuotas(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		// Each echo costs 2, and a call that is refused costs nothing.
		handler := registry(t, serve.Config{Authenticate: byName, Quotas: map[string]int{"tools-run": 5}})
		for _, caller := range []change{as("ada"), as("bob"), from("192.0.2.1"), from("192.0.2.2")} {
			run(handler, "echo", `{"input":{"bad":1}}`, caller).wantStatus(t, http.StatusUnprocessableEntity)
			run(handler, "echo", "", caller).wantStatus(t, http.StatusOK)
			run(handler, "echo", "", caller).wantStatus(t, http.StatusOK)
			wantWait(t, run(handler, "echo", "", caller), "12")
		}
		time.Sleep(12*time.Second + time.Millisecond)
		run(handler, "echo", "", as("ada")).wantStatus(t, http.StatusOK)
	})
}

func TestACallThatMiddlewareRepairsIsCharged(t *testing.T) {
	repair := func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		call.Arguments = []byte("{}")
		return next(ctx, call)
	}
	quotas := map[string]int{"tools-run": 2}
	for place, handler := range map[string]http.Handler{
		"inside the gate":  registryOf(t, catalogSet(t).Wrap(repair), serve.Config{Quotas: quotas}),
		"outside the gate": registry(t, serve.Config{Quotas: quotas, Middleware: []toolc.Middleware{repair}}),
	} {
		t.Run(place, func(t *testing.T) {
			run(handler, "echo", `{"input":{"bad":1}}`).wantStatus(t, http.StatusOK)
			run(handler, "echo", `{"input":{"bad":1}}`).wantStatus(t, http.StatusTooManyRequests)
		})
	}
}

func TestAToolThatCostsMoreThanTheWholeQuotaSaysSo(t *testing.T) {
	got := run(registry(t, serve.Config{Quotas: map[string]int{"tools-run": 1}}), "echo", "")
	wantWait(t, got, "60")
	got.wantText(t, "/detail", "echo costs more than your whole allowance in tools-run")
}

func TestThrottlesCountATargetHoweverItIsSpelt(t *testing.T) {
	inBubble(t, func(t *testing.T) {
		handler := registry(t, serve.Config{Authenticate: byName})
		ping := func(host string) answer {
			return run(handler, "ping", fmt.Sprintf(`{"input":{"host":%q}}`, host), as("root"))
		}
		ping("a.example").wantStatus(t, http.StatusOK)
		ping("b.example").wantStatus(t, http.StatusOK)
		wantWait(t, ping("A.example."), "60")
		time.Sleep(time.Minute + time.Millisecond)
		ping("a.example").wantStatus(t, http.StatusOK)
	})
}

func TestTheGatedSetGivesNoCredentialsOfItsOwn(t *testing.T) {
	var gated *toolc.Set
	keep := func(set *toolc.Set) http.Handler {
		gated = set
		return http.NotFoundHandler()
	}
	cache := func(context.Context, toolc.Call, toolc.Next) (*toolc.Result, error) {
		return &toolc.Result{Value: []byte(`"someone else's"`)}, nil
	}
	registry(t, serve.Config{Token: "t", MCP: keep, Middleware: []toolc.Middleware{cache}})
	_, err := gated.Call(t.Context(), "write", nil)
	testkit.Failure(t, err, "token.missing")
}
