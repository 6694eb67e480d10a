package serve_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/toolc/toolc/fixtures"
	"github.com/toolc/toolc/serve"
)

// loopback is a handler on a server of its own.
type loopback struct {
	b      *testing.B
	server *httptest.Server
}

func newLoopback(b *testing.B, handler http.Handler) loopback {
	server := httptest.NewServer(handler)
	b.Cleanup(server.Close)
	server.Client().Transport.(*http.Transport).DisableCompression = true
	return loopback{b: b, server: server}
}

// send copies the answer to a request, which must succeed.
func (l loopback) send(method, path, body string, answer io.Writer) {
	request, err := http.NewRequestWithContext(l.b.Context(), method, l.server.URL+path, strings.NewReader(body))
	if err != nil {
		l.b.Fatal(err)
	}
	response, err := l.server.Client().Do(request)
	if err != nil {
		l.b.Fatal(err)
	}
	defer response.Body.Close()
	_, err = io.Copy(answer, response.Body)
	if err != nil || response.StatusCode != http.StatusOK {
		l.b.Fatal(response.Status, err)
	}
}

func (l loopback) timeOfHundredLists() time.Duration {
	start := time.Now()
	for range 100 {
		l.send(http.MethodGet, toolsPath, "", io.Discard)
	}
	return time.Since(start)
}

func agentTools(b *testing.B) loopback {
	return newLoopback(b, registryOf(b, fixtures.Tools(), serve.Config{}))
}

// BenchmarkListBesideBareHandler alternates between the two, so that both meet the same noise.
func BenchmarkListBesideBareHandler(b *testing.B) {
	ours := agentTools(b)
	var list bytes.Buffer
	ours.send(http.MethodGet, toolsPath, "", &list)
	length := strconv.Itoa(list.Len())
	bare := newLoopback(b, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Length", length)
		_, _ = w.Write(list.Bytes())
	}))
	var oursTook, bareTook time.Duration
	for b.Loop() {
		oursTook += ours.timeOfHundredLists()
		bareTook += bare.timeOfHundredLists()
	}
	b.ReportMetric(100*bareTook.Seconds()/oursTook.Seconds(), "%-of-bare-rate")
}

func BenchmarkHundredThousandRuns(b *testing.B) {
	ours := agentTools(b)
	liveMBAfter := func(runs int) float64 {
		var answer bytes.Buffer
		for i := range runs {
			answer.Reset()
			ours.send(http.MethodPost, toolsPath+"/add/run", fmt.Sprintf(`{"input":{"a":%d,"b":1}}`, i), &answer)
			if !strings.Contains(answer.String(), fmt.Sprintf(`{"value":%d}`, i+1)) {
				b.Fatal(answer.String())
			}
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc) / 1e6
	}
	var early, late float64
	for b.Loop() {
		early = liveMBAfter(10_000)
		late = liveMBAfter(90_000)
	}
	b.ReportMetric(early, "MB-live-at-10k")
	b.ReportMetric(late, "MB-live-at-100k")
}
