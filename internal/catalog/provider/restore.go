package provider

import (
	"math"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Restore undoes what the format changed about a tool's arguments. What it
// cannot read it leaves for validation to refuse.
func (f Format) Restore(t *model.Tool, arguments []byte) []byte {
	repeatsKey := false
	options := tree.ParseOptions{OnDuplicate: func(string, tree.Pos) { repeatsKey = true }}
	args, err := tree.Parse(string(arguments), options)
	if err != nil || repeatsKey || !args.Is(tree.Object) {
		return arguments
	}
	restored := withOriginalNames(args, safeNames(singleObject(t.InputSchema())))
	if holdsNull(args) && f.asksForFillers(t) {
		defs, input := t.Catalog.ForArguments(t.Input)
		restored = withoutFillers(defs, input, restored)
	}
	if restored == args {
		return arguments
	}
	return restored.JSON()
}

// asksForFillers reports whether the model was told to send null for each property that it does not give.
func (f Format) asksForFillers(t *model.Tool) bool {
	if f.strict == nil || !f.strict.requiresEveryProperty {
		return false
	}
	_, _, refused := f.strict.convert(t, f.plainSchema(t))
	return refused == noObstacle
}

func holdsNull(value *tree.Node) bool {
	return value.Holds(func(n *tree.Node) bool { return n.Is(tree.Null) })
}

// withoutFillers removes the nulls by which OpenAI's strict mode says "not given".
func withoutFillers(defs *schema.Defs, s, value *tree.Node) *tree.Node {
	if s == nil || value.Is(tree.Null) || !holdsNull(value) {
		return value
	}
	parts := defs.PartsOf(s)
	if value.Is(tree.Array) {
		return value.Map(func(position string, item *tree.Node) *tree.Node {
			return withoutFillers(defs, parts.Get(tree.Array, position), item)
		})
	}
	meant := closestShape(defs, defs.Alternatives(s), value)
	return value.Map(func(name string, member *tree.Node) *tree.Node {
		// A null under an unknown name stays, for validation to refuse.
		if meant.isFiller(name, member) && parts.Get(tree.Object, name) != nil {
			return nil
		}
		return withoutFillers(defs, meant.properties.Get(name), member)
	})
}

// shape is one alternative of a schema, ready to be asked about each of its properties.
type shape struct {
	flat       *tree.Node
	properties schema.Index
	required   schema.NameSet
}

func (s shape) isFiller(name string, member *tree.Node) bool {
	return member.Is(tree.Null) && !s.required.Has(name)
}

// closestShape returns the alternative that an object was written for. Strict
// mode sends exactly that one's properties, with null only where it allows them.
func closestShape(defs *schema.Defs, alternatives []*tree.Node, object *tree.Node) shape {
	var closest shape
	fewest := math.MaxInt
	for _, flat := range alternatives {
		candidate := shape{flat: flat, properties: schema.Properties(flat), required: schema.Required(flat)}
		if len(alternatives) == 1 {
			return candidate
		}
		if misses := candidate.misses(defs, object); misses < fewest {
			closest, fewest = candidate, misses
		}
	}
	return closest
}

// misses counts the properties that an object lacks, should not have, or has with a value that does not fit.
func (s shape) misses(defs *schema.Defs, object *tree.Node) int {
	misses := len(s.flat.Get("properties").Entries())
	for _, m := range object.Members {
		property := s.properties.Get(m.Key)
		switch {
		case property == nil:
			misses++
		case s.isFiller(m.Key, m.Value) || mayFit(defs, property, m.Value):
			misses--
		}
	}
	if !defs.Types(s.flat).Has(schema.Object) {
		const worseThanAnyObject = 1 << 20
		misses += worseThanAnyObject
	}
	return misses
}

// mayFit looks only at a schema's type and enum, which is what tells the branches of a union apart.
func mayFit(defs *schema.Defs, s, value *tree.Node) bool {
	if !defs.Types(s).Has(schema.TypeOf(value)) {
		return false
	}
	listed := schema.Values(defs.Flatten(s))
	return listed == nil || tree.Contains(listed, value)
}
