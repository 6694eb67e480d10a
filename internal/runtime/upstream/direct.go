package upstream

import "net/http"

type headerLine struct{ name, value string }

// do is client.Do. That copies the headers and the URL of each request in case a redirect follows, which
// few requests meet. So do asks the transport itself, and brings the client in only for what needs it.
func do(client *http.Client, request *http.Request) (*http.Response, error) {
	if client.Jar != nil || client.Timeout > 0 {
		return client.Do(request)
	}
	const usualHeaders = 8
	ownHeaders := make([]headerLine, 0, usualHeaders)
	for name, values := range request.Header {
		for _, value := range values {
			ownHeaders = append(ownHeaders, headerLine{name: name, value: value})
		}
	}
	transport := orDefault(client.Transport)
	answer, err := transport.RoundTrip(request)
	if err == nil && answer != nil && answer.Body != nil && answer.StatusCode/100 != 3 {
		return answer, nil
	}

	// Some transports add a credential to the very request, and a redirect must not carry that along.
	request = request.Clone(request.Context())
	clear(request.Header)
	for _, line := range ownHeaders {
		request.Header[line.name] = append(request.Header[line.name], line.value)
	}
	resumed := *client
	resumed.Transport = &begun{answer: answer, err: err, rest: transport}
	return resumed.Do(request)
}

// begun is the transport of an exchange whose first request has already been sent.
type begun struct {
	// answer and err are the outcome of that request, and isTold says whether the client has it yet.
	answer *http.Response
	err    error
	isTold bool
	rest   http.RoundTripper
}

func (b *begun) RoundTrip(request *http.Request) (*http.Response, error) {
	if b.isTold {
		return b.rest.RoundTrip(request)
	}
	b.isTold = true
	return b.answer, b.err
}

func orDefault(transport http.RoundTripper) http.RoundTripper {
	if transport == nil {
		return http.DefaultTransport
	}
	return transport
}
