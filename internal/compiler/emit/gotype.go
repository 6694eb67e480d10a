package emit

import (
	"github.com/toolc/toolc/internal/json/tree"
)

// goType is a Go type as it is used: a builtin, a declaration, or a wrapper of elem.
type goType struct {
	builtin string
	decl    *decl
	wrapper wrapper
	elem    *goType
}

type wrapper uint8

const (
	pointerTo wrapper = iota + 1
	sliceOf
	mapOf
	nullable
)

// The builtins that are not spelt as they are named.
const (
	rawJSON  = "json.RawMessage"
	fileType = "toolc.File"
)

func builtin(name string) *goType       { return &goType{builtin: name} }
func wrap(w wrapper, t *goType) *goType { return &goType{wrapper: w, elem: t} }

// hasNil reports whether the type can stand for "absent" without a pointer.
func (t *goType) hasNil() bool {
	return t.wrapper == sliceOf || t.wrapper == mapOf || t.builtin == "[]byte" || t.builtin == rawJSON || t.decl != nil && t.decl.kind == namedDecl
}

type declKind uint8

const (
	structDecl declKind = iota
	enumDecl
	// unionDecl has a field for each variant; rawDecl keeps JSON whose variants cannot be told apart.
	unionDecl
	rawDecl
	// namedDecl is a slice or map with a name.
	namedDecl
)

type decl struct {
	home
	kind declKind
	name string
	// schema has the description.
	schema *tree.Node
	// members are a struct's fields, an enum's constants or a union's variants.
	members []*member
	// under is the type of a struct's further properties, or what an enum or a named type is made of.
	under *goType
	// tool is set for a tool's Input.
	tool *Tool
}

type member struct {
	// key is the property's name, the constant's value or the variant's label.
	key, wanted string
	name        string
	// constructor names the function that makes a union from this variant.
	constructor string
	typ         *goType
	schema      *tree.Node
	required    bool
	// chooser is the toolc tag that says when a variant applies.
	chooser string
}
