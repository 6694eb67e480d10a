package upstream_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/testkit"
)

// replayable lists the writes that net/http would take for idempotent.
var replayable = []struct {
	name, tool, arguments string
	key                   string
	// sent is what describe gives for the request.
	sent string
}{
	{name: "a GET with side effects", tool: "sms", sent: `GET, length 0 [], body "", key ""`},
	{name: "such a GET with a key", tool: "sms", key: "Idempotency-Key", sent: `GET, length 0 [], body "", key "k"`},
	{name: "a POST with a key", tool: "post", key: "Idempotency-Key", sent: `POST, length 0 [], body "", key "k"`},
	{name: "a PUT with a key", tool: "put", key: "X-Idempotency-Key", sent: `PUT, length 0 [], body "", key "k"`},
	{
		name: "a POST with a key and a body", tool: "order", arguments: `{"sku":"a"}`, key: "Idempotency-Key",
		sent: `POST, length 11 [], body "{\"sku\":\"a\"}", key "k"`,
	},
}

func describe(r *http.Request) string {
	body, _ := io.ReadAll(r.Body)
	key := r.Header.Get("Idempotency-Key") + r.Header.Get("X-Idempotency-Key")
	return fmt.Sprintf("%s, length %d %v, body %q, key %q", r.Method, r.ContentLength, r.TransferEncoding, body, key)
}

// overEachProtocol runs a test with a way to serve an API by plain HTTP/1, HTTP/1 over TLS, and HTTP/2.
func overEachProtocol(t *testing.T, key string, test func(*testing.T, func(http.HandlerFunc) *toolc.Set)) {
	starts := map[string]func(*httptest.Server){
		"HTTP1":          (*httptest.Server).Start,
		"HTTP1 over TLS": (*httptest.Server).StartTLS,
		"HTTP2": func(server *httptest.Server) {
			server.EnableHTTP2 = true
			server.StartTLS()
		},
	}
	for protocol, start := range starts {
		t.Run(protocol, func(t *testing.T) {
			test(t, func(api http.HandlerFunc) *toolc.Set {
				server := httptest.NewUnstartedServer(api)
				start(server)
				t.Cleanup(server.Close)
				// The default transport offers HTTP/2 to every server.
				client := server.Client()
				client.Transport.(*http.Transport).ForceAttemptHTTP2 = true
				options := []toolc.Option{toolc.WithBaseURL(server.URL), toolc.WithHTTPClient(client)}
				if key != "" {
					options = append(options, toolc.WithHeader(key, "k"))
				}
				return testkit.Set(t, apiSpec, options...)
			})
		})
	}
}

func TestAWriteIsNotReplayedOnAReusedConnection(t *testing.T) {
	for _, write := range replayable {
		t.Run(write.name, func(t *testing.T) {
			overEachProtocol(t, write.key, func(t *testing.T, serve func(http.HandlerFunc) *toolc.Set) {
				var requests atomic.Int32
				set := serve(func(_ http.ResponseWriter, r *http.Request) {
					if requests.Add(1) > 1 {
						describe(r)
						dropConnection()
					}
				})
				listed(t, set)

				_, err := set.Call(t.Context(), write.tool, []byte(write.arguments))
				checkEffect(t, testkit.Failure(t, err, toolc.CodeUpstreamFailed), toolc.EffectPossible)
				if sent := requests.Load() - 1; sent != 1 {
					t.Errorf("the write was sent %d times", sent)
				}
			})
		})
	}
}

func TestPreventingAReplayLeavesTheRequestAsItWas(t *testing.T) {
	for _, write := range replayable {
		t.Run(write.name, func(t *testing.T) {
			overEachProtocol(t, write.key, func(t *testing.T, serve func(http.HandlerFunc) *toolc.Set) {
				set := serve(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, describe(r)) })
				result, err := set.Call(t.Context(), write.tool, []byte(write.arguments))
				if err != nil {
					t.Fatal(err)
				}
				testkit.SameJSON(t, result.Value, fmt.Sprintf("%q", write.sent))
			})
		})
	}
}

func TestABodyWithAKeyStillFollowsA307(t *testing.T) {
	set := served(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/orders" {
			http.Redirect(w, r, "/moved", http.StatusTemporaryRedirect)
			return
		}
		fmt.Fprint(w, describe(r))
	}, toolc.WithHeader("Idempotency-Key", "k"))
	result, err := set.Call(t.Context(), "order", []byte(`{"sku":"a"}`))
	if err != nil {
		t.Fatal(err)
	}
	testkit.SameJSON(t, result.Value, fmt.Sprintf("%q", `POST, length 11 [], body "{\"sku\":\"a\"}", key "k"`))
}

func TestAReadIsStillReplayed(t *testing.T) {
	var requests atomic.Int32
	set := served(t, func(w http.ResponseWriter, _ *http.Request) {
		if requests.Add(1) == 2 {
			dropConnection()
		}
		fmt.Fprint(w, "request ", requests.Load())
	})
	listed(t, set)
	if got := listed(t, set); got != `"request 3"` {
		t.Errorf("got %s", got)
	}
}
