package codec

import (
	"reflect"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/version"
)

// isNullable reports whether a type is a toolc.Nullable, and not one that a program has made of it.
func isNullable(t reflect.Type) bool {
	return t.PkgPath() == version.Module && t.Kind() == reflect.Struct && layoutOf(t).content != noField
}

// nullable does what a Nullable's UnmarshalJSON does. That method takes text,
// so a large value would be written out and parsed once more for each Nullable around it.
func (d *decoder) nullable(n *tree.Node, v reflect.Value) (fits bool) {
	l := layoutOf(v.Type())
	fits = d.pointer(n, settable(v.Field(l.content)))
	settable(v.Field(l.present)).SetBool(fits)
	return fits
}

// settable lifts the rule that an unexported field cannot be set.
func settable(field reflect.Value) reflect.Value {
	return reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem()
}
