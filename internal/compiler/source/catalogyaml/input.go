package catalogyaml

import (
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

func noArguments() *tree.Node {
	return schema.OfType("object").
		Add("properties", tree.NewObject()).
		Add("additionalProperties", tree.NewBool(false))
}

// oneArgument returns the input of a tool that takes a single required argument.
func oneArgument(name string, s *tree.Node) *tree.Node {
	return noArguments().
		Set("properties", tree.NewObject().Add(name, s)).
		Add("required", tree.NewStrings([]string{name}))
}

// asArguments returns a schema as the root of a tool's input, or nil if it is not one of objects.
func asArguments(defs *schema.Defs, s *tree.Node) *tree.Node {
	if len(s.Entries()) == 0 {
		return noArguments()
	}
	if defs.Types(s)&^schema.Null != schema.Object {
		return nil
	}
	flat := defs.Flatten(s).With("type", tree.NewString("object"))
	// Closing the input turns a model's misspelt argument into an error that it can correct.
	if listsEveryArgument(flat) {
		flat.Set("unevaluatedProperties", nil)
		flat.Add("additionalProperties", tree.NewBool(false))
	}
	return flat
}

// listsEveryArgument reports whether a flat schema speaks of no property besides those that it lists.
func listsEveryArgument(flat *tree.Node) bool {
	mayBringOthers := flat.Has("anyOf", "oneOf", "allOf", "then", "else", "dependentSchemas", "additionalProperties")
	if !flat.Has("properties") || mayBringOthers || schema.IsOpen(flat) {
		return false
	}
	listed := schema.Properties(flat)
	for _, name := range flat.Get("required").List() {
		if !listed.Has(name.Text) {
			return false
		}
	}
	return true
}
