package schema

import "github.com/toolc/toolc/internal/json/tree"

// Shape says how a keyword holds subschemas.
type Shape uint8

// The shapes of a keyword's value.
const (
	// NoSchema is the shape of a keyword that holds data, such as enum or minimum.
	NoSchema Shape = iota
	// OneSchema is the shape of a keyword such as items.
	OneSchema
	// SchemaList is the shape of a keyword such as allOf.
	SchemaList
	// SchemaMap is the shape of a keyword such as properties.
	SchemaMap
)

// ShapeOf returns how a keyword holds subschemas.
func ShapeOf(keyword string) Shape {
	switch keyword {
	case "items", "contains", "unevaluatedItems",
		"additionalProperties", "propertyNames", "unevaluatedProperties",
		"not", "if", "then", "else", OtherwiseHint:
		return OneSchema
	case "allOf", "anyOf", "oneOf", "prefixItems":
		return SchemaList
	case "properties", "patternProperties", "dependentSchemas", "$defs", RestoredHint:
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

// Map returns the schema with its direct subschemas changed. If none changes, the result is s itself.
func Map(s *tree.Node, change func(keyword string, sub *tree.Node) *tree.Node) *tree.Node {
	return s.Map(func(keyword string, value *tree.Node) *tree.Node { return mapKeyword(keyword, value, change) })
}

// mapKeyword is Map for the value of one keyword.
func mapKeyword(keyword string, value *tree.Node, change func(string, *tree.Node) *tree.Node) *tree.Node {
	switch ShapeOf(keyword) {
	case NoSchema:
		return value
	case OneSchema:
		return change(keyword, value)
	default:
		return value.Map(func(_ string, sub *tree.Node) *tree.Node { return change(keyword, sub) })
	}
}

// Rewrite applies change to every subschema, innermost first, and then to the schema.
func Rewrite(s *tree.Node, change func(*tree.Node) *tree.Node) *tree.Node {
	s = Map(s, func(_ string, sub *tree.Node) *tree.Node { return Rewrite(sub, change) })
	return change(s)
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
