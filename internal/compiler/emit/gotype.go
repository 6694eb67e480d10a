package emit

import (
	"github.com/toolc/toolc/internal/json/tree"
)

// goType is a Go type as it is used. It is one of a builtin, a declaration, and a wrapper around elem.
type goType struct {
	builtin builtinType
	decl    *decl
	wrapper wrapper
	elem    *goType
	// format is the type that the config puts in a builtin's place, or nil.
	format *formatted
}

// builtinType is a type that the bindings use without declaring it, as it is written.
type builtinType string

const (
	anyType     builtinType = "any"
	boolType    builtinType = "bool"
	bytesType   builtinType = "[]byte"
	emptyType   builtinType = "struct{}"
	fileType    builtinType = "toolc.File"
	float64Type builtinType = "float64"
	int64Type   builtinType = "int64"
	rawJSONType builtinType = "json.RawMessage"
	stringType  builtinType = "string"
	uint64Type  builtinType = "uint64"
)

// wrapper is a way to make a type of another.
type wrapper uint8

const (
	pointerTo wrapper = iota + 1
	sliceOf
	mapOf
	nullable
)

func builtin(name builtinType) *goType { return &goType{builtin: name} }

func wrap(w wrapper, elem *goType) *goType { return &goType{wrapper: w, elem: elem} }

// isCollection reports whether the type is a slice or a map, whose nil can stand for "absent" without a pointer.
func (t *goType) isCollection() bool {
	if t.decl != nil {
		return t.decl.kind == namedDecl
	}
	return t.wrapper == sliceOf || t.wrapper == mapOf || t.builtin == bytesType || t.builtin == rawJSONType
}

// equals reports whether two types are written the same.
func (t *goType) equals(other *goType) bool {
	if t.elem != nil && other.elem != nil {
		return t.wrapper == other.wrapper && t.elem.equals(other.elem)
	}
	return *t == *other
}

// text returns the type as a comment spells it.
func (t *goType) text() string {
	if t.decl != nil {
		return t.decl.name
	}
	return t.code().GoString()
}

type declKind uint8

const (
	// structDecl has a field for each property.
	structDecl declKind = iota
	// enumDecl is a string or an integer with a constant for each value.
	enumDecl
	// unionDecl has a field for each variant.
	unionDecl
	// rawDecl is a union that keeps its JSON, because its variants cannot be told apart.
	rawDecl
	// namedDecl is a slice or a map with a name.
	namedDecl
)

// decl is a type that the bindings declare. The typer fills in all but the identifiers, which the namer gives.
type decl struct {
	home
	kind declKind
	name string
	// formerName is set if the config changes the name. It is the name without that.
	formerName string
	// schema has the description, and may be nil.
	schema *tree.Node

	// A struct has fields, and rest is the map of its further properties or nil.
	fields []*field
	rest   *goType
	// tool is set for a struct that is a tool's Input.
	tool *Tool

	// under is what an enum or a named type is made of.
	under     *goType
	constants []*constant
	variants  []*variant
	getters   []*getter

	// holdsAny is set if encoding/json would decode some part of the type into an any.
	holdsAny bool
}

func (d *decl) isInput() bool { return d.tool != nil }

// field is a property of a struct.
type field struct {
	name string
	// wanted is the name that it would like, if that is not its property's.
	wanted   string
	property string
	typ      *goType
	required bool
	// role is the toolc tag, or "". It says when a required field of an Input
	// is left out all the same, or which answers a field of an Output is for.
	role string
	// schema has the description. A field that is for no property has a note in its place.
	schema *tree.Node
	note   string
}

// constant is a value of an enum.
type constant struct {
	name string
	// value is a string's text or an integer's digits.
	value string
}

// variant is a branch of a union.
type variant struct {
	// label is the name of its field, and ends the names of its constructor and its accessor.
	label       string
	constructor string
	typ         *goType
	// chooser is the toolc tag that tells the runtime when the variant applies, such as "type:string".
	chooser string
}
