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
	return d.flatten(s, map[string]bool{})
}

// flatten does the work of Flatten. It skips the definitions in seen, and adds those that it follows.
func (d *Defs) flatten(s *tree.Node, seen map[string]bool) *tree.Node {
	follow := followToParts
	if isAlias(s) {
		follow = followToFlat
	}
	return merge(d.appendParts(nil, s, follow, seen))
}

// following says what a $ref contributes to the parts of a schema.
type following uint8

const (
	// followToParts takes each part of the definition. With several $refs this
	// is needed to count an ancestor that they share only once.
	followToParts following = iota
	// followToFlat takes the definition's flat form, which is remembered. So a
	// chain of aliases is walked once, however many of its links are asked about.
	followToFlat
)

// appendParts appends the schemas that all apply to a value of s, inherited ones first.
func (d *Defs) appendParts(parts []*tree.Node, s *tree.Node, follow following, seen map[string]bool) []*tree.Node {
	name := RefName(s)
	if name != "" && !seen[name] {
		seen[name] = true
		if follow == followToFlat {
			parts = appendUnlessEmpty(parts, d.flatDefinition(name, seen))
		} else {
			parts = d.appendParts(parts, d.Get(name), follow, seen)
		}
	}
	for _, part := range s.Get("allOf").List() {
		parts = d.appendParts(parts, part, follow, seen)
	}
	own := s.Without("$ref", "allOf")
	if sole := Sole(s); sole != nil {
		parts = d.appendParts(parts, sole, follow, seen)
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

func (d *Defs) flatDefinition(name string, seen map[string]bool) *tree.Node {
	def := d.definition(name)
	if def.flat.Load() == nil {
		// Of two goroutines that come here at once, both must end with the same node.
		def.flat.CompareAndSwap(nil, d.flatten(def.schema, seen))
	}
	return def.flat.Load()
}

// isAlias reports whether a schema is one definition with little added, as in
// {"$ref": …, "description": …}. The $ref may be wrapped in an allOf of one, or
// in a union with null.
//
// A schema that adds properties is no alias. Remembering every link of a chain
// of those would take memory that is quadratic in its length.
func isAlias(s *tree.Node) bool {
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
				return false
			}
		}
	}
	return bases == 1 && (s.Has("$ref") || isAlias(wrapped))
}
