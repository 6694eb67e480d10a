// Package mock makes up values that fit a schema.
package mock

import (
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

const (
	// attempts is how many values are tried for a schema before the first one has to do.
	attempts = 24
	// A value larger than hopeless was cut short by a schema that requires ever more, as every other would be.
	hopeless = 100 << 10
)

// Answer returns the value that a mocked call of the tool gives. It is always
// the same: the source's example if that fits, and otherwise one made from the schema.
func Answer(t *model.Tool) *tree.Node {
	var examples []*tree.Node
	if t.Sample != nil {
		examples = append(examples, t.Sample())
	}
	for _, example := range t.Examples {
		if output, err := tree.Parse(example.Output, tree.ParseOptions{}); err == nil {
			examples = append(examples, output)
		}
	}
	s := t.Output
	switch {
	case t.Answer == model.AnswerEmpty:
		return tree.NewObject().Add("status", tree.NewInt(204))
	case t.Answer == model.AnswerBinary:
		return tree.MustParse(string(upstream.BinaryValue("", []byte("mock"))))
	case t.Answer == model.AnswerText && s == nil:
		s = schema.OfType("string")
	case s == nil:
		return append(examples, tree.NewObject())[0]
	}
	defs := t.Catalog.Defs
	fits := func(value *tree.Node) bool {
		faults, err := validate.Once(defs, s, value)
		return value != nil && err == nil && faults == nil
	}
	for _, example := range examples {
		if fits(example) {
			return example
		}
	}
	// Each attempt is plainer than the last, and from the third on takes other branches of unions.
	first := Style{Examples: true, OptionalDepth: 3}
	for attempt := range attempts {
		style := Style{Examples: attempt == 0, OptionalDepth: max(0, 3-attempt/3), Seed: uint64(max(0, attempt-1))}
		value := Value(defs, s, style)
		if fits(value) {
			return value
		}
		if value.SizeUpTo(hopeless) > hopeless {
			break
		}
	}
	return Value(defs, s, first)
}
