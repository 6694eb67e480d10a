package codec

import (
	"fmt"
	"reflect"
	"strconv"
	"time"

	"github.com/toolc/toolc/internal/json/tree"
)

func (d *decoder) scalar(n *tree.Node, v reflect.Value) (fits bool) {
	switch v.Kind() {
	case reflect.String:
		return d.string(n, v)
	case reflect.Bool:
		if !n.Is(tree.Bool) {
			return d.mismatch(n, "a boolean")
		}
		v.SetBool(n.IsTrue())
	case reflect.Int, reflect.Int64:
		i, ok := unquoted(n).Int64()
		if !ok || v.OverflowInt(i) {
			return d.mismatch(n, fmt.Sprintf("an integer that fits in %d bits", v.Type().Bits()))
		}
		v.SetInt(i)
	case reflect.Float64:
		f, ok := floatOf(unquoted(n))
		if !ok {
			return d.mismatch(n, "a number that fits in a double")
		}
		v.SetFloat(f)
	default:
		return d.foreign(n, v)
	}
	return true
}

func floatOf(n *tree.Node) (f float64, ok bool) {
	f, err := strconv.ParseFloat(n.Text, 64)
	return f, err == nil && n.Is(tree.Number)
}

func (d *decoder) string(n *tree.Node, v reflect.Value) (fits bool) {
	isJSONNumber := v.Type() == numberType
	switch {
	case isJSONNumber && !unquoted(n).Is(tree.Number):
		return d.mismatch(n, "a number")
	case !isJSONNumber && !n.Is(tree.String):
		return d.mismatch(n, "a string")
	}
	v.SetString(n.Text)
	return true
}

func (d *decoder) time(n *tree.Node, v reflect.Value) (fits bool) {
	moment, ok := parseTime(n.Str())
	if !ok {
		return d.mismatch(n, "a time such as 2030-01-31T09:00:00Z")
	}
	*v.Addr().Interface().(*time.Time) = moment
	return true
}
