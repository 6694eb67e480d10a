package bind

import (
	"slices"

	"github.com/toolc/toolc/internal/runtime/codec"
)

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
	return Raw{data: data, err: err}
}

// RawAs reads a Raw as one of the variants.
func RawAs[T any](r Raw) (T, error) {
	var v T
	data, err := r.MarshalJSON()
	if err == nil {
		err = codec.UnmarshalVariant(data, &v)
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
