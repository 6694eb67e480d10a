package bind

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/problem"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// typedCall fills an Output from a result's value, and from nothing else, so that what middleware returns counts.
type typedCall struct {
	out        any
	onMismatch func([]validate.Fault)
	strict     bool
	// fileBytes is how much of the arguments is the base64 of files.
	fileBytes int
	// isDownload is set if the answer's content goes to a writer.
	isDownload bool
	// answer is the upstream's last, or nil.
	answer atomic.Pointer[upstream.Response]
}

// marshal returns an Input as arguments.
func (t *typedCall) marshal(in any) ([]byte, error) {
	arguments, fileBytes, err := codec.MarshalInput(in)
	if err != nil {
		detail := "the input cannot be written as JSON: " + err.Error()
		return nil, &toolc.Error{Code: toolc.CodeInvalidInput, Detail: detail}
	}
	t.fileBytes = fileBytes
	return arguments, nil
}

// configure is the last of a typed call's options.
func (t *typedCall) configure(c *settings.Call) {
	t.onMismatch = c.OnMismatch
	t.strict = c.Strict
	t.isDownload = c.Pipes.TakesAnswer()
	c.Typed = true
	c.FileBytes = t.fileBytes
	c.LastAnswer = &t.answer
	c.Read = t.read
	switch t.out.(type) {
	case *string:
		c.Form = model.AnswerText
	case *toolc.File:
		c.Form = model.AnswerBinary
	}
}

// read fills the Output, and tells of what does not fit it.
func (t *typedCall) read(value json.RawMessage) error {
	if t.isDownload {
		t.readSummary(value)
		return nil
	}
	answer := t.answer.Load()
	status := 0
	if answer != nil {
		if answer.Ended != nil {
			// An Output has no place for the note that it is only a part, and would pass for the whole answer.
			return answer.Ended.Failure
		}
		// What stands for an answer without content, such as {"status": 204}, is no Output.
		if answer.IsEmpty() && bytes.Equal(value, answer.Value(model.AnswerEmpty)) {
			return nil
		}
		status = answer.Status
	}
	places := codec.PlacesIn(t.out, status)
	if places.Also != nil {
		_ = codec.Unmarshal(value, places.Also) // What does not fit there is in the other place.
	}
	return t.tell(t.decode(value, places.Whole))
}

// readSummary gives a File the type and the size of a download. No other Output has a place for those.
func (t *typedCall) readSummary(value json.RawMessage) {
	if file, isFile := t.out.(*toolc.File); isFile {
		_ = codec.Unmarshal(value, file) // The runtime has written this value.
	}
}

// tell passes mismatches on to those who have asked for them.
func (t *typedCall) tell(mismatches codec.Mismatches) error {
	if mismatches == nil {
		return nil
	}
	if t.onMismatch != nil {
		t.onMismatch(mismatches)
	}
	if !t.strict {
		return nil
	}
	return unfit(slices.Clone(mismatches), t.answer.Load())
}

func (t *typedCall) decode(value json.RawMessage, into any) codec.Mismatches {
	isAsked := t.strict || t.onMismatch != nil
	switch out := into.(type) {
	case *struct{}:
		// A mock and a cache give {"status": 204} too, so only a body that was seen counts as content.
		if answer := t.answer.Load(); !isAsked || answer == nil || answer.IsEmpty() {
			return nil
		}
	case *string:
		// Text that is not UTF-8 travels as a file, so that it keeps its bytes.
		var file toolc.File
		if value[0] == '{' && codec.Unmarshal(value, &file) == nil && file.Content != nil {
			*out = string(file.Content)
			return nil
		}
	case *toolc.File:
		// Middleware, such as a cache that untyped calls fill, may give a text file as a string.
		var text string
		if value[0] == '"' && codec.Unmarshal(value, &text) == nil {
			*out = toolc.File{MIME: "text/plain", Size: len(text), Content: []byte(text)}
			return nil
		}
	}
	if isAsked {
		return mismatchesOf(codec.UnmarshalWhole(value, into))
	}
	return mismatchesOf(codec.Unmarshal(value, into))
}

// mismatchesOf returns why decoding failed. Only middleware can give a value that is not JSON at all.
func mismatchesOf(err error) codec.Mismatches {
	if err == nil {
		return nil
	}
	if mismatches, ok := errors.AsType[codec.Mismatches](err); ok {
		return mismatches
	}
	return codec.Mismatches{{Message: "is not valid JSON: " + err.Error()}}
}

// unfit returns the error of a strict read. answer is nil if the value came from no upstream.
func unfit(faults []validate.Fault, answer *upstream.Response) error {
	if answer == nil {
		return problem.Errorf(problem.RunFailed, "the result does not fit its Go type").WithFaults(faults)
	}
	for i := range faults {
		faults[i].Path = answer.Masked(faults[i].Path)
	}
	const format = "the API answered %d, but its answer does not fit its Go type"
	failure := problem.Errorf(problem.UpstreamFailed, format, answer.Status).WithFaults(validate.Sort(faults))
	failure.UpstreamStatus = answer.Status
	failure.Body.Text, failure.Body.IsCut = answer.KeptBody()
	return failure
}
