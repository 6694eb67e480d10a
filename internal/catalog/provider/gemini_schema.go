package provider

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// These bound the growth that writing out nested allOfs can cause.
const (
	mostMerges    = 2000
	deepestMerges = 16
)

// inGeminiSubset rewrites a schema in the keywords that Gemini documents.
func inGeminiSubset(root *tree.Node) *tree.Node {
	g := geminiSubset{defs: schema.DefsOf(root), merging: map[*tree.Node]bool{}}
	return g.convert(root)
}

type geminiSubset struct {
	defs *schema.Defs
	// merging holds the schemas whose allOf is being written out, to stop at recursion.
	merging map[*tree.Node]bool
	merges  int
	// inDefs is set while a definition is converted.
	inDefs bool
}

func (g *geminiSubset) convert(s *tree.Node) *tree.Node {
	if !s.Is(tree.Object) {
		return tree.NewObject()
	}
	extendsRef := s.Has("$ref") && !schema.OnlyAnnotates(s, "$ref")
	if extendsRef || s.Has("allOf") {
		return g.merge(s)
	}
	return g.convertMerged(s)
}

// merge writes out what a schema inherits, since Gemini has no allOf and takes nothing beside a $ref.
func (g *geminiSubset) merge(s *tree.Node) *tree.Node {
	g.merges++
	if g.merging[s] || g.merges > mostMerges || len(g.merging) > deepestMerges {
		return withItems(g.defs.Outline(s))
	}
	g.merging[s] = true
	defer delete(g.merging, s)

	merged := g.defs.Flatten(s).Without("allOf")
	if g.defs.Types(s).Has(schema.Null) {
		merged = schema.OrNull(merged)
	}
	return g.convertMerged(merged)
}

func (g *geminiSubset) convertMerged(s *tree.Node) *tree.Node {
	loose := constAsEnum(schema.Loosen(s))
	out := keepOnly(loose, func(keyword string, value *tree.Node) bool {
		if keyword == "enum" {
			return !slices.ContainsFunc(value.Items, isNoTextOrNumber)
		}
		return geminiReads(s, keyword)
	})
	out = schema.Map(out, g.convertSubschema)
	if out.Has("required") {
		out.Set("required", g.requiredOf(out))
	}
	return withItems(out)
}

func isNoTextOrNumber(value *tree.Node) bool { return !value.Is(tree.String) && !value.Is(tree.Number) }

// geminiReads reports whether a keyword of s means to Gemini what it means in JSON Schema.
func geminiReads(s *tree.Node, keyword string) bool {
	switch keyword {
	case "$defs", "$ref", "type", "format", "description", "items", "prefixItems", "minItems", "maxItems",
		"minimum", "maximum", "anyOf", "properties", "required":
		return true
	case "additionalProperties":
		// Once patternProperties is dropped, this would apply to the properties that it allowed.
		return !s.Has("patternProperties")
	case "title":
		return !s.Has("$ref")
	}
	return false
}

func (g *geminiSubset) convertSubschema(keyword string, sub *tree.Node) *tree.Node {
	if keyword == "additionalProperties" && sub.Is(tree.Bool) {
		return sub
	}
	if keyword == "$defs" {
		g.inDefs = true
		defer func() { g.inDefs = false }()
	}
	return g.convert(sub)
}

// requiredOf leaves out what Gemini refuses: a name that is not a property,
// and a cycle that no optional property breaks.
func (g *geminiSubset) requiredOf(s *tree.Node) *tree.Node {
	properties := schema.Properties(s)
	return s.Get("required").Map(func(_ string, name *tree.Node) *tree.Node {
		property := properties.Get(name.Text)
		mayCloseCycle := g.inDefs && schema.Refs(property) != nil
		if property == nil || mayCloseCycle {
			return nil
		}
		return name
	})
}
