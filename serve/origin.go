package serve

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/text/phrase"
)

// newOriginProtection trusts the public URL's origin, which behind a proxy is not that of the Host header.
func newOriginProtection(public *url.URL) (*http.CrossOriginProtection, error) {
	protection := http.NewCrossOriginProtection()
	if public == nil {
		return protection, nil
	}
	return protection, protection.AddTrustedOrigin(public.Scheme + "://" + strings.ToLower(public.Host))
}

// checkOrigin keeps web pages from using a visitor's browser against the
// registry: by rebinding their own name to loopback, or by posting across sites.
func (s *server) checkOrigin(r *http.Request) *toolc.Error {
	local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if local != nil && local.IP.IsLoopback() && !s.answersFor(hostname(r.Host)) {
		const format = "this server does not answer for the host %q; set its public URL, or allow the host"
		return refusal(problem.OriginRefused, format, phrase.Clip(r.Host, 100))
	}
	return s.checkCrossOrigin(r)
}

// checkCrossOrigin lets every GET, HEAD and OPTIONS pass.
func (s *server) checkCrossOrigin(r *http.Request) *toolc.Error {
	if s.origins.Check(r) != nil {
		return refusal(problem.OriginRefused, "a page of another site may not run tools here")
	}
	return nil
}

func asPost(r *http.Request) *http.Request {
	post := *r
	post.Method = http.MethodPost
	return &post
}

// hostname returns a host without its port.
func hostname(host string) string { return (&url.URL{Host: host}).Hostname() }

// answersFor reports whether a request to a loopback address may name this host.
func (s *server) answersFor(name string) bool {
	address, err := netip.ParseAddr(name)
	if err == nil && (address.IsLoopback() || address.IsUnspecified()) {
		return true
	}
	isName := func(known string) bool { return strings.EqualFold(hostname(known), name) }
	if s.public != nil && isName(s.public.Host) {
		return true
	}
	return isName("localhost") || slices.ContainsFunc(s.AllowedHosts, isName)
}
