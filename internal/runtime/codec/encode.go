package codec

import (
	"encoding/base64"
	"errors"
	"fmt"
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

// MarshalInput is MarshalStruct, and also returns how much of the JSON is the base64 of byte slices.
func MarshalInput(v any) (data []byte, fileBytes int, err error) {
	const usualBytes = 64
	e := encoder{out: make([]byte, 0, usualBytes)}
	e.structure(reflect.ValueOf(v), 0)
	return e.out, e.fileBytes, e.err
}

type encoder struct {
	out       []byte
	fileBytes int
	// err is the first failure, after which no more values are written.
	err error
	// inForm is set under a field with a wire tag.
	inForm bool
}

func (e *encoder) fail(err error) {
	if e.err == nil {
		e.err = err
	}
}

func (e *encoder) value(v reflect.Value, depth int) {
	switch {
	case e.err != nil:
	case depth > deepest:
		e.fail(errors.New("the value nests too deeply, or holds itself"))
	case !v.IsValid():
		e.out = append(e.out, "null"...)
	case v.Type() == numberType || marshalsItself(v):
		e.foreign(v)
	case e.inForm && methodsOf(v.Type()).pointerMarshals:
		// The config may name a type such as big.Int, which only writes itself if it has an address.
		addressed := reflect.New(v.Type()).Elem()
		addressed.Set(v)
		e.foreign(addressed)
	default:
		e.byKind(v, depth)
	}
}

func (e *encoder) byKind(v reflect.Value, depth int) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		e.value(v.Elem(), depth+1)
	case reflect.String:
		e.out = tree.AppendString(e.out, v.String())
	case reflect.Bool:
		e.out = strconv.AppendBool(e.out, v.Bool())
	case reflect.Int, reflect.Int64:
		e.out = strconv.AppendInt(e.out, v.Int(), 10)
	case reflect.Float64:
		e.float(v)
	case reflect.Slice:
		e.slice(v, depth)
	case reflect.Map:
		e.mapping(v, depth)
	case reflect.Struct:
		e.structure(v, depth)
	default:
		e.foreign(v)
	}
}

// foreign leaves a value to encoding/json, and so to its own methods if it has any.
func (e *encoder) foreign(v reflect.Value) {
	// The address lets methods with a pointer receiver be found, here and in the value's fields.
	if v.CanAddr() {
		v = v.Addr()
	}
	data, err := tree.Marshal(v.Interface())
	e.out = append(e.out, data...)
	e.fail(err)
}

// float writes the usual numbers itself. encoding/json gives the others an exponent, and refuses NaN.
func (e *encoder) float(v reflect.Value) {
	size := math.Abs(v.Float())
	needsNoExponent := size == 0 || 1e-6 <= size && size < 1e21
	if !needsNoExponent {
		e.foreign(v)
		return
	}
	e.out = strconv.AppendFloat(e.out, v.Float(), 'f', -1, 64)
}

func (e *encoder) slice(v reflect.Value, depth int) {
	if isBytes(v.Type()) {
		e.out = append(e.out, '"')
		e.out = base64.StdEncoding.AppendEncode(e.out, v.Bytes())
		e.fileBytes += base64.StdEncoding.EncodedLen(v.Len())
		e.out = append(e.out, '"')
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

func (e *encoder) mapping(v reflect.Value, depth int) {
	// As in encoding/json, a key that is a string is written as it is, even if it has MarshalText.
	if v.Type().Key().Kind() != reflect.String {
		e.foreign(v)
		return
	}
	e.out = append(e.out, '{')
	e.entries(v, nil, "", depth)
	e.out = append(e.out, '}')
}

// entries writes a map's members in order of key, less those that a field stands for.
func (e *encoder) entries(v reflect.Value, fields map[string]int, as form, depth int) {
	keys := v.MapKeys()
	slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
	for _, key := range keys {
		if _, shadowed := fields[key.String()]; !shadowed {
			e.member(key.String(), v.MapIndex(key), as, depth)
		}
	}
}

func (e *encoder) member(key string, v reflect.Value, as form, depth int) {
	isFirst := e.out[len(e.out)-1] == '{'
	if !isFirst {
		e.out = append(e.out, ',')
	}
	e.out = tree.AppendString(e.out, key)
	e.out = append(e.out, ':')
	if as == "" {
		e.value(v, depth+1)
	} else {
		e.valueInForm(v, as, depth+1)
	}
}

// valueInForm writes a value as its type would, and then rewrites its scalars.
func (e *encoder) valueInForm(v reflect.Value, as form, depth int) {
	start := len(e.out)
	e.inForm = true
	e.value(v, depth)
	e.inForm = false
	if written, err := tree.ParseBytes(e.out[start:]); err == nil {
		e.out = as.toWire(written).Append(e.out[:start])
	}
}

func (e *encoder) structure(v reflect.Value, depth int) {
	l := layoutOf(v.Type())
	switch {
	case l.foreign:
		e.foreign(v)
	case l.isUnion():
		e.union(v, l, depth)
	default:
		e.object(v, l, depth)
	}
}

func (e *encoder) object(v reflect.Value, l *layout, depth int) {
	e.out = append(e.out, '{')
	hasBody, hasOther := anyIsSet(v, l.body), anyIsSet(v, l.instead)
	for _, f := range l.fields {
		value := v.Field(f.index)
		mayBeLeftOut := f.optional || f.inBody && !hasBody || f.usual && hasOther
		if !mayBeLeftOut || !value.IsZero() {
			e.member(f.name, value, l.forms[f.index], depth)
		}
	}
	if l.rest != noField {
		e.entries(v.Field(l.rest), l.indexByName, l.forms[l.rest], depth)
	}
	e.out = append(e.out, '}')
}

func anyIsSet(v reflect.Value, fields []int) bool {
	return slices.ContainsFunc(fields, func(index int) bool { return !v.Field(index).IsZero() })
}

func (e *encoder) union(v reflect.Value, l *layout, depth int) {
	var chosen *variant
	for i := range l.variants {
		if v.Field(l.variants[i].index).IsZero() {
			continue
		}
		if chosen != nil {
			e.fail(fmt.Errorf("more than one variant of %s is set", v.Type().Name()))
			return
		}
		chosen = &l.variants[i]
	}
	if chosen == nil {
		e.value(v.Field(l.unknown), depth+1)
		return
	}
	start := len(e.out)
	e.value(v.Field(chosen.index), depth+1)
	if chosen.discriminator != "" {
		e.fillDiscriminator(start, chosen)
	}
}

// fillDiscriminator rewrites the object that was written from start if its
// discriminator is empty. The variant says which it is, so the caller need not.
func (e *encoder) fillDiscriminator(start int, chosen *variant) {
	object, err := tree.ParseBytes(e.out[start:])
	if err != nil || object.Get(chosen.discriminator).Str() != "" {
		return
	}
	object.Set(chosen.discriminator, tree.NewString(chosen.values[0]))
	e.out = object.Append(e.out[:start])
}
