// Package schema answers questions about the JSON Schemas of a catalog.
//
// They are all in one normal form: draft 2020-12, well formed, with every $ref
// naming a definition of the catalog as "#/$defs/NAME", and no definition
// applying itself to the value it already applies to.
package schema

import (
	"math"
	"strings"
	"sync"

	"github.com/toolc/toolc/internal/json/tree"
)

// RefPrefix starts every $ref.
const RefPrefix = "#/$defs/"

// Ref returns a schema that refers to a definition.
func Ref(name string) *tree.Node { return tree.NewObject().AddText("$ref", RefPrefix+name) }

// RefName returns the name of the definition that a schema refers to, or "".
func RefName(s *tree.Node) string { return strings.TrimPrefix(s.Get("$ref").Str(), RefPrefix) }

// OfType returns the schema of any value of one type.
func OfType(name string) *tree.Node { return tree.NewObject().AddText("type", name) }

// Shape says how a keyword holds subschemas.
type Shape uint8

// The shapes of a keyword's value.
const (
	NoSchema Shape = iota
	OneSchema
	SchemaList
	SchemaMap
)

// ShapeOf returns how a keyword holds subschemas.
func ShapeOf(keyword string) Shape {
	switch keyword {
	case "items", "additionalProperties", "not", "if", "then", "else", "contains", "propertyNames", "unevaluatedItems", "unevaluatedProperties":
		return OneSchema
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return SchemaList
	case "properties", "patternProperties", "dependentSchemas", "$defs":
		return SchemaMap
	}
	return NoSchema
}

// InPlace reports whether a keyword's subschemas apply to the value itself, not to its parts.
func InPlace(keyword string) bool {
	switch keyword {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else", "dependentSchemas":
		return true
	}
	return false
}

// IsAnnotation reports whether a keyword describes a value without constraining it.
func IsAnnotation(keyword string) bool {
	switch keyword {
	case "description", "title", "default", "examples", "deprecated", "readOnly", "writeOnly":
		return true
	}
	return false
}

// OnlyAnnotates reports whether the schema has no keywords but annotations and those named.
func OnlyAnnotates(s *tree.Node, besides ...string) bool {
	for _, m := range s.Without(besides...).Entries() {
		if !IsAnnotation(m.Key) {
			return false
		}
	}
	return !s.IsFalse()
}

// Each calls visit for the schema's direct subschemas. The key is the property
// name under a SchemaMap keyword, and "" elsewhere.
func Each(s *tree.Node, visit func(keyword, key string, sub *tree.Node)) {
	for _, m := range s.Entries() {
		switch ShapeOf(m.Key) {
		case OneSchema:
			visit(m.Key, "", m.Value)
		case SchemaList:
			for _, sub := range m.Value.Items {
				visit(m.Key, "", sub)
			}
		case SchemaMap:
			for _, sub := range m.Value.Members {
				visit(m.Key, sub.Key, sub.Value)
			}
		case NoSchema:
		}
	}
}

// Map returns the schema with its direct subschemas changed; it is s itself if none is.
func Map(s *tree.Node, change func(keyword string, sub *tree.Node) *tree.Node) *tree.Node {
	return s.Map(func(keyword string, value *tree.Node) *tree.Node {
		switch ShapeOf(keyword) {
		case NoSchema:
			return value
		case OneSchema:
			return change(keyword, value)
		default:
			return value.Map(func(_ string, sub *tree.Node) *tree.Node { return change(keyword, sub) })
		}
	})
}

// Rewrite applies change to every subschema, innermost first, and then to the schema.
func Rewrite(s *tree.Node, change func(*tree.Node) *tree.Node) *tree.Node {
	return change(Map(s, func(_ string, sub *tree.Node) *tree.Node { return Rewrite(sub, change) }))
}

// Walk calls visit for the schema and every subschema. It follows no $ref.
func Walk(s *tree.Node, visit func(*tree.Node)) {
	visit(s)
	Each(s, func(_, _ string, sub *tree.Node) { Walk(sub, visit) })
}

// Refs returns the definitions that the schema refers to, once for each $ref.
func Refs(s *tree.Node) []string {
	var names []string
	Walk(s, func(sub *tree.Node) {
		if name := RefName(sub); name != "" {
			names = append(names, name)
		}
	})
	return names
}

// Defs is the definitions that the schemas of a catalog share. It is safe for concurrent use.
type Defs struct {
	load  func(name string) *tree.Node
	known sync.Map // name to *definition
	types sync.Map // name to TypeSet
}

type definition struct {
	schema *tree.Node
	refs   []string
	size   int
}

// NewDefs returns definitions that are loaded when first needed. A definition
// must not change once load has given it.
func NewDefs(load func(name string) *tree.Node) *Defs { return &Defs{load: load} }

// DefsOf returns the definitions that a self-contained schema carries.
func DefsOf(root *tree.Node) *Defs { return NewDefs(root.Get("$defs").Get) }

// Get returns a definition, or nil.
func (d *Defs) Get(name string) *tree.Node { return d.definition(name).schema }

// RefsOf is Refs for a definition.
func (d *Defs) RefsOf(name string) []string { return d.definition(name).refs }

func (d *Defs) definition(name string) *definition {
	def, ok := d.known.Load(name)
	if !ok {
		s := d.load(name)
		if s == nil {
			return &definition{}
		}
		def, _ = d.known.LoadOrStore(name, &definition{s, Refs(s), s.SizeUpTo(1 << 30)})
	}
	return def.(*definition)
}

// Closure returns every definition that the schemas lead to, nearest first.
func (d *Defs) Closure(roots ...*tree.Node) []string {
	var refs []string
	for _, root := range roots {
		refs = append(refs, Refs(root)...)
	}
	names, _ := d.closureWithin(refs, math.MaxInt)
	return names
}

// closureWithin returns the nearest definitions that fit in budget bytes, and whether that is all.
func (d *Defs) closureWithin(refs []string, budget int) (names []string, whole bool) {
	seen := map[string]bool{}
	for next := 0; ; next++ {
		for _, name := range refs {
			if seen[name] {
				continue
			}
			if budget -= d.definition(name).size; budget < 0 {
				return names, false
			}
			seen[name], names = true, append(names, name)
		}
		if next == len(names) {
			return names, true
		}
		refs = d.RefsOf(names[next])
	}
}

// Attach returns the schema with every definition that it needs under $defs.
func (d *Defs) Attach(root *tree.Node) *tree.Node {
	defs := tree.NewObject()
	for _, name := range d.Closure(root) {
		defs.Add(name, d.Get(name))
	}
	if len(defs.Members) == 0 {
		return root
	}
	return root.With("$defs", defs)
}
