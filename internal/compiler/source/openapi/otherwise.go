package openapi

import (
	"slices"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// withOtherwise widens the flat schema of a body that is to be merged by its [schema.OtherwiseHint].
//
// A discriminator parent with one subtype flattens to that subtype, and its
// properties become the arguments. To leave room for the parent's own values,
// the arguments demand only what both do, and the body as a whole is checked once it is built.
func (r *reader) withOtherwise(flat, whole *tree.Node) *tree.Node {
	otherwise := flat.Get(schema.OtherwiseHint)
	if otherwise == nil {
		return flat
	}
	other := r.defs.Flatten(otherwise)
	otherProperties := schema.Properties(other)
	properties := flat.Get("properties").Map(func(name string, property *tree.Node) *tree.Node {
		alternative := otherProperties.Get(name)
		if !alternative.Is(tree.Object) || alternative == property {
			return property
		}
		return schema.AnyOf(property).Add(schema.OtherwiseHint, alternative)
	})
	optional := slices.DeleteFunc(flat.Get("required").Strings(), schema.Required(other).Has)
	rules := append(slices.Clip(flat.Get("allOf").List()), whole)
	// A defaultMapping may have properties that the subtype lacks. Like restored ones, they are further arguments.
	further := tree.NewObject()
	further.Members = slices.Concat(other.Get("properties").Entries(), flat.Get(schema.RestoredHint).Entries())
	further.Members = tree.Deduplicate(further.Members, nil)

	return flat.With("properties", properties).
		Set(schema.OptionalHint, tree.NewStrings(optional)).
		Set(schema.RestoredHint, further).
		Set("allOf", tree.NewArray(rules...))
}

// optionalHint returns the [schema.OptionalHint] of a merged body under the names of its arguments, or nil.
func (m mergedBody) optionalHint() *tree.Node {
	var names []string
	for _, property := range m.flat.Get(schema.OptionalHint).Strings() {
		if argument := m.argumentOf[property]; argument != "" {
			names = append(names, argument)
		}
	}
	if names == nil {
		return nil
	}
	return tree.NewStrings(names)
}
