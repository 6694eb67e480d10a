package provider

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// parameters returns the schema that the provider is shown. If strict mode is
// asked for and cannot be had, it is the plain one, and reason says why.
func (d Format) parameters(t *model.Tool) (shown *tree.Node, used usage, reason string) {
	plain := d.plain(t)
	if !d.strict {
		return plain, usage{}, ""
	}
	s := strictener{dialect: d, tool: t, defs: schema.DefsOf(plain), converted: tree.NewObject()}
	if shown = s.root(plain); s.reason != "" {
		return plain, usage{}, s.reason
	}
	return shown, s.usage, ""
}

// plain returns a tool's schema within the rules that hold without strict mode.
func (d Format) plain(t *model.Tool) *tree.Node {
	root := t.InputSchema()
	if root.Has("$ref", "allOf", "anyOf", "oneOf", "enum", "const", "not") {
		root = plainRoot(root)
	}
	if names := safeNames(root); names != nil {
		root = rename(root, names)
	}
	switch d.api {
	case anthropic:
		return root
	case gemini:
		g := geminiSubset{defs: schema.DefsOf(root), merging: map[*tree.Node]bool{}}
		return g.convert(root)
	default:
		return schema.Rewrite(root, withItems)
	}
}

// plainRoot makes one object of a root with combinators, which no provider takes.
func plainRoot(root *tree.Node) *tree.Node {
	defs := schema.DefsOf(root)
	flat, properties := defs.Flatten(root), tree.NewObject()
	for _, alternative := range defs.Alternatives(root) {
		for _, name := range alternative.Get("properties").Keys() {
			if part := defs.Part(root, tree.Object, name); !properties.Has(name) {
				properties.Add(name, part)
			}
		}
	}
	return flat.Without("allOf", "anyOf", "oneOf", "enum", "const", "not", "unevaluatedProperties").
		With("properties", properties).Set("type", tree.NewString("object"))
}

// withItems gives an array the items keyword, without which OpenAI and Gemini refuse the request.
func withItems(s *tree.Node) *tree.Node {
	if s.Has("type") && schema.Declared(s.Get("type")).Has(schema.Array) && !s.Get("items").Is(tree.Object) {
		return s.With("items", tree.NewObject())
	}
	return s
}

var unsafeInArgument = regexp.MustCompile(`[^a-zA-Z0-9_.-]+`)

// safeNames maps the arguments whose names a provider would refuse to ones it
// takes. Tools from OpenAPI have none; a hand-written schema can.
func safeNames(root *tree.Node) map[string]string {
	const longest = 64
	var names map[string]string
	taken := root.Get("properties").Keys()
	for _, name := range root.Get("properties").Keys() {
		if name != "" && len(name) <= longest && !unsafeInArgument.MatchString(name) {
			continue
		}
		stem := strings.Trim(unsafeInArgument.ReplaceAllString(name, "_"), "_")
		safe := stem[:min(len(stem), longest)]
		for i := 2; safe == "" || slices.Contains(taken, safe); i++ {
			safe = stem[:min(len(stem), longest-6)] + "_" + strconv.Itoa(i)
		}
		if names == nil {
			names = map[string]string{}
		}
		names[name], taken = safe, append(taken, safe)
	}
	return names
}

func rename(root *tree.Node, names map[string]string) *tree.Node {
	root = root.Without("dependentRequired", "dependentSchemas", "propertyNames", "if", "then", "else").
		With("properties", renameKeys(root.Get("properties"), names))
	if required := root.Get("required"); required != nil {
		root.Set("required", required.Map(func(_ string, name *tree.Node) *tree.Node {
			if safe, renamed := names[name.Text]; renamed {
				return tree.NewString(safe)
			}
			return name
		}))
	}
	return root
}

func renameKeys(object *tree.Node, names map[string]string) *tree.Node {
	object = object.Copy()
	for i, m := range object.Members {
		if name, renamed := names[m.Key]; renamed {
			object.Members[i].Key = name
		}
	}
	return object
}

// keepOnly returns the keywords that allowed accepts. The constraints among the
// others go into the description, where the model can still read them.
func keepOnly(s *tree.Node, allowed func(keyword string, value *tree.Node) bool) *tree.Node {
	out := tree.NewObject()
	var told []string
	for _, m := range s.Members {
		switch {
		case allowed(m.Key, m.Value):
			out.Add(m.Key, m.Value)
		case schema.ShapeOf(m.Key) == schema.NoSchema && (!schema.IsAnnotation(m.Key) || m.Key == "default") && m.Value.SizeUpTo(400) <= 400:
			told = append(told, m.Key+": "+m.Value.String())
		}
	}
	if told != nil {
		out.Set("description", tree.NewString(strings.TrimSpace(s.Get("description").Str()+" ("+strings.Join(told, ", ")+")")))
	}
	return out
}

// constAsEnum spells const in the way that every provider reads.
func constAsEnum(s *tree.Node) *tree.Node {
	if constant := s.Get("const"); constant != nil {
		return s.Without("const").Set("enum", tree.NewArray(constant))
	}
	return s
}
