package toolc

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/text/charset"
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
	// Mismatches lists where the body does not fit a typed call's Output: the first
	// 100 values whose fields stay zero, and the first 100 keys that have no field.
	Mismatches []Fault
	// Unfinished is set if the answer is a stream that a limit has ended. Body has the whole events until then.
	Unfinished bool
}

// Decode reads a JSON body into what v points to, as a typed call reads its
// Output. It is for an answer of another type, which the method's comment names.
// If a value does not fit, the rest is read, and the error says where.
func (r *Response) Decode(v any) error { return decodeBody(r.Body, v) }

func decodeBody(body []byte, v any) error {
	target := reflect.ValueOf(v)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("a body is decoded into what a pointer points to, not into %T", v)
	}
	if len(body) == 0 {
		return errors.New("there is no body to decode")
	}
	text, _ := charset.Decode(body)
	if err := codec.Unmarshal([]byte(text), v); err != nil {
		return fmt.Errorf("the body does not fit %s: %w", target.Type().Elem(), err)
	}
	return nil
}

// Capture stores the upstream's answer in response, whatever its status. It
// stores the zero Response if nothing was sent.
func Capture(response *Response) CallOption {
	observe := func(event execute.Event) {
		if answered, ok := event.(execute.Answered); ok {
			answer := answered.Response
			*response = Response{Status: answer.Status, Header: answer.Header, Body: answer.SafeBody()}
			response.Unfinished = answer.Ended != nil
		}
	}
	return func(c *settings.Call) {
		*response = Response{}
		c.Observers = append(c.Observers, observe)
		c.OnMismatch = func(faults []validate.Fault) { response.Mismatches = validate.Public[Fault](faults) }
	}
}
