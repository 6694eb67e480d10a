// Package bind is for the code that toolc generates. Do not use it yourself:
// it promises to keep generated code working, and nothing else.
package bind

import (
	"context"
	"slices"

	"github.com/toolc/toolc"
)

// SupportsGeneratedCodeV1 is what generated code refers to, so that it fails
// to compile against a runtime too old for it.
const SupportsGeneratedCodeV1 = true

// SupportsGeneratedCodeV2 is the same for generated code that needs more of the runtime than [Call] and [Load].
const SupportsGeneratedCodeV2 = true

// Call makes a typed call. Once the tool has given a value, Call succeeds: what
// does not fit Out stays zero, and toolc.Capture tells of it. Only
// toolc.WithStrictReads makes an error of that.
func Call[Out any](ctx context.Context, set *toolc.Set, name string, in any, options []toolc.CallOption) (Out, error) {
	var out Out
	err := call(ctx, set, name, in, &out, options)
	return out, err
}

// call is the part of Call that need not be compiled again for each Output type.
func call(ctx context.Context, set *toolc.Set, name string, in, out any, options []toolc.CallOption) error {
	typed := &typedCall{out: out}
	arguments, err := typed.marshal(in)
	if err != nil {
		return err
	}
	_, err = set.Call(ctx, name, arguments, append(slices.Clip(options), typed.configure)...)
	return err
}
