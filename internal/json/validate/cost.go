package validate

import (
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// A check may take baseSteps, and stepsPerByte more for each byte of the value.
const (
	baseSteps    = 200_000
	stepsPerByte = 4
)

// affordable reports whether a check would end soon. The library tries every
// branch of a union in full, so a small value in a recursive union can take
// exponential time, and a running check cannot be stopped. This walks the same
// way, counting.
func affordable(defs func(string) *tree.Node, root, value *tree.Node) bool {
	c := counter{defs: defs, left: baseSteps + stepsPerByte*value.SizeUpTo(1<<30)}
	c.walk(root, value)
	return c.left > 0
}

type counter struct {
	defs func(name string) *tree.Node
	left int
}

func (c *counter) walk(s, value *tree.Node) {
	if c.left--; c.left <= 0 || !schema.Declared(s.Get("type")).Has(schema.TypeNamed(value.Kind.String())) {
		return
	}
	if name := schema.RefName(s); name != "" {
		c.walk(c.defs(name), value)
	}
	schema.Each(s, func(keyword, key string, sub *tree.Node) {
		switch keyword {
		case "$defs", "propertyNames":
		case "properties":
			if member := value.Get(key); member != nil {
				c.walk(sub, member)
			}
		case "additionalProperties", "unevaluatedProperties", "patternProperties":
			for _, m := range value.Members {
				if s.At("properties", m.Key) == nil || keyword == "patternProperties" {
					c.walk(sub, m.Value)
				}
			}
		case "items", "prefixItems", "contains", "unevaluatedItems":
			for _, item := range value.Items {
				c.walk(sub, item)
			}
		case "if":
			if sub.Has("$ref", "allOf", "anyOf", "oneOf") { // the tests that dispatch writes are too cheap to count
				c.walk(sub, value)
			}
		case "then":
			if mayHold(s.Get("if"), value) {
				c.walk(sub, value)
			}
		default:
			c.walk(sub, value)
		}
	})
}

// mayHold is false only where a listed property plainly fails the condition.
func mayHold(condition, value *tree.Node) bool {
	for _, m := range condition.Get("properties").Entries() {
		given, allowed := value.Get(m.Key), schema.Values(m.Value)
		if given == nil && schema.Requires(condition, m.Key) || given != nil && allowed != nil && !tree.Contains(allowed, given) {
			return false
		}
	}
	return true
}
