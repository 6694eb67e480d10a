package validate

import (
	"math"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// A check may take baseSteps, and stepsPerByte more for each byte of the value.
const (
	baseSteps    = 200_000
	stepsPerByte = 4
)

// A rehearsal walks a schema and a value as the library would, and only counts the steps.
//
// The library tries every branch of a union in full. In a union that holds
// itself, a value as small as {"of":{"of":…}} fifty deep would take 2^50 steps
// and as much memory for its faults. The rehearsal finds that out cheaply.
type rehearsal struct {
	definition func(name string) *tree.Node
	watch      *watch
	stepsLeft  int64
}

func newRehearsal(value *tree.Node, w *watch, definition func(string) *tree.Node) *rehearsal {
	size := int64(value.SizeUpTo(math.MaxInt32 / 2))
	return &rehearsal{definition: definition, watch: w, stepsLeft: baseSteps + stepsPerByte*size}
}

// finishes reports whether checking the value would stay within its steps.
func (r *rehearsal) finishes(root, value *tree.Node) bool {
	r.walk(root, value)
	return r.stepsLeft > 0
}

func (r *rehearsal) walk(s, value *tree.Node) {
	r.watch.poll()
	r.stepsLeft--
	if r.stepsLeft <= 0 {
		return
	}
	// The library looks no further into a value of the wrong type.
	if !schema.Declared(s.Get("type")).Has(schema.TypeNamed(value.Kind.String())) {
		return
	}
	if name := schema.RefName(s); name != "" {
		r.walk(r.definition(name), value)
	}
	schema.Each(s, func(keyword, key string, sub *tree.Node) {
		r.apply(s, keyword, key, sub, value)
	})
}

// apply walks one subschema of s over the parts of the value that it applies to.
func (r *rehearsal) apply(s *tree.Node, keyword, key string, sub, value *tree.Node) {
	switch keyword {
	case "$defs", "propertyNames", schema.OtherwiseHint, schema.RestoredHint:
	case "properties":
		if member := value.Get(key); member != nil {
			r.walk(sub, member)
		}
	case "additionalProperties", "unevaluatedProperties", "patternProperties":
		for _, m := range value.Members {
			if keyword == "patternProperties" || s.At("properties", m.Key) == nil {
				r.walk(sub, m.Value)
			}
		}
	case "items", "prefixItems", "contains", "unevaluatedItems":
		for _, item := range value.Items {
			r.walk(sub, item)
		}
	case "if":
		// The conditions that a dispatcher writes are too cheap to count.
		if sub.Has("$ref", "allOf", "anyOf", "oneOf") {
			r.walk(sub, value)
		}
	case "then":
		if mayHold(s.Get("if"), value) {
			r.walk(sub, value)
		}
	default:
		r.walk(sub, value)
	}
}

// mayHold is false only where a property that the condition lists plainly fails it.
func mayHold(condition, value *tree.Node) bool {
	for _, property := range condition.Get("properties").Entries() {
		given := value.Get(property.Key)
		if given == nil {
			if schema.Requires(condition, property.Key) {
				return false
			}
			continue
		}
		allowed := schema.Values(property.Value)
		if allowed != nil && !tree.Contains(allowed, given) {
			return false
		}
		if property.Value.IsFalse() || tree.Contains(refusedValues(property.Value), given) {
			return false
		}
	}
	return true
}
