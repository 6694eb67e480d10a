package codec

import (
	"encoding/json"
	"errors"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
)

// deepest stops a value that holds itself.
const deepest = 1000

// Marshal returns a value as compact JSON.
func Marshal(v any) ([]byte, error) {
	var e encoder
	e.value(reflect.ValueOf(v), 0)
	return e.out, e.err
}

// MarshalStruct is Marshal for a struct's own MarshalJSON method, which it does not call.
func MarshalStruct(v any) ([]byte, error) {
	var e encoder
	e.structure(reflect.ValueOf(v), 0)
	return e.out, e.err
}

type encoder struct {
	out []byte
	err error
}

func (e *encoder) raw(data []byte, err error) {
	if e.out = append(e.out, data...); e.err == nil {
		e.err = err
	}
}

func (e *encoder) value(v reflect.Value, depth int) {
	switch {
	case e.err != nil:
		return
	case depth > deepest:
		e.err = errors.New("the value nests too deeply, or holds itself")
		return
	case !v.IsValid():
		e.out = append(e.out, "null"...)
		return
	case hasMethods(v.Type()) && (v.Type().Implements(marshaler) || v.Type() == numberType):
		e.raw(tree.Marshal(v.Interface()))
		return
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.Kind() == reflect.Pointer && !v.IsNil() && v.Type().Implements(marshaler) {
			e.raw(tree.Marshal(v.Interface()))
		} else {
			e.value(v.Elem(), depth+1)
		}
	case reflect.String:
		e.out = tree.AppendString(e.out, v.String())
	case reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case reflect.Int, reflect.Int64:
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case reflect.Float64:
		if f := v.Float(); f == 0 || 1e-6 <= math.Abs(f) && math.Abs(f) < 1e21 {
			e.out = strconv.AppendFloat(e.out, f, 'f', -1, 64)
		} else {
			e.raw(json.Marshal(f))
		}
	case reflect.Slice:
		e.slice(v, depth)
	case reflect.Struct:
		e.structure(v, depth)
	default:
		if v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String {
			e.out = append(e.out, '{')
			e.entries(v, nil, depth)
			e.out = append(e.out, '}')
		} else {
			e.raw(tree.Marshal(v.Interface()))
		}
	}
}

func (e *encoder) slice(v reflect.Value, depth int) {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		e.raw(json.Marshal(append([]byte{}, v.Bytes()...)))
		return
	}
	e.out = append(e.out, '[')
	for i := range v.Len() {
		if i > 0 {
			e.out = append(e.out, ',')
		}
		e.value(v.Index(i), depth+1)
	}
	e.out = append(e.out, ']')
}

func (e *encoder) member(key string, v reflect.Value, depth int) {
	if e.out[len(e.out)-1] != '{' {
		e.out = append(e.out, ',')
	}
	e.out = append(tree.AppendString(e.out, key), ':')
	e.value(v, depth+1)
}

// entries writes a map's members in order of key, less those that a field stands for.
func (e *encoder) entries(v reflect.Value, fields map[string]int, depth int) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		if _, shadowed := fields[key.String()]; !shadowed {
			e.member(key.String(), v.MapIndex(key), depth)
		}
	}
}

func (e *encoder) structure(v reflect.Value, depth int) {
	l := layoutOf(v.Type())
	switch {
	case !l.plain:
		e.raw(tree.Marshal(v.Interface()))
	case l.variants != nil:
		e.union(v, l, depth)
	default:
		e.out = append(e.out, '{')
		for _, f := range l.fields {
			if value := v.Field(f.index); !f.optional || !value.IsZero() {
				e.member(f.name, value, depth)
			}
		}
		if l.rest >= 0 {
			e.entries(v.Field(l.rest), l.byName, depth)
		}
		e.out = append(e.out, '}')
	}
}

func (e *encoder) union(v reflect.Value, l *layout, depth int) {
	set := slices.DeleteFunc(slices.Clone(l.variants), func(c variant) bool { return v.Field(c.index).IsZero() })
	switch len(set) {
	case 0:
		e.value(v.Field(l.unknown), depth+1)
	case 1:
		start := len(e.out)
		e.value(v.Field(set[0].index), depth+1)
		if set[0].key == "" {
			return
		}
		// The variant says which it is, so the caller need not fill in the discriminator.
		if object, err := tree.ParseBytes(e.out[start:]); err == nil && object.Get(set[0].key).Str() == "" {
			e.out = object.Set(set[0].key, tree.NewString(set[0].values[0])).Append(e.out[:start])
		}
	default:
		e.raw(nil, errors.New("more than one variant of "+v.Type().Name()+" is set"))
	}
}
