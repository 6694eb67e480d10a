package pgstore_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/dev/pgtest"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/serve"
	"github.com/toolc/toolc/serve/pgstore"
)

// A cluster is two replicas whose tool "pay" calls one upstream.
type cluster struct {
	database string
	replicas [2]http.Handler
	payments atomic.Int32
}

func newCluster(t *testing.T, quotas map[string]int) *cluster {
	t.Helper()
	c := &cluster{database: pgtest.URL(t)}
	upstream := testkit.Server(t, func(w http.ResponseWriter, _ *http.Request) {
		c.payments.Add(1)
		w.Header().Set("Location", "/payments/1")
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write([]byte("paid"))
	})
	set := testkit.Set(t, testkit.Spec("paths: {/pay: {post: {operationId: pay}}}\n"), toolc.WithBaseURL(upstream))
	for i := range c.replicas {
		store, err := pgstore.Open(t.Context(), c.database)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(store.Close)
		c.replicas[i], err = serve.New(set, serve.Config{Token: "t", Store: store, Quotas: quotas})
		if err != nil {
			t.Fatal(err)
		}
	}
	return c
}

// pay sends its i-th request, taking the replicas in turn.
func (c *cluster) pay(t *testing.T, i int, key string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/api/v1/tools/pay/run", strings.NewReader("{}"))
	r.Header.Set("Authorization", "Bearer t")
	r.Header.Set("Content-Type", "application/json")
	if key != "" {
		r.Header.Set("Idempotency-Key", key)
	}
	w := httptest.NewRecorder()
	c.replicas[i%2].ServeHTTP(w, r)
	return w
}

func TestOneKeySentToTwoReplicasPaysOnce(t *testing.T) {
	c := newCluster(t, nil)
	answers := make([]*httptest.ResponseRecorder, 8)
	var clients sync.WaitGroup
	for i := range answers {
		clients.Go(func() { answers[i] = c.pay(t, i, "payment-0001") })
	}
	clients.Wait()

	replays := 0
	for _, answer := range answers {
		hasNotes := strings.Contains(answer.Header().Get("Toolc-Upstream-Headers"), "/payments/1")
		if answer.Code != http.StatusOK || answer.Body.String() != answers[0].Body.String() || !hasNotes {
			t.Errorf("got %d %v %s", answer.Code, answer.Header(), answer.Body)
		}
		if answer.Header().Get("Idempotent-Replayed") == "true" {
			replays++
		}
	}
	if c.payments.Load() != 1 || replays != 7 {
		t.Errorf("got %d payments and %d replays, want 1 and 7", c.payments.Load(), replays)
	}
}

func TestReplicasShareAQuota(t *testing.T) {
	c := newCluster(t, map[string]int{"tools-run": 2})
	for i, want := range []int{http.StatusOK, http.StatusOK, http.StatusTooManyRequests, http.StatusTooManyRequests} {
		if answer := c.pay(t, i, ""); answer.Code != want {
			t.Errorf("run %d: got %d %s, want %d", i, answer.Code, answer.Body, want)
		}
	}
}

func TestALostDatabaseIsA503UntilItIsBack(t *testing.T) {
	c := newCluster(t, map[string]int{"tools-run": 100})
	restore := pgtest.Lose(t, c.database)
	for _, key := range []string{"", "payment-0001"} {
		answer := c.pay(t, 0, key)
		explained := strings.Contains(answer.Body.String(), "database cannot be reached, so nothing was run")
		if answer.Code != http.StatusServiceUnavailable || !explained || c.payments.Load() != 0 {
			t.Errorf("key %q: got %d %s after %d payments", key, answer.Code, answer.Body, c.payments.Load())
		}
	}
	restore()
	if answer := c.pay(t, 0, "payment-0001"); answer.Code != http.StatusOK || c.payments.Load() != 1 {
		t.Errorf("got %d %s after %d payments", answer.Code, answer.Body, c.payments.Load())
	}
}
