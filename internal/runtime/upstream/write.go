package upstream

import (
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/runtime/effect"
)

// A write is the transport for one attempt of a tool that has side effects. It
// keeps net/http from sending the request twice, and notes whether it can have been sent at all.
type write struct {
	transport http.RoundTripper
	// sought and connected say whether net/http looked for a connection, and whether it got one.
	sought, connected atomic.Bool
}

func newWrite(transport http.RoundTripper) *write {
	if transport == nil {
		transport = http.DefaultTransport
	}
	return &write{transport: transport}
}

func (w *write) RoundTrip(request *http.Request) (*http.Response, error) {
	trace := &httptrace.ClientTrace{
		GetConn: func(string) { w.sought.Store(true) },
		GotConn: func(httptrace.GotConnInfo) { w.connected.Store(true) },
	}
	request = request.WithContext(httptrace.WithClientTrace(request.Context(), trace))
	preventReplay(request)
	return w.transport.RoundTrip(request)
}

// effectOfFailure returns the effect of an attempt that got no answer. A
// transport of the user's own may report nothing, and may then have sent the request.
func (w *write) effectOfFailure() effect.Level {
	if w.sought.Load() && !w.connected.Load() {
		return effect.None
	}
	return effect.Possible
}

// replayHeaders are those whose presence makes net/http take any request for idempotent.
var replayHeaders = []string{"Idempotency-Key", "X-Idempotency-Key"}

// preventReplay changes a copy of a request so that net/http sends it only once.
//
// When a reused connection breaks before the answer, net/http silently repeats
// a GET, or a request with one of replayHeaders, although the server may have
// carried it out. It has no switch for that, but it never repeats a body that it cannot read again.
func preventReplay(request *http.Request) {
	hasKey := request.Header[replayHeaders[0]] != nil || request.Header[replayHeaders[1]] != nil
	hasBody := request.Body != nil && request.Body != http.NoBody
	switch {
	case hasBody && (hasKey || model.IsSafe(request.Method)):
		request.GetBody = nil
	case model.IsSafe(request.Method):
		// For these methods net/http finds the body empty, and sends none.
		request.Body = io.NopCloser(strings.NewReader(""))
		request.GetBody = nil
	case hasKey:
		// An empty body would be sent in chunks, which some servers refuse. In
		// lower case the header means the same to them, and nothing to net/http.
		request.Header = request.Header.Clone()
		for _, name := range replayHeaders {
			request.Header[strings.ToLower(name)] = request.Header[name]
			delete(request.Header, name)
		}
	}
}

// effectOfAnswer returns what an answer says about the write that it answers.
func effectOfAnswer(tool *model.Tool, response *Response) effect.Level {
	status := response.Status
	switch {
	case response.Succeeded() || tool.HTTP.RedirectsWhenDone(status):
		return effect.Done
	case status == http.StatusFound || status == http.StatusSeeOther:
		// Such a redirect may point at the outcome of the write, or at a page to sign in.
		return effect.Possible
	case status < http.StatusInternalServerError:
		return effect.None
	case status == http.StatusNotImplemented || status == http.StatusHTTPVersionNotSupported:
		return effect.None
	}
	// Even a 503 may come from a proxy that lost the server after passing the request on.
	return effect.Possible
}
