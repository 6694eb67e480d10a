package upstream

import (
	"net/http"
	"net/http/httptrace"
	"sync/atomic"

	"github.com/toolc/toolc/internal/runtime/effect"
)

// A write is the transport for one attempt of a tool that has side effects. It
// keeps net/http from sending the request twice, and notes whether it can have been sent at all.
type write struct {
	transport http.RoundTripper
	// method is the tool's. A request with another only fetches the outcome, after a redirect.
	method string
	// sought and connected say whether net/http looked for a connection, and whether it got one.
	sought, connected atomic.Bool
}

func newWrite(transport http.RoundTripper, method string) *write {
	return &write{transport: orDefault(transport), method: method}
}

func (w *write) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Method != w.method {
		return w.transport.RoundTrip(request)
	}
	trace := &httptrace.ClientTrace{
		GetConn: func(string) { w.sought.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { w.connected.Store(true) },
	}
	request = request.WithContext(httptrace.WithClientTrace(request.Context(), trace))
	return sendOnce(w.transport, request)
}

// effectOfFailure returns the effect of an attempt that got no answer. A
// transport of the user's own may report nothing, and may then have sent the request.
func (w *write) effectOfFailure() effect.Level {
	if w.sought.Load() && !w.connected.Load() {
		return effect.None
	}
	return effect.Possible
}

// effectOfAnswer returns what an answer says about the write that it answers.
func effectOfAnswer(response *Response) effect.Level {
	status := response.Status
	switch {
	case response.Succeeded():
		return effect.Done
	case response.isUnclearRedirect():
		return effect.Possible
	case status < http.StatusInternalServerError:
		return effect.None
	case status == http.StatusNotImplemented || status == http.StatusHTTPVersionNotSupported:
		return effect.None
	}
	// Even a 503 may come from a proxy that lost the server after passing the request on.
	return effect.Possible
}
