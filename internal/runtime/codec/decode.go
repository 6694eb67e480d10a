package codec

import (
	"bytes"
	"encoding"
	"encoding/base64"
	"encoding/json"
	"errors"
	"reflect"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// mostMismatches is how many values that do not fit are listed, and how many keys without a place.
	mostMismatches = 100
	// longestStep is how much of a key goes into the path of a mismatch.
	longestStep = 200
)

// Mismatches lists the parts of a JSON value that do not fit their Go types. The rest was read.
type Mismatches []validate.Fault

func (m Mismatches) Error() string {
	return strings.TrimSpace(m[0].Path + " " + m[0].Message)
}

// UnfitArguments is Mismatches for arguments that fit a tool's schema but not
// its Input, such as an integer beyond 64 bits.
type UnfitArguments []validate.Fault

func (u UnfitArguments) Error() string { return Mismatches(u).Error() }

// Unmarshal reads JSON into what v points to. Its error is a syntax error or Mismatches.
func Unmarshal(data []byte, v any) error {
	var d decoder
	err := tree.Borrow(data, func(n *tree.Node) { d.value(n, reflect.ValueOf(v).Elem()) })
	if err != nil {
		return err
	}
	return d.mismatches.orNil()
}

// UnmarshalVariant is Unmarshal for one variant of a union. Programs try each
// in turn to learn which it is, so here a string in itself is never a number.
func UnmarshalVariant(data []byte, v any) error {
	target := reflect.ValueOf(v).Elem()
	isNumeric := target.CanInt() || target.CanUint() || target.CanFloat()
	if isNumeric && bytes.HasPrefix(bytes.TrimSpace(data), []byte(`"`)) {
		return Mismatches{{Message: "must be a number, got a string"}}
	}
	return Unmarshal(data, v)
}

// UnmarshalStruct is Unmarshal for a struct's own UnmarshalJSON method, which it
// does not call. By the convention for such methods, null changes nothing.
func UnmarshalStruct(data []byte, v any) error {
	var mismatches Mismatches
	err := tree.Borrow(data, func(n *tree.Node) {
		if !n.Is(tree.Null) {
			mismatches = DecodeStruct(n, v)
		}
	})
	if err != nil {
		return err
	}
	return mismatches.orNil()
}

// DecodeStruct is UnmarshalStruct for JSON that is already parsed.
func DecodeStruct(n *tree.Node, v any) Mismatches {
	var d decoder
	d.structure(n, reflect.ValueOf(v).Elem())
	return d.mismatches
}

func (m Mismatches) orNil() error {
	if m == nil {
		return nil
	}
	return m
}

// decoder reads nodes into Go values. Its methods report whether the node itself
// fitted, whatever became of its children, so that a pointer to a misfit stays nil.
type decoder struct {
	path       []string
	mismatches Mismatches
}

// report records a fault at a pointer that is relative to the current value.
func (d *decoder) report(pointer, message string) {
	listed := len(d.mismatches)
	switch {
	case listed < mostMismatches:
		d.mismatches = append(d.mismatches, validate.Fault{Path: pointerTo(d.path...) + pointer, Message: message})
	case listed == mostMismatches:
		d.mismatches = append(d.mismatches, validate.Fault{Message: "has more values that do not fit than are listed"})
	}
}

// pointerTo returns a JSON pointer in which no one step is huge.
func pointerTo(steps ...string) string {
	clipped := make([]string, len(steps))
	for i, step := range steps {
		clipped[i] = phrase.Clip(step, longestStep)
	}
	return tree.Pointer(clipped...)
}

func (d *decoder) mismatch(n *tree.Node, wanted string) (fits bool) {
	d.report("", "must be "+wanted+", got "+n.Kind.Phrase())
	return false
}

func (d *decoder) invalid(n *tree.Node, v reflect.Value) (fits bool) {
	return d.mismatch(n, "a valid "+v.Type().String())
}

func (d *decoder) child(step string, n *tree.Node, v reflect.Value) {
	d.path = append(d.path, step)
	d.value(n, v)
	d.path = d.path[:len(d.path)-1]
}

func (d *decoder) value(n *tree.Node, v reflect.Value) (fits bool) {
	has := methodsOf(v.Type())
	switch {
	case has.isNullable:
		return d.nullable(n, v)
	case has.unmarshalsJSON && v.Type() == timeType:
		return d.time(n, v)
	case has.unmarshalsJSON:
		return d.foreign(n, v)
	case has.unmarshalsText:
		return d.text(n, v)
	}
	switch v.Kind() {
	case reflect.Pointer:
		return d.pointer(n, v)
	case reflect.Interface:
		return d.dynamic(n, v)
	case reflect.Struct:
		return d.structure(n, v)
	case reflect.Slice:
		return d.slice(n, v)
	case reflect.Map:
		return d.mapping(n, v)
	default:
		return d.scalar(n, v)
	}
}

// foreign leaves a value to its own UnmarshalJSON, or else to encoding/json.
func (d *decoder) foreign(n *tree.Node, v reflect.Value) (fits bool) {
	err := unmarshalForeign(n.JSON(), v.Addr().Interface())
	if err == nil {
		return true
	}
	// The method of a generated type comes back to this package, and so may have read a part.
	inner, isPartial := errors.AsType[Mismatches](err)
	if !isPartial {
		return fitsAsOtherNumber(n, v) || d.invalid(n, v)
	}
	for _, fault := range inner {
		d.report(fault.Path, fault.Message)
	}
	faultIsInAChild := inner[0].Path != ""
	return faultIsInAChild || !v.IsZero()
}

// fitsAsOtherNumber tries a number in the spelling that it did not come in.
// An int32 and a big.Int read only 7, and a big.Rat only "7". An int32 does not read 7.0 either.
func fitsAsOtherNumber(n *tree.Node, v reflect.Value) bool {
	other := unquoted(n)
	if n.Is(tree.Number) && v.Kind() == reflect.Struct {
		other = tree.NewString(n.Text)
	} else if whole, isWhole := other.Int64(); isWhole {
		other = tree.NewInt64(whole)
	}
	return other != n && unmarshalForeign(other.JSON(), v.Addr().Interface()) == nil
}

func unmarshalForeign(data []byte, target any) error {
	if own, ok := target.(json.Unmarshaler); ok {
		return own.UnmarshalJSON(data)
	}
	return json.Unmarshal(data, target)
}

// text reads a type that has UnmarshalText, such as netip.Addr.
func (d *decoder) text(n *tree.Node, v reflect.Value) (fits bool) {
	if d.foreign(n, v) {
		return true
	}
	// A method that fails may leave half a value behind.
	v.SetZero()
	return false
}

func (d *decoder) pointer(n *tree.Node, v reflect.Value) (fits bool) {
	v.SetZero()
	if n.Is(tree.Null) {
		return true
	}
	target := reflect.New(v.Type().Elem())
	if !d.value(n, target.Elem()) {
		return false
	}
	v.Set(target)
	return true
}

// dynamic reads into an interface. As in encoding/json, a pointer that it already holds says where the value goes.
func (d *decoder) dynamic(n *tree.Node, v reflect.Value) (fits bool) {
	switch {
	case n.Is(tree.Null):
		v.SetZero()
	case pointsToTarget(v.Elem()):
		return d.value(n, v.Elem().Elem())
	case v.NumMethod() > 0:
		return d.invalid(n, v)
	default:
		v.Set(reflect.ValueOf(n.Any()))
	}
	return true
}

// pointsToTarget passes over a pointer to an interface, which could be the one that holds it.
func pointsToTarget(v reflect.Value) bool {
	return v.Kind() == reflect.Pointer && !v.IsNil() && v.Elem().Kind() != reflect.Interface
}

func (d *decoder) slice(n *tree.Node, v reflect.Value) (fits bool) {
	if holdsBase64(n, v.Type()) {
		return d.bytes(n, v)
	}
	if !n.Is(tree.Array) {
		return d.mismatch(n, "an array")
	}
	v.Set(reflect.MakeSlice(v.Type(), len(n.Items), len(n.Items)))
	for i, item := range n.Items {
		d.child(strconv.Itoa(i), item, v.Index(i))
	}
	return true
}

// holdsBase64 reports whether n is to be read as base64. Bytes that have
// methods of their own may come as an array too, which is how they are written.
func holdsBase64(n *tree.Node, slice reflect.Type) bool {
	if slice.Elem().Kind() != reflect.Uint8 {
		return false
	}
	return methodsOf(slice.Elem()) == methods{} || n.Is(tree.String)
}

func (d *decoder) bytes(n *tree.Node, v reflect.Value) (fits bool) {
	content, err := base64.StdEncoding.DecodeString(n.Text)
	if err != nil || !n.Is(tree.String) {
		return d.mismatch(n, "a string of base64")
	}
	v.SetBytes(content)
	return true
}

func (d *decoder) mapping(n *tree.Node, v reflect.Value) (fits bool) {
	if !n.Is(tree.Object) {
		return d.mismatch(n, "an object")
	}
	v.Set(reflect.MakeMapWithSize(v.Type(), len(n.Members)))
	for _, m := range n.Members {
		d.entry(m, v)
	}
	return true
}

func (d *decoder) entry(m tree.Member, into reflect.Value) {
	key, ok := readKey(m.Key, into.Type().Key())
	if !ok {
		d.report(pointerTo(m.Key), "must have a name that is a valid "+into.Type().Key().String())
		return
	}
	value := reflect.New(into.Type().Elem()).Elem()
	d.child(m.Key, m.Value, value)
	into.SetMapIndex(key, value)
}

// readKey makes a map's key from the kinds that encoding/json allows, in its order of preference.
func readKey(name string, t reflect.Type) (key reflect.Value, ok bool) {
	key = reflect.New(t).Elem()
	switch {
	case methodsOf(t).unmarshalsText:
		err := key.Addr().Interface().(encoding.TextUnmarshaler).UnmarshalText([]byte(name))
		return key, err == nil
	case t.Kind() == reflect.String:
		key.SetString(name)
		return key, true
	case key.CanInt():
		i, err := strconv.ParseInt(name, 10, t.Bits())
		key.SetInt(i)
		return key, err == nil
	case key.CanUint():
		u, err := strconv.ParseUint(name, 10, t.Bits())
		key.SetUint(u)
		return key, err == nil
	}
	return key, false
}

func (d *decoder) structure(n *tree.Node, v reflect.Value) (fits bool) {
	l := layoutOf(v.Type())
	switch {
	case l.foreign:
		return d.foreign(n, v)
	case l.isUnion():
		return d.union(n, v, l)
	default:
		return d.object(n, v, l)
	}
}

func (d *decoder) object(n *tree.Node, v reflect.Value, l *layout) (fits bool) {
	if !n.Is(tree.Object) {
		return d.mismatch(n, "an object")
	}
	for _, m := range n.Members {
		index, hasField := l.indexByName[m.Key]
		switch {
		case hasField:
			d.child(m.Key, l.forms[index].fromWire(m.Value), v.Field(index))
		case l.rest != noField:
			rest := v.Field(l.rest)
			if rest.IsNil() {
				rest.Set(reflect.MakeMap(rest.Type()))
			}
			m.Value = l.forms[l.rest].fromWire(m.Value)
			d.entry(m, rest)
		}
	}
	return true
}

func (d *decoder) union(n *tree.Node, v reflect.Value, l *layout) (fits bool) {
	v.SetZero()
	if chosen := l.variantFor(n); chosen != nil {
		return d.value(n, v.Field(chosen.index))
	}
	// A variant that the vendor added later is kept, not lost.
	v.Field(l.unknown).SetBytes(n.JSON())
	return true
}
