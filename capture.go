package toolc

import (
	"net/http"

	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// A CallOption configures one call.
type CallOption func(*settings.Call)

// A Response is an upstream's answer as it came.
type Response struct {
	Status int
	Header http.Header
	// Body has the call's secrets masked if the answer is a failure. If it could
	// not be read to its end, it is the start, and the call fails.
	Body []byte
	// Mismatches lists where the body does not fit a typed call's Output. Those fields stay zero.
	Mismatches []Fault
}

// Capture stores the upstream's answer in response, whatever its status. It
// stores the zero Response if nothing was sent.
func Capture(response *Response) CallOption {
	observe := func(event execute.Event) {
		if answered, ok := event.(execute.Answered); ok {
			answer := answered.Response
			*response = Response{Status: answer.Status, Header: answer.Header, Body: answer.SafeBody()}
		}
	}
	return func(c *settings.Call) {
		*response = Response{}
		c.Observers = append(c.Observers, observe)
		c.OnMismatch = func(faults []validate.Fault) { response.Mismatches = validate.Public[Fault](faults) }
	}
}
