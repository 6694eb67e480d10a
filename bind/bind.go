// Package bind is for the code that toolc generates. Do not use it yourself:
// it promises to keep generated code working, and nothing else.
package bind

import (
	"context"
	"errors"
	"slices"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/settings"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// SupportsGeneratedCodeV1 is what generated code refers to, so that it fails
// to compile against a runtime too old for it.
const SupportsGeneratedCodeV1 = true

// Call makes a typed call. Once the tool has succeeded, so does Call: what does
// not fit Out stays zero, and toolc.Capture tells of it.
func Call[Out any](ctx context.Context, set *toolc.Set, name string, in any, options []toolc.CallOption) (Out, error) {
	var out Out
	result, response, how, err := call(ctx, set, name, in, options)
	if err != nil {
		return out, err
	}
	if mismatches := decodeResult(result, response, &out); mismatches != nil && how.OnMismatch != nil {
		how.OnMismatch(mismatches)
	}
	return out, nil
}

// call is the part of Call that need not be compiled again for each Output type.
func call(ctx context.Context, set *toolc.Set, name string, in any, options []toolc.CallOption) (*toolc.Result, *upstream.Response, settings.Call, error) {
	var how settings.Call
	var response *upstream.Response
	arguments, err := codec.MarshalStruct(in)
	if err != nil {
		return nil, nil, how, &toolc.Error{Code: toolc.CodeInvalidInput, Detail: "the input cannot be written as JSON: " + err.Error()}
	}
	result, err := set.Call(ctx, name, arguments, append(slices.Clip(options), func(c *settings.Call) {
		how = *c
		c.Typed, c.OnResponse = true, func(r *upstream.Response) {
			if response = r; how.OnResponse != nil {
				how.OnResponse(r)
			}
		}
	})...)
	return result, response, how, err
}

func decodeResult(result *toolc.Result, response *upstream.Response, out any) codec.Mismatches {
	if response != nil && response.IsEmpty() {
		return nil
	}
	switch out := out.(type) {
	case *struct{}:
		return nil
	case *toolc.File:
		if response != nil {
			*out = toolc.File{MIME: response.Media(), Size: len(response.Body), Content: response.Body}
			return nil
		}
	case *string:
		// Text that happens to be JSON is still the text that was asked for.
		if response != nil && result.Value[0] != '"' && string(result.Value) != "null" {
			*out = string(response.Body)
			return nil
		}
	}
	mismatches, _ := errors.AsType[codec.Mismatches](codec.Unmarshal(result.Value, out))
	return mismatches
}

// Handlers maps the names of tools to what runs them.
type Handlers map[string]settings.Handler

// Handle adapts a method of a generated Handler interface.
func Handle[In, Out any](method func(context.Context, In) (Out, error)) settings.Handler {
	return func(ctx context.Context, args *tree.Node) ([]byte, error) {
		var in In
		if mismatches := codec.DecodeStruct(args, &in); mismatches != nil {
			return nil, codec.UnfitArguments(mismatches)
		}
		out, err := method(ctx, in)
		if err != nil {
			return nil, err
		}
		return codec.Marshal(&out)
	}
}

// Load returns the tools of a catalog that is written in Go.
func Load(manifest []byte, handlers Handlers, options []toolc.Option) (*toolc.Set, error) {
	return toolc.Load(manifest, append(slices.Clip(options), func(s *settings.Set) { s.Handlers = handlers })...)
}

// ErrNoHandler is what a generated New returns for a nil Handler.
var ErrNoHandler = errors.New("the handler is nil")

// Marshal writes a struct or union that encoding/json's tags cannot describe.
func Marshal(v any) ([]byte, error) { return codec.MarshalStruct(v) }

// Unmarshal reads what Marshal writes.
func Unmarshal(data []byte, v any) error { return codec.UnmarshalStruct(data, v) }

// Raw is the value of a union whose variants cannot be told apart by looking.
type Raw struct {
	data []byte
	err  error
}

// RawOf returns the Raw for one variant's value.
func RawOf(v any) Raw {
	data, err := codec.Marshal(v)
	return Raw{data, err}
}

// RawAs reads a Raw as one of the variants.
func RawAs[T any](r Raw) (T, error) {
	var v T
	data, err := r.MarshalJSON()
	if err == nil {
		err = codec.Unmarshal(data, &v)
	}
	return v, err
}

// MarshalJSON returns the value as JSON.
func (r Raw) MarshalJSON() ([]byte, error) {
	if r.data == nil {
		return []byte("null"), r.err
	}
	return r.data, nil
}

// UnmarshalJSON keeps a copy of data.
func (r *Raw) UnmarshalJSON(data []byte) error {
	*r = Raw{data: slices.Clone(data)}
	return nil
}
