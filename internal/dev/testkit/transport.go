package testkit

import (
	"net/http"
	"net/http/httptest"

	"github.com/toolc/toolc"
)

// Transport is an http.RoundTripper that is a function.
type Transport func(*http.Request) (*http.Response, error)

// RoundTrip calls the function.
func (t Transport) RoundTrip(request *http.Request) (*http.Response, error) { return t(request) }

// Direct returns a client that calls a handler without a network, so that it works on testing/synctest's clock.
func Direct(handler http.HandlerFunc) *http.Client {
	roundTrip := func(request *http.Request) (*http.Response, error) {
		recorder := httptest.NewRecorder()
		handler(recorder, request)
		if err := request.Context().Err(); err != nil {
			return nil, err
		}
		return recorder.Result(), nil
	}
	return &http.Client{Transport: Transport(roundTrip)}
}

// Through returns the options that send every request through a client, and never to the spec's server.
func Through(client *http.Client) []toolc.Option {
	return []toolc.Option{toolc.WithBaseURL("http://127.0.0.1"), toolc.WithHTTPClient(client)}
}
