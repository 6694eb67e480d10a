package codec

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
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
	return unmarshal(data, func(d *decoder, n *tree.Node) { d.value(n, reflect.ValueOf(v).Elem()) })
}

// UnmarshalStruct is Unmarshal for a struct's own UnmarshalJSON method, which it does not call.
func UnmarshalStruct(data []byte, v any) error {
	return unmarshal(data, func(d *decoder, n *tree.Node) {
		if !n.Is(tree.Null) {
			d.structure(n, reflect.ValueOf(v).Elem())
		}
	})
}

// DecodeStruct is UnmarshalStruct for JSON that is already parsed.
func DecodeStruct(n *tree.Node, v any) Mismatches {
	var d decoder
	d.structure(n, reflect.ValueOf(v).Elem())
	return d.mismatches
}

func unmarshal(data []byte, decode func(*decoder, *tree.Node)) error {
	n, err := tree.ParseBytes(data)
	if err != nil {
		return err
	}
	var d decoder
	if decode(&d, n); d.mismatches != nil {
		return d.mismatches
	}
	return nil
}

type decoder struct {
	path       []string
	mismatches Mismatches
}

func (d *decoder) mismatch(n *tree.Node, wanted string) bool {
	d.mismatches = append(d.mismatches, validate.Fault{Path: tree.Pointer(d.path...), Message: "must be " + wanted + ", got " + n.Kind.Phrase()})
	return false
}

func (d *decoder) child(step string, n *tree.Node, v reflect.Value) {
	d.path = append(d.path, step)
	d.value(n, v)
	d.path = d.path[:len(d.path)-1]
}

// value reads n into v, and reports whether n itself was of a fitting type.
func (d *decoder) value(n *tree.Node, v reflect.Value) bool {
	t := v.Type()
	if hasMethods(t) && reflect.PointerTo(t).Implements(unmarshaler) {
		return d.foreign(n, v)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.SetZero(); n.Is(tree.Null) {
			return true
		}
		target := reflect.New(t.Elem())
		if !d.value(n, target.Elem()) {
			return false
		}
		v.Set(target)
	case reflect.Interface:
		if v.SetZero(); !n.Is(tree.Null) {
			v.Set(reflect.ValueOf(n.Any()))
		}
	case reflect.Struct:
		return d.structure(n, v)
	case reflect.Slice:
		return d.slice(n, v)
	case reflect.Map:
		if !n.Is(tree.Object) || t.Key().Kind() != reflect.String {
			return d.mismatch(n, "an object")
		}
		v.Set(reflect.MakeMapWithSize(t, len(n.Members)))
		for _, m := range n.Members {
			d.entry(m, v)
		}
	default:
		return d.scalar(n, v)
	}
	return true
}

func (d *decoder) scalar(n *tree.Node, v reflect.Value) bool {
	switch v.Kind() {
	case reflect.String:
		if !n.Is(tree.String) && (v.Type() != numberType || !n.Is(tree.Number)) {
			return d.mismatch(n, "a string")
		}
		v.SetString(n.Text)
	case reflect.Bool:
		if !n.Is(tree.Bool) {
			return d.mismatch(n, "a boolean")
		}
		v.SetBool(n.IsTrue())
	case reflect.Int, reflect.Int64:
		i, err := strconv.ParseInt(tree.Canonical(n.Text), 10, v.Type().Bits())
		if err != nil || !n.Is(tree.Number) {
			return d.mismatch(n, "an integer that fits in 64 bits")
		}
		v.SetInt(i)
	case reflect.Float64:
		f, err := strconv.ParseFloat(n.Text, 64)
		if err != nil || !n.Is(tree.Number) {
			return d.mismatch(n, "a number that fits in a double")
		}
		v.SetFloat(f)
	default:
		return d.foreign(n, v)
	}
	return true
}

// foreign leaves a value to encoding/json, and so to its own UnmarshalJSON if it has one.
func (d *decoder) foreign(n *tree.Node, v reflect.Value) bool {
	var err error
	if u, ok := v.Addr().Interface().(json.Unmarshaler); ok {
		err = u.UnmarshalJSON(n.JSON())
	} else {
		err = json.Unmarshal(n.JSON(), v.Addr().Interface())
	}
	inner, partial := errors.AsType[Mismatches](err)
	if err != nil && !partial {
		return d.mismatch(n, "a valid "+v.Type().String())
	}
	for _, fault := range inner {
		d.mismatches = append(d.mismatches, validate.Fault{Path: tree.Pointer(d.path...) + fault.Path, Message: fault.Message})
	}
	return !partial || inner[0].Path != "" || !v.IsZero()
}

func (d *decoder) slice(n *tree.Node, v reflect.Value) bool {
	if v.Type().Elem().Kind() == reflect.Uint8 {
		content, err := base64.StdEncoding.DecodeString(n.Text)
		if err != nil || !n.Is(tree.String) {
			return d.mismatch(n, "a string of base64")
		}
		v.SetBytes(content)
		return true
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

func (d *decoder) entry(m tree.Member, into reflect.Value) {
	value := reflect.New(into.Type().Elem()).Elem()
	d.child(m.Key, m.Value, value)
	into.SetMapIndex(reflect.ValueOf(m.Key).Convert(into.Type().Key()), value)
}

func (d *decoder) structure(n *tree.Node, v reflect.Value) bool {
	l := layoutOf(v.Type())
	switch {
	case !l.plain:
		return d.foreign(n, v)
	case l.variants != nil:
		return d.union(n, v, l)
	case !n.Is(tree.Object):
		return d.mismatch(n, "an object")
	}
	for _, m := range n.Members {
		if index, known := l.byName[m.Key]; known {
			d.child(m.Key, m.Value, v.Field(index))
		} else if l.rest >= 0 {
			rest := v.Field(l.rest)
			if rest.IsNil() {
				rest.Set(reflect.MakeMap(rest.Type()))
			}
			d.entry(m, rest)
		}
	}
	return true
}

func (d *decoder) union(n *tree.Node, v reflect.Value, l *layout) bool {
	v.SetZero()
	for _, c := range l.variants {
		tag := n.Get(c.key)
		if c.types.Has(schema.TypeOf(n)) || tag.Is(tree.String) && slices.Contains(c.values, tag.Text) {
			return d.value(n, v.Field(c.index))
		}
	}
	// A variant that the vendor added later is kept, not lost.
	v.Field(l.unknown).SetBytes(n.JSON())
	return true
}
