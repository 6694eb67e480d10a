package nested

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Search looks for a property at any depth, in the inputs of one catalog.
type Search struct {
	name string
	// without holds the definitions that are known not to lead to the property, so that each is read once.
	without map[string]bool
}

// NewSearch returns a search for a name, in any letter case.
func NewSearch(name string) *Search { return &Search{name: name, without: map[string]bool{}} }

// lead is a schema that is still to be searched, with the path to it.
type lead struct {
	schema *tree.Node
	path   []string
}

// In returns a path to the property, or nil if the input lists it nowhere. A key of a map is "*" there.
func (s *Search) In(in *Input) []string {
	seen := map[string]bool{}
	for queue := []lead{{schema: in.Root}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		for _, property := range at.schema.Get("properties").Entries() {
			if strings.EqualFold(property.Key, s.name) && !property.Value.IsFalse() {
				return append(slices.Clip(at.path), property.Key)
			}
		}
		name := schema.RefName(at.schema)
		if name != "" && !seen[name] && !s.without[name] {
			seen[name] = true
			queue = append(queue, lead{schema: in.Defs.Get(name), path: at.path})
		}
		queue = append(queue, at.parts()...)
	}
	for name := range seen {
		s.without[name] = true
	}
	return nil
}

// parts returns the subschemas that describe the value or what it holds.
func (l lead) parts() []lead {
	var parts []lead
	schema.Each(l.schema, func(keyword, key string, sub *tree.Node) {
		path := l.path
		switch keyword {
		case "not", "if", "propertyNames":
			return
		case "properties":
			path = append(slices.Clip(path), key)
		case "additionalProperties", "patternProperties", "unevaluatedProperties":
			path = append(slices.Clip(path), "*")
		}
		parts = append(parts, lead{schema: sub, path: path})
	})
	return parts
}
