// Package codec converts between JSON and the types of generated bindings.
//
// It differs from encoding/json where a tool needs it to: keys match in their
// exact case, 30.0 is an integer, numbers in an interface keep their digits, a
// nil slice is [], and a value of the wrong type leaves its field zero and lets
// the rest be read. Beside json tags it reads these toolc tags:
//
//	required:NAME, optional:NAME   a property whose name no json tag can hold
//	rest                           the map of the properties that have no field
//	type:TYPES                     a union's variant for these JSON types
//	case:KEY=VALUE&KEY=VALUE       a union's variant for objects with these values, URL-encoded
//	unknown                        a union's raw JSON when no variant applies
package codec

import (
	"encoding/json"
	"net/url"
	"reflect"
	"strings"
	"sync"

	"github.com/toolc/toolc/internal/json/schema"
)

// layout is what the tags of a struct type say.
type layout struct {
	fields []field
	byName map[string]int
	// rest and unknown are field indices, or -1.
	rest, unknown int
	variants      []variant
	// plain is false for a struct that is not generated, which is left to encoding/json.
	plain bool
}

type field struct {
	index    int
	name     string
	optional bool
}

type variant struct {
	index  int
	types  schema.TypeSet
	key    string
	values []string
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{byName: map[string]int{}, rest: -1, unknown: -1, plain: true}
	for i := range t.NumField() {
		tag := t.Field(i).Tag
		role, detail, _ := strings.Cut(tag.Get("toolc"), ":")
		name, option, _ := strings.Cut(tag.Get("json"), ",")
		switch role {
		case "rest":
			l.rest = i
		case "unknown":
			l.unknown = i
		case "type", "case":
			l.variants = append(l.variants, parseVariant(i, role, detail))
		case "required", "optional":
			l.add(field{i, detail, role == "optional"})
		default:
			l.plain = l.plain && name != "" && name != "-" && (option == "" || option == "omitzero") && t.Field(i).IsExported()
			l.add(field{i, name, option != ""})
		}
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) add(f field) {
	l.fields, l.byName[f.name] = append(l.fields, f), f.index
}

func parseVariant(index int, role, detail string) variant {
	v := variant{index: index}
	if role == "type" {
		for name := range strings.SplitSeq(detail, ",") {
			v.types |= schema.TypeNamed(name)
		}
		return v
	}
	query, _ := url.ParseQuery(detail)
	for key, values := range query {
		v.key, v.values = key, values
	}
	return v
}

var (
	marshaler   = reflect.TypeFor[json.Marshaler]()
	unmarshaler = reflect.TypeFor[json.Unmarshaler]()
	numberType  = reflect.TypeFor[json.Number]()
)

// hasMethods spares the types that cannot have any the cost of an interface check.
func hasMethods(t reflect.Type) bool { return t.PkgPath() != "" }
