package schema

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// Part returns the schema of the member called key in a value of s, or of its
// items if the value is an array. It is nil if s says nothing about that part.
// To ask about many parts of one schema, use [Defs.PartsOf].
func (d *Defs) Part(s *tree.Node, container tree.Kind, key string) *tree.Node {
	return Parts{alternatives: d.Alternatives(s)}.Get(container, key)
}

// Parts answers [Defs.Part] for one schema, without flattening or scanning it for each key.
type Parts struct {
	alternatives []*tree.Node
	// properties has an index for each alternative, or is nil if they are to be scanned.
	properties []Index
}

// PartsOf returns the parts of the values of s.
func (d *Defs) PartsOf(s *tree.Node) Parts {
	parts := Parts{alternatives: d.Alternatives(s)}
	for _, flat := range parts.alternatives {
		parts.properties = append(parts.properties, Properties(flat))
	}
	return parts
}

// Get is [Defs.Part] for the schema that the parts are of.
func (p Parts) Get(container tree.Kind, key string) *tree.Node {
	var options []*tree.Node
	for i, flat := range p.alternatives {
		var part *tree.Node
		if container == tree.Array {
			part = itemOf(flat, key)
		} else {
			part = p.memberOf(i, key)
		}
		if part.Is(tree.Object) && !slices.Contains(options, part) {
			options = append(options, part)
		}
	}
	switch len(options) {
	case 0:
		return nil
	case 1:
		return options[0]
	}
	return AnyOf(options...)
}

func itemOf(flat *tree.Node, index string) *tree.Node {
	if item := flat.At("prefixItems", index); item != nil {
		return item
	}
	return flat.Get("items")
}

func (p Parts) memberOf(alternative int, key string) *tree.Node {
	flat := p.alternatives[alternative]
	properties := Index{object: flat.Get("properties")}
	if p.properties != nil {
		properties = p.properties[alternative]
	}
	if property := properties.Get(key); property != nil {
		return property
	}
	// The key may match a pattern, and then additionalProperties does not apply to it.
	if flat.Has("patternProperties") {
		return nil
	}
	return flat.Get("additionalProperties")
}
