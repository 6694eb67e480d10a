package schema

import "github.com/toolc/toolc/internal/json/tree"

// Flatten returns one level of a schema as a reader thinks of it: its $ref
// followed, its allOf merged, and "this or null" reduced to "this". Ask Types
// whether null is allowed. Subschemas are shared, not flattened, and the result
// may be shared too, so it must not be changed.
//
// Constraints that cannot be merged, such as two patterns, remain under allOf.
func (d *Defs) Flatten(s *tree.Node) *tree.Node {
	if !s.Has("$ref", "allOf") && Sole(s) == nil {
		return s
	}
	flat, _ := d.flatten(s, map[string]bool{})
	return flat
}

// flatten does the work of Flatten. It skips the definitions in seen, and adds
// those that it follows. See [merge] for what reusable means.
func (d *Defs) flatten(s *tree.Node, seen map[string]bool) (flat *tree.Node, reusable bool) {
	base := aliasOf(s)
	if base == "" || seen[base] {
		return merge(d.appendParts(nil, s, seen))
	}
	// An alias starts from its base's flat form, which is remembered. So a chain
	// of aliases is walked once, however many of its links are asked about.
	seen[base] = true
	inherited, reusable := d.flatDefinition(base, seen)
	parts := appendUnlessEmpty(nil, inherited)
	flat, _ = merge(d.appendParts(parts, s, seen))
	return flat, reusable
}

func (d *Defs) flatDefinition(name string, seen map[string]bool) (flat *tree.Node, reusable bool) {
	def := d.definition(name)
	if known := def.flat.Load(); known != nil {
		return known, true
	}
	flat, reusable = d.flatten(def.schema, seen)
	if reusable {
		def.flat.Store(flat)
	}
	return flat, reusable
}

// appendParts appends the schemas that all apply to a value of s, inherited
// ones first. An ancestor that several of them share is taken once.
func (d *Defs) appendParts(parts []*tree.Node, s *tree.Node, seen map[string]bool) []*tree.Node {
	name := RefName(s)
	if name != "" && !seen[name] {
		seen[name] = true
		parts = d.appendParts(parts, d.Get(name), seen)
	}
	for _, part := range s.Get("allOf").List() {
		parts = d.appendParts(parts, part, seen)
	}
	if name != "" && len(s.Members) == 1 {
		// Most $refs stand alone, and removing the one member would copy the node for nothing.
		return parts
	}
	own := s.Without("$ref", "allOf")
	if sole := Sole(s); sole != nil {
		parts = d.appendParts(parts, sole, seen)
		own = own.Without("anyOf", "oneOf")
	}
	return appendUnlessEmpty(parts, own)
}

func appendUnlessEmpty(parts []*tree.Node, part *tree.Node) []*tree.Node {
	if len(part.Entries()) == 0 && !part.IsFalse() {
		return parts
	}
	return append(parts, part)
}

// aliasOf returns the one definition that a schema adds little to, as in
// {"$ref": …, "description": …}, or "". The $ref may be wrapped in an allOf of
// one, or in a union with null.
//
// A schema that adds properties is no alias. Remembering every link of a chain
// of those would take memory that is quadratic in its length.
func aliasOf(s *tree.Node) string {
	var wrapped *tree.Node
	bases := 0
	for _, m := range s.Entries() {
		switch m.Key {
		case "$ref":
			bases++
		case "allOf":
			bases += len(m.Value.Items)
			wrapped = m.Value.At("0")
		case "anyOf", "oneOf":
			bases++
			wrapped = Sole(s)
		default:
			if mergeRuleOf(m.Key).grows() {
				return ""
			}
		}
	}
	switch {
	case bases != 1:
		return ""
	case s.Has("$ref"):
		return RefName(s)
	}
	return aliasOf(wrapped)
}
