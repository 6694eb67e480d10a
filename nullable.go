package toolc

import "github.com/toolc/toolc/internal/runtime/codec"

// Nullable is a field that can be absent, null or a value, as a PATCH needs.
// The zero Nullable is absent, and is left out of JSON by the omitzero tag.
type Nullable[T any] struct {
	value   *T   `toolc:"content"`
	present bool `toolc:"present"`
}

// Some returns a Nullable that holds value.
func Some[T any](value T) Nullable[T] { return Nullable[T]{&value, true} }

// Null returns a Nullable that is null.
func Null[T any]() Nullable[T] { return Nullable[T]{present: true} }

// Get returns the value, and whether there is one.
func (n Nullable[T]) Get() (value T, ok bool) {
	if n.value == nil {
		return value, false
	}
	return *n.value, true
}

// IsNull reports whether the field is null, as opposed to absent or a value.
func (n Nullable[T]) IsNull() bool { return n.present && n.value == nil }

// IsZero reports whether the field is absent.
func (n Nullable[T]) IsZero() bool { return !n.present }

// MarshalJSON writes the value, or null.
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return codec.Marshal(n.value) }

// UnmarshalJSON reads a value or null.
func (n *Nullable[T]) UnmarshalJSON(data []byte) error {
	*n = Nullable[T]{}
	err := codec.Unmarshal(data, &n.value)
	n.present = err == nil || n.value != nil
	return err
}
