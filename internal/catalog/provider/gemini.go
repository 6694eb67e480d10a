package provider

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// mostMerges bounds the growth that writing out nested allOfs can cause.
const mostMerges = 2000

// geminiSubset rewrites a schema in the keywords that Gemini documents.
type geminiSubset struct {
	defs *schema.Defs
	// merging holds the schemas whose allOf is being written out, to stop at recursion.
	merging map[*tree.Node]bool
	merges  int
	inDefs  bool
}

func (g *geminiSubset) convert(s *tree.Node) *tree.Node {
	if !s.Is(tree.Object) {
		return tree.NewObject()
	}
	if s.Has("allOf") || s.Has("$ref") && !schema.OnlyAnnotates(s, "$ref") {
		if g.merges++; g.merging[s] || g.merges > mostMerges || len(g.merging) > 16 {
			return withItems(g.defs.Outline(s))
		}
		g.merging[s] = true
		defer delete(g.merging, s)
		types := g.defs.Types(s)
		if s = g.defs.Flatten(s).Without("allOf"); types.Has(schema.Null) {
			s = schema.OrNull(s)
		}
	}
	s = keepOnly(constAsEnum(schema.Loosen(s)), func(keyword string, value *tree.Node) bool {
		switch keyword {
		case "enum":
			return !slices.ContainsFunc(value.Items, func(v *tree.Node) bool { return !v.Is(tree.String) && !v.Is(tree.Number) })
		case "additionalProperties":
			return !s.Has("patternProperties")
		case "title":
			return !s.Has("$ref")
		case "$defs", "$ref", "type", "format", "description", "items", "prefixItems", "minItems", "maxItems",
			"minimum", "maximum", "anyOf", "properties", "required":
			return true
		}
		return false
	})
	s = schema.Map(s, func(keyword string, sub *tree.Node) *tree.Node {
		if keyword == "additionalProperties" && sub.Is(tree.Bool) {
			return sub
		}
		if keyword == "$defs" {
			g.inDefs = true
			defer func() { g.inDefs = false }()
		}
		return g.convert(sub)
	})
	if required := s.Get("required"); required != nil {
		// Gemini refuses a name that is not a property, and a cycle that no optional property breaks.
		s.Set("required", required.Map(func(_ string, name *tree.Node) *tree.Node {
			if property := s.At("properties", name.Text); property == nil || g.inDefs && schema.Refs(property) != nil {
				return nil
			}
			return name
		}))
	}
	return withItems(s)
}
