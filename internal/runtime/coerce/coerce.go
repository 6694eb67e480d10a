// Package coerce converts arguments to the types that their schema wants, in
// ways that cannot change what the caller meant.
package coerce

import (
	"context"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Lenient repairs what models and clients commonly get wrong: "7" for 7, an
// object sent as a string of JSON, and null for "not given". A value of a type
// that its schema allows is never converted.
type Lenient struct {
	Defs *schema.Defs
	// MaxDepth bounds the nesting of the result, since a string of JSON adds to it.
	MaxDepth int
	// Ignored names the arguments to drop where the tool has none of that name.
	Ignored []string
}

// Arguments returns the repaired arguments. If the context ends, the rest stay as they are.
func (l Lenient) Arguments(ctx context.Context, input, args *tree.Node) *tree.Node {
	args = l.value(ctx, input, args, 1)
	listed := input.Get("properties")
	unwanted := slices.DeleteFunc(slices.Clone(l.Ignored), func(name string) bool { return listed.Has(name) })
	return args.Without(unwanted...)
}

func (l Lenient) value(ctx context.Context, s, value *tree.Node, depth int) *tree.Node {
	if s == nil || ctx.Err() != nil {
		return value
	}
	if types := l.Defs.Types(s); !types.Has(schema.TypeOf(value)) {
		value = l.convert(value, types, depth)
	}
	schemaOf := childSchemas(ctx, l.Defs, s, value)
	return value.Map(func(key string, child *tree.Node) *tree.Node {
		part := schemaOf(key)
		if value.Is(tree.Object) && child.Is(tree.Null) && l.nullMeansAbsent(s, key, part) {
			return nil
		}
		return l.value(ctx, part, child, depth+1)
	})
}

// nullMeansAbsent reports whether a property may be left out, but may not be null.
func (l Lenient) nullMeansAbsent(object *tree.Node, key string, property *tree.Node) bool {
	if property == nil || l.Defs.Types(property).Has(schema.Null) {
		return false
	}
	return !schema.Requires(l.Defs.Flatten(object), key)
}

// convert returns a value as one of the types, or unchanged if it cannot be.
func (l Lenient) convert(value *tree.Node, types schema.TypeSet, depth int) *tree.Node {
	inner := l.unquote(value, depth)
	if inner != nil && !inner.Is(tree.Null) && types.Has(schema.TypeOf(inner)) {
		return inner
	}
	// Nobody who sends true for a string means the word.
	if coerced := schema.Coerce(value, types); coerced != nil && !value.Is(tree.Bool) {
		return coerced
	}
	return value
}

// unquote returns the JSON value that a string spells, or nil.
func (l Lenient) unquote(value *tree.Node, depth int) *tree.Node {
	if !value.Is(tree.String) || depth > l.MaxDepth {
		return nil
	}
	repeatsKey := false
	inner, err := tree.Parse(value.Text, tree.ParseOptions{
		MaxDepth:    l.MaxDepth - depth + 1,
		OnDuplicate: func(string, tree.Pos) { repeatsKey = true },
	})
	if err != nil || repeatsKey {
		return nil
	}
	return inner
}

// Integers writes 7.0 as 7 wherever the schema wants an integer. JSON Schema
// takes both, but most servers, and Go, take only the second. If the context
// ends, the rest stay as they are.
func Integers(ctx context.Context, defs *schema.Defs, s, value *tree.Node) *tree.Node {
	if s == nil || !value.Holds(isIntegerWrittenAsFloat) {
		return value
	}
	if value.Is(tree.Number) && !defs.Types(s).Has(schema.Fraction) {
		return tree.NewNumber(tree.Canonical(value.Text))
	}
	schemaOf := childSchemas(ctx, defs, s, value)
	return value.Map(func(key string, child *tree.Node) *tree.Node {
		return Integers(ctx, defs, schemaOf(key), child)
	})
}

func isIntegerWrittenAsFloat(n *tree.Node) bool {
	return n.Is(tree.Number) && strings.ContainsAny(n.Text, ".eE") && n.IsInteger()
}

// childSchemas returns a lookup of the schemas of a value's children. It gives
// nil once the context has ended, which stops the walk.
func childSchemas(ctx context.Context, defs *schema.Defs, s, value *tree.Node) func(key string) *tree.Node {
	// The items of a long list share one schema, which is looked up once.
	var items *tree.Node
	isList := value.Is(tree.Array) && !defs.Flatten(s).Has("prefixItems")
	if isList {
		items = defs.Part(s, tree.Array, "")
	}
	return func(key string) *tree.Node {
		switch {
		case ctx.Err() != nil:
			return nil
		case isList:
			return items
		}
		return defs.Part(s, value.Kind, key)
	}
}
