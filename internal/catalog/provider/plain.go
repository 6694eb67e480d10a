package provider

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// plainSchema returns a tool's schema within the rules that hold without strict mode.
func (f Format) plainSchema(t *model.Tool) *tree.Node {
	root := singleObject(t.InputSchema())
	return f.api.adaptSchema(withSafeNames(root))
}

// combinators are the keywords that no provider takes at the root of a schema.
var combinators = []string{"allOf", "anyOf", "oneOf", "enum", "const", "not"}

// singleObject makes one object of a root with combinators, with the properties of all its alternatives.
func singleObject(root *tree.Node) *tree.Node {
	if !root.Has("$ref") && !root.Has(combinators...) {
		return root
	}
	defs := schema.DefsOf(root)
	parts := defs.PartsOf(root)
	properties := tree.NewObject()
	added := map[string]bool{}
	for _, flat := range defs.Alternatives(root) {
		for _, name := range flat.Get("properties").Keys() {
			if !added[name] {
				added[name] = true
				properties.Add(name, parts.Get(tree.Object, name))
			}
		}
	}
	return defs.Flatten(root).
		Without(combinators...).
		Without("unevaluatedProperties").
		With("properties", properties).
		Set("type", tree.NewString("object"))
}

// withItems gives an array the items keyword, without which OpenAI and Gemini refuse the request.
func withItems(s *tree.Node) *tree.Node {
	isArray := s.Has("type") && schema.Declared(s.Get("type")).Has(schema.Array)
	if isArray && !s.Get("items").Is(tree.Object) {
		return s.With("items", tree.NewObject())
	}
	return s
}

func withItemsThroughout(root *tree.Node) *tree.Node { return schema.Rewrite(root, withItems) }

// keepOnly returns the keywords that allowed accepts. The constraints among the
// others go into the description, where the model can still read them.
func keepOnly(s *tree.Node, allowed func(keyword string, value *tree.Node) bool) *tree.Node {
	out := tree.NewObject()
	var told []string
	for _, m := range s.Members {
		switch {
		case allowed(m.Key, m.Value):
			out.Add(m.Key, m.Value)
		case isWorthTelling(m.Key, m.Value):
			told = append(told, m.Key+": "+m.Value.String())
		}
	}
	if told == nil {
		return out
	}
	description := s.Get("description").Str() + " (" + strings.Join(told, ", ") + ")"
	return out.Set("description", tree.NewString(strings.TrimSpace(description)))
}

// isWorthTelling accepts a constraint or a default that is short and holds no schema.
func isWorthTelling(keyword string, value *tree.Node) bool {
	const longest = 400
	matters := keyword == "default" || !schema.IsAnnotation(keyword)
	return matters && schema.ShapeOf(keyword) == schema.NoSchema && value.SizeUpTo(longest) <= longest
}

// constAsEnum spells const in the way that every provider reads.
func constAsEnum(s *tree.Node) *tree.Node {
	if constant := s.Get("const"); constant != nil {
		return s.Without("const").Set("enum", tree.NewArray(constant))
	}
	return s
}
