package codec

import (
	"encoding"
	"encoding/json"
	"reflect"
	"sync"
	"time"
)

var (
	numberType = reflect.TypeFor[json.Number]()
	timeType   = reflect.TypeFor[time.Time]()
)

// methods says which of its own conversions a type has.
type methods struct {
	// marshals is set if a value has MarshalJSON or MarshalText, and pointerMarshals if a pointer to it has.
	marshals, pointerMarshals      bool
	unmarshalsJSON, unmarshalsText bool
	isNullable                     bool
}

var methodsByType sync.Map // reflect.Type to methods

func methodsOf(t reflect.Type) methods {
	// Only a named type, or a struct that embeds one, has any. A pointer's are found at what it points to.
	if t.PkgPath() == "" && t.Kind() != reflect.Struct {
		return methods{}
	}
	if known, ok := methodsByType.Load(t); ok {
		return known.(methods)
	}
	pointer := reflect.PointerTo(t)
	found := methods{
		marshals:        isMarshaler(t),
		pointerMarshals: isMarshaler(pointer),
		unmarshalsJSON:  implements[json.Unmarshaler](pointer),
		unmarshalsText:  implements[encoding.TextUnmarshaler](pointer),
		isNullable:      isNullable(t),
	}
	methodsByType.Store(t, found)
	return found
}

func isMarshaler(t reflect.Type) bool {
	return implements[json.Marshaler](t) || implements[encoding.TextMarshaler](t)
}

func implements[Interface any](t reflect.Type) bool {
	return t.Implements(reflect.TypeFor[Interface]())
}

// marshalsItself reports whether encoding/json would call a method of the value.
// It calls one with a pointer receiver only if the value has an address.
func marshalsItself(v reflect.Value) bool {
	has := methodsOf(v.Type())
	return has.marshals || has.pointerMarshals && v.CanAddr()
}

// isBytes reports whether a slice type is written as base64. One whose items marshal themselves is an array.
func isBytes(slice reflect.Type) bool {
	item := slice.Elem()
	return item.Kind() == reflect.Uint8 && !methodsOf(item).pointerMarshals
}
