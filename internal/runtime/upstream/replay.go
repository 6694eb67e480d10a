package upstream

import (
	"io"
	"net/http"
	"slices"
	"strings"
)

// net/http takes a request for idempotent if it has one of these methods, or one of these headers.
var (
	replayMethods = []string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace}
	replayHeaders = []string{"Idempotency-Key", "X-Idempotency-Key"}
)

// sendOnce sends a request so that net/http does not repeat it. It may change the request, which must be a copy.
//
// When a reused connection breaks before the answer, net/http silently repeats
// what it takes for idempotent, although the server may have carried it out. It
// has no switch for that, but it never repeats a body that it cannot read again.
func sendOnce(transport http.RoundTripper, request *http.Request) (*http.Response, error) {
	isSet := func(name string) bool { return request.Header[name] != nil }
	hasKey := slices.ContainsFunc(replayHeaders, isSet)
	hasSafeMethod := slices.Contains(replayMethods, request.Method)
	hasBody := request.Body != nil && request.Body != http.NoBody
	switch {
	case hasBody && (hasKey || hasSafeMethod):
		request.GetBody = nil
	case hasSafeMethod:
		return sendBodilessOnce(transport, request)
	case hasKey:
		// An empty body would be sent in chunks, which some servers refuse.
		request.Header = withKeysInLowerCase(request.Header)
	}
	return transport.RoundTrip(request)
}

// sendBodilessOnce is sendOnce for a request such as a GET that has no body.
func sendBodilessOnce(transport http.RoundTripper, request *http.Request) (*http.Response, error) {
	// Over HTTP/2 a server can tell an empty body from none, and some refuse a
	// GET that has one. There the request gets a connection that nothing has used.
	standard, ok := transport.(*http.Transport)
	if ok && standard.ForceAttemptHTTP2 && request.URL.Scheme == "https" {
		unshared := standard.Clone()
		unshared.DisableKeepAlives = true
		return unshared.RoundTrip(request)
	}
	// Over HTTP/1 net/http finds the body empty, and sends none.
	request.Body = io.NopCloser(strings.NewReader(""))
	request.GetBody = nil
	return transport.RoundTrip(request)
}

// withKeysInLowerCase respells the replayHeaders, which then mean the same to a server and nothing to net/http.
func withKeysInLowerCase(header http.Header) http.Header {
	respelt := header.Clone()
	for _, name := range replayHeaders {
		if values := header[name]; values != nil {
			respelt[strings.ToLower(name)] = values
			delete(respelt, name)
		}
	}
	return respelt
}
