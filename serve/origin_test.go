package serve_test

import (
	"context"
	"net"
	"net/http"
	"testing"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/serve"
)

func TestOnLoopbackOnlyKnownHostsAreAnswered(t *testing.T) {
	config := serve.Config{AllowedHosts: []string{"proxy.example"}, PublicURL: "https://tools.example"}
	handler := registry(t, config)
	onLoopback := context.WithValue(t.Context(), http.LocalAddrContextKey, &net.TCPAddr{IP: net.IPv6loopback})
	for host, want := range map[string]int{
		"localhost:1":        http.StatusOK,
		"[::1]":              http.StatusOK,
		"proxy.example:8080": http.StatusOK,
		"Tools.example":      http.StatusOK,
		"rebound.example":    http.StatusForbidden,
	} {
		t.Run(host, func(t *testing.T) {
			askingForHost := func(r *http.Request) { r.Host = host }
			get(handler, "/healthz", within(onLoopback), askingForHost).wantStatus(t, want)
		})
	}
}

func TestOtherSitesMayNeitherRunNorUseMCP(t *testing.T) {
	answersAll := func(*toolc.Set) http.Handler { return http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}) }
	handler := registry(t, serve.Config{PublicURL: "https://Tools.example/mine", MCP: answersAll})
	for name, c := range map[string]struct {
		origin, fetchSite string
		allowed           bool
	}{
		"no browser":                        {allowed: true},
		"the request's own host":            {origin: "http://example.com", allowed: true},
		"the public URL":                    {origin: "https://tools.example", allowed: true},
		"its own page behind a proxy":       {origin: "https://proxy.example", fetchSite: "same-origin", allowed: true},
		"the public URL without TLS":        {origin: "http://tools.example"},
		"another site":                      {origin: "https://other.example"},
		"another port":                      {origin: "http://example.com:81", fetchSite: "same-site"},
		"a sandboxed page":                  {origin: "null"},
		"another site that sends no Origin": {fetchSite: "cross-site"},
	} {
		t.Run(name, func(t *testing.T) {
			page := []change{header("Origin", c.origin), header("Sec-Fetch-Site", c.fetchSite)}
			for _, got := range []answer{
				run(handler, "echo", "", page...),
				ask(handler, http.MethodPost, "/mcp", "", page...),
				get(handler, "/mcp", page...),
			} {
				if c.allowed {
					got.wantStatus(t, http.StatusOK)
				} else {
					got.wantRefusal(t, http.StatusForbidden, "tools.origin.refused")
				}
			}
			get(handler, toolsPath, page...).wantStatus(t, http.StatusOK)
		})
	}
}
