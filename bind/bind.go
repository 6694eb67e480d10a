// Package bind is for the code that toolc generates. Do not use it yourself:
// it promises to keep generated code working, and nothing else.
package bind

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/settings"
)

// SupportsGeneratedCodeV1 is what generated code refers to, so that it fails
// to compile against a runtime too old for it.
const SupportsGeneratedCodeV1 = true

// SupportsGeneratedCodeV2 is the same for generated code that needs more of the runtime than [Call] and [Load].
const SupportsGeneratedCodeV2 = true

// Call makes a typed call. Once the tool has given a value, Call succeeds: what
// does not fit Out stays zero, and toolc.Capture tells of it.
func Call[Out any](ctx context.Context, set *toolc.Set, name string, in any, options []toolc.CallOption) (Out, error) {
	var out Out
	err := call(ctx, set, name, in, &out, options)
	return out, err
}

// call is the part of Call that need not be compiled again for each Output type.
func call(ctx context.Context, set *toolc.Set, name string, in, out any, options []toolc.CallOption) error {
	arguments, err := codec.MarshalStruct(in)
	if err != nil {
		return &toolc.Error{Code: toolc.CodeInvalidInput, Detail: "the input cannot be written as JSON: " + err.Error()}
	}
	typed := &typedCall{out: out}
	result, err := set.Call(ctx, name, arguments, append(slices.Clip(options), typed.configure)...)
	if err != nil {
		return err
	}
	mismatches := typed.decode(result.Value)
	if mismatches != nil && typed.onMismatch != nil {
		typed.onMismatch(mismatches)
	}
	return nil
}

// typedCall fills an Output from a result's value, and from nothing else, so that what middleware returns counts.
type typedCall struct {
	out        any
	onMismatch func([]validate.Fault)
	// standIn is the value that stands for the upstream's answer if that had no
	// content, such as {"status": 204}. It must not be read as an Output.
	standIn atomic.Pointer[json.RawMessage]
}

// configure is the last of a typed call's options.
func (t *typedCall) configure(c *settings.Call) {
	t.onMismatch = c.OnMismatch
	c.Typed = true
	c.Observers = append(c.Observers, t.observe)
	switch t.out.(type) {
	case *string:
		c.Form = model.AnswerText
	case *toolc.File:
		c.Form = model.AnswerBinary
	}
}

func (t *typedCall) observe(event execute.Event) {
	if answered, ok := event.(execute.Answered); ok && answered.Response.IsEmpty() {
		t.standIn.Store(new(answered.Response.Value(model.AnswerEmpty)))
	}
}

func (t *typedCall) decode(value json.RawMessage) codec.Mismatches {
	if standIn := t.standIn.Load(); standIn != nil && bytes.Equal(value, *standIn) {
		return nil
	}
	switch out := t.out.(type) {
	case *struct{}:
		return nil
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
	return mismatchesOf(codec.Unmarshal(value, t.out))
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
