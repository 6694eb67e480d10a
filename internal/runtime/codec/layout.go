// Package codec converts between JSON and the types of generated bindings.
//
// It differs from encoding/json where a tool needs it to: keys match in their
// exact case, 30.0 is an integer, numbers in an interface keep their digits, a
// nil slice is [], and a value of the wrong type leaves its field zero and lets
// the rest be read. It reads a number in quotes, and a time that is nearly RFC 3339.
// A type's own methods for JSON or text are used just where encoding/json would
// use them. Beside json tags it reads these toolc tags:
//
//	required:NAME, optional:NAME   a property whose name no json tag can hold
//	body                           one of a group of properties that is left out if all of them are zero
//	usual, instead                 a usual property is left out if it is zero and one to use instead is not
//	rest                           the map of the properties that have no field
//	type:TYPES                     a union's variant for these JSON types
//	case:KEY=VALUE&KEY=VALUE       a union's variant for objects with these values, URL-encoded
//	unknown                        a union's raw JSON when no variant applies
//	content, present               the value of a Nullable, and whether it is there
//	status:CODES                   an Output's field for the answers with these statuses
//	answer                         an Output's field for every other answer
//
// A wire tag gives the form in which a field's scalars travel: string, number, date or unix.
package codec

import (
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// noField stands for the index of a field that a struct does not have.
const noField = -1

// layout is what the tags of a struct type say.
type layout struct {
	fields []field
	// indexByName maps the name of a property to the index of its field.
	indexByName map[string]int
	// rest, unknown, content and present are the indices of the fields with those tags.
	rest, unknown, content, present int
	variants                        []variant
	// answers has the fields with a status tag, and usualAnswer is the index of the one with the answer tag.
	answers     []answer
	usualAnswer int
	// forms holds the wire tag of each field, by its index.
	forms []form
	// tagged is set if some field has a toolc or a wire tag. The struct's own methods then come back to this package.
	tagged bool
	// body and instead hold the indices of the fields with those tags.
	body, instead []int
	// foreign is set for a struct that toolc would not generate, which is left to encoding/json.
	foreign bool
}

type field struct {
	index    int
	name     string
	optional bool
	// inBody and usual are set by the tags body and usual.
	inBody, usual bool
}

// answer is a field of an Output that holds the answers with some statuses.
type answer struct {
	index    int
	statuses []int
}

// variant is a field of a union. It is chosen either by a value's type, or by its discriminator.
type variant struct {
	index int
	types schema.TypeSet
	// discriminator is the property whose values choose the variant.
	discriminator string
	values        []string
}

func (v *variant) accepts(n *tree.Node) bool {
	if v.types.Has(schema.TypeOf(n)) {
		return true
	}
	given := n.Get(v.discriminator)
	return given.Is(tree.String) && slices.Contains(v.values, given.Text)
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{indexByName: map[string]int{}, rest: noField, unknown: noField, content: noField, usualAnswer: noField}
	for i := range t.NumField() {
		l.readTags(i, t.Field(i))
	}
	layouts.Store(t, l)
	return l
}

func (l *layout) isUnion() bool { return l.variants != nil }

// variantFor returns the variant of a union that a value is, or nil.
func (l *layout) variantFor(n *tree.Node) *variant {
	for i := range l.variants {
		if l.variants[i].accepts(n) {
			return &l.variants[i]
		}
	}
	return nil
}

func (l *layout) readTags(index int, f reflect.StructField) {
	role, detail, _ := strings.Cut(f.Tag.Get("toolc"), ":")
	l.forms = append(l.forms, form(f.Tag.Get("wire")))
	l.tagged = l.tagged || role != "" || l.forms[index] != ""
	switch role {
	case "content":
		l.content = index
	case "present":
		l.present = index
	case "answer":
		l.usualAnswer = index
		l.readJSONTag(field{index: index}, f)
	case "status":
		l.answers = append(l.answers, answerByStatus(index, detail))
		l.readJSONTag(field{index: index}, f)
	case "rest":
		l.rest = index
	case "unknown":
		l.unknown = index
	case "type":
		l.variants = append(l.variants, variantByType(index, detail))
	case "case":
		l.variants = append(l.variants, variantByValue(index, detail))
	case "required", "optional":
		l.add(field{index: index, name: detail, optional: role == "optional"})
	case "body":
		l.body = append(l.body, index)
		l.readJSONTag(field{index: index, inBody: true}, f)
	case "instead":
		l.instead = append(l.instead, index)
		l.readJSONTag(field{index: index}, f)
	default:
		l.readJSONTag(field{index: index, usual: role == "usual"}, f)
	}
}

func (l *layout) readJSONTag(property field, f reflect.StructField) {
	name, option, _ := strings.Cut(f.Tag.Get("json"), ",")
	isNamed := f.IsExported() && name != "" && name != "-"
	optional := option == "omitzero"
	hasOtherOption := option != "" && !optional
	if !isNamed || hasOtherOption {
		l.foreign = true
	}
	property.name = name
	property.optional = optional
	l.add(property)
}

func (l *layout) add(f field) {
	l.fields = append(l.fields, f)
	l.indexByName[f.name] = f.index
}

// answerByStatus reads a list such as "202,203".
func answerByStatus(index int, codes string) answer {
	a := answer{index: index}
	for code := range strings.SplitSeq(codes, ",") {
		if status, err := strconv.Atoi(code); err == nil {
			a.statuses = append(a.statuses, status)
		}
	}
	return a
}

// variantByType reads a list such as "string,integer".
func variantByType(index int, names string) variant {
	v := variant{index: index}
	for name := range strings.SplitSeq(names, ",") {
		v.types |= schema.TypeNamed(name)
	}
	return v
}

// variantByValue reads a query such as "kind=cat&kind=kitten", which has only one key.
func variantByValue(index int, query string) variant {
	v := variant{index: index}
	parsed, _ := url.ParseQuery(query)
	for key, values := range parsed {
		v.discriminator, v.values = key, values
	}
	return v
}
