package bind

import (
	"context"
	"errors"
	"slices"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/codec"
	"github.com/toolc/toolc/internal/runtime/effect"
	"github.com/toolc/toolc/internal/runtime/execute"
	"github.com/toolc/toolc/internal/runtime/option"
)

// Handlers maps the names of tools to what runs them.
type Handlers map[string]execute.Handler

// Handle adapts a method of a generated Handler interface.
func Handle[In, Out any](method func(context.Context, In) (Out, error)) execute.Handler {
	return func(ctx context.Context, args *tree.Node) ([]byte, error) {
		var in In
		if mismatches := codec.DecodeStruct(args, &in); mismatches != nil {
			return nil, codec.UnfitArguments(mismatches)
		}
		out, err := method(ctx, in)
		if err != nil {
			return nil, err
		}
		value, err := codec.Marshal(&out)
		if err != nil {
			// The method has succeeded, although its result cannot be passed on.
			return nil, &effect.StatedError{Level: effect.Done, Err: err}
		}
		return value, nil
	}
}

// Load returns the tools of a catalog that is written in Go.
func Load(manifest []byte, handlers Handlers, options []toolc.Option) (*toolc.Set, error) {
	return toolc.Load(manifest, append(slices.Clip(options), option.Handlers(handlers))...)
}

// ErrNoHandler is what a generated New returns for a nil Handler.
var ErrNoHandler = errors.New("the handler is nil")
