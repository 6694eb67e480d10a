package serve_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/serve"
)

func loopback(b *testing.B, handler http.Handler) func(method, path, body string) []byte {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	server.Client().Transport.(*http.Transport).DisableCompression = true
	return func(method, path, body string) []byte {
		request, _ := http.NewRequestWithContext(b.Context(), method, server.URL+path, strings.NewReader(body))
		response, err := server.Client().Do(request)
		if err != nil || response.StatusCode != http.StatusOK {
			b.Fatal(response, err)
		}
		defer response.Body.Close()
		if method == http.MethodGet && path != "/api/v1/tools?keep" {
			_, _ = io.Copy(io.Discard, response.Body)
			return nil
		}
		answer, _ := io.ReadAll(response.Body)
		return answer
	}
}

func agentTools(b *testing.B) func(method, path, body string) []byte {
	handler, err := serve.New(fixtures.Tools(), serve.Config{})
	if err != nil {
		b.Fatal(err)
	}
	return loopback(b, handler)
}

// BenchmarkListBesideBareHandler alternates between the two, so that both meet the same noise.
func BenchmarkListBesideBareHandler(b *testing.B) {
	ours := agentTools(b)
	list := ours(http.MethodGet, "/api/v1/tools?keep", "")
	length := fmt.Sprint(len(list))
	bare := loopback(b, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", length)
		_, _ = w.Write(list)
	}))
	var took [2]time.Duration
	for b.Loop() {
		for i, get := range []func(string, string, string) []byte{ours, bare} {
			start := time.Now()
			for range 100 {
				get(http.MethodGet, "/api/v1/tools", "")
			}
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(100*took[1].Seconds()/took[0].Seconds(), "%-of-bare-rate")
}

func BenchmarkHundredThousandRuns(b *testing.B) {
	send := agentTools(b)
	liveHeapAfter := func(runs int) float64 {
		for i := range runs {
			if answer := send(http.MethodPost, "/api/v1/tools/add/run", fmt.Sprintf(`{"input":{"a":%d,"b":1}}`, i)); !strings.Contains(string(answer), fmt.Sprintf(`{"value":%d}`, i+1)) {
				b.Fatal(string(answer))
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	var early, late float64
	for b.Loop() {
		early, late = liveHeapAfter(10_000), liveHeapAfter(90_000)
	}
	b.ReportMetric(early, "MB-live-at-10k")
	b.ReportMetric(late, "MB-live-at-100k")
}
