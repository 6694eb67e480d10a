// Package remote reaches servers that want a header, a private authority or a client certificate.
package remote

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const mostRedirects = 10

// Access is what the server of a spec wants. The zero value does for a public one.
type Access struct {
	Headers []Header
	TLS     TLS
	// Home is a URL on the one origin that gets the headers and the certificate. If it is nil, the spec's URL is.
	Home *url.URL
}

// HasSecrets reports whether there is anything that only the home may get.
func (a Access) HasSecrets() bool { return len(a.Headers) > 0 || a.TLS.Cert != "" }

// With returns the access with whatever another one states in place of its own.
func (a Access) With(other Access) Access {
	a.Headers = slices.DeleteFunc(slices.Clone(a.Headers), func(h Header) bool {
		return slices.ContainsFunc(other.Headers, func(o Header) bool { return strings.EqualFold(o.Name, h.Name) })
	})
	a.Headers = append(a.Headers, other.Headers...)
	a.TLS.CACert = cmp.Or(other.TLS.CACert, a.TLS.CACert)
	if other.TLS.Cert != "" {
		a.TLS.Cert = other.TLS.Cert
		a.TLS.Key = other.TLS.Key
	}
	return a
}

// Fetcher gets a spec and the files that go with it. It reads no variable and no file before the first fetch.
type Fetcher struct {
	Access
	// pair is nil until it is first needed.
	pair *transports
}

// Get returns the answer to a GET if that is 200 OK. No error repeats a header's value or a URL's query.
func (f *Fetcher) Get(ctx context.Context, u *url.URL) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, errors.New("not a valid URL")
	}
	client := http.Client{Transport: f, CheckRedirect: checkRedirect}
	response, err := client.Do(request)
	if err != nil {
		// The outer error repeats the URL with its query.
		return nil, withRemedy(errors.Unwrap(err))
	}
	if response.StatusCode != http.StatusOK {
		response.Body.Close()
		return nil, f.refusal(response)
	}
	return response, nil
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= mostRedirects {
		return fmt.Errorf("stopped after %d redirects", mostRedirects)
	}
	// It would tell the next server the last one's query, which may hold a token.
	next.Header.Del("Referer")
	return nil
}

// RoundTrip adds the secrets to one request at a time, so that net/http has none to copy to a redirect.
func (f *Fetcher) RoundTrip(request *http.Request) (*http.Response, error) {
	if f.pair == nil {
		pair, err := f.TLS.transports()
		if err != nil {
			return nil, err
		}
		f.pair = &pair
	}
	if !f.isAtHome(request) {
		return f.pair.anonymous.RoundTrip(request)
	}
	request, err := withHeaders(request, f.Headers)
	if err != nil {
		return nil, err
	}
	return f.pair.identified.RoundTrip(request)
}

func (f *Fetcher) isAtHome(request *http.Request) bool {
	return f.Home != nil && staysAt(f.Home, request)
}

func withRemedy(err error) error {
	if _, untrusted := errors.AsType[x509.UnknownAuthorityError](err); untrusted {
		return fmt.Errorf("%w; name its authority with --cacert (cacert in toolc.yaml)", err)
	}
	// Package tls does not export the alerts that it receives.
	if strings.Contains(err.Error(), "tls: certificate required") {
		return fmt.Errorf("%w; give one that it accepts with --cert and --key (cert and key in toolc.yaml)", err)
	}
	return err
}

// refusal returns the error for a status. It leaves out the server's own words, which may echo a header.
func (f *Fetcher) refusal(response *http.Response) error {
	code := response.StatusCode
	answered := strings.TrimSpace(fmt.Sprintf("the server answered %d %s", code, http.StatusText(code)))
	wantsCredentials := code == http.StatusUnauthorized || code == http.StatusForbidden
	switch {
	case f.HasSecrets() && !f.isAtHome(response.Request):
		last := url.URL{Scheme: response.Request.URL.Scheme, Host: response.Request.URL.Host}
		return fmt.Errorf("%s; this request to %s had no header or certificate of yours, "+
			"since those never leave the origin of the spec", answered, &last)
	case wantsCredentials && !f.HasSecrets():
		return fmt.Errorf("%s; give a token with --spec-header (specHeaders in toolc.yaml)", answered)
	}
	return errors.New(answered)
}
