// Package coerce mends arguments in ways that cannot change what the caller meant.
package coerce

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Arguments repairs what models and clients commonly get wrong. A value of a
// type that its schema allows is never converted.
func Arguments(defs *schema.Defs, input, args *tree.Node, ignored []string, maxDepth int) *tree.Node {
	args = mender{defs, maxDepth}.mend(input, args, 1)
	return args.Map(func(key string, value *tree.Node) *tree.Node {
		if args.Is(tree.Object) && slices.Contains(ignored, key) && input.At("properties", key) == nil {
			return nil
		}
		return value
	})
}

type mender struct {
	defs     *schema.Defs
	maxDepth int
}

func (m mender) mend(s, value *tree.Node, depth int) *tree.Node {
	if s == nil {
		return value
	}
	if types := m.defs.Types(s); !types.Has(schema.TypeOf(value)) {
		value = m.convert(value, types, depth)
	}
	partOf := parts(m.defs, s, value)
	return value.Map(func(key string, child *tree.Node) *tree.Node {
		part := partOf(key)
		if child.Is(tree.Null) && value.Is(tree.Object) && part != nil && !m.defs.Types(part).Has(schema.Null) && !schema.Requires(m.defs.Flatten(s), key) {
			return nil
		}
		return m.mend(part, child, depth+1)
	})
}

func (m mender) convert(value *tree.Node, types schema.TypeSet, depth int) *tree.Node {
	if value.Is(tree.String) && depth <= m.maxDepth {
		repeated := false
		inner, err := tree.Parse(value.Text, tree.ParseOptions{MaxDepth: m.maxDepth - depth + 1, OnDuplicate: func(string, tree.Pos) { repeated = true }})
		if err == nil && !repeated && !inner.Is(tree.Null) && types.Has(schema.TypeOf(inner)) {
			return inner
		}
	}
	if coerced := schema.Coerce(value, types); coerced != nil && !value.Is(tree.Bool) {
		return coerced
	}
	return value
}

// parts returns a lookup of the schemas of a value's children. The items of a long list share one.
func parts(defs *schema.Defs, s, value *tree.Node) func(key string) *tree.Node {
	if value.Is(tree.Array) && !defs.Flatten(s).Has("prefixItems") {
		items := defs.Part(s, tree.Array, "")
		return func(string) *tree.Node { return items }
	}
	return func(key string) *tree.Node { return defs.Part(s, value.Kind, key) }
}

// Integers writes 7.0 as 7 wherever the schema wants an integer. JSON Schema
// takes both, but most servers, and Go, take only the second.
func Integers(defs *schema.Defs, s, value *tree.Node) *tree.Node {
	if s == nil || !value.Holds(isDressedInteger) {
		return value
	}
	if value.Is(tree.Number) && !defs.Types(s).Has(schema.Fraction) {
		return tree.NewNumber(tree.Canonical(value.Text))
	}
	partOf := parts(defs, s, value)
	return value.Map(func(key string, child *tree.Node) *tree.Node { return Integers(defs, partOf(key), child) })
}

func isDressedInteger(n *tree.Node) bool {
	return n.Is(tree.Number) && strings.ContainsAny(n.Text, ".eE") && n.IsInteger()
}
