// Package mock makes up values that fit a schema.
package mock

import (
	"net/http"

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
	switch {
	case t.Answer == model.AnswerEmpty:
		return tree.NewObject().Add("status", tree.NewInt(http.StatusNoContent))
	case t.Answer == model.AnswerBinary:
		return tree.MustParse(string(upstream.BinaryValue("", []byte("mock"))))
	case t.Output != nil:
		return fitting(t.Catalog.Defs, t.Output, examplesOf(t))
	case t.Answer == model.AnswerText:
		return fitting(t.Catalog.Defs, schema.OfType("string"), examplesOf(t))
	}
	if examples := examplesOf(t); len(examples) > 0 {
		return examples[0]
	}
	return tree.NewObject()
}

// Event returns the one event of a mocked stream.
func Event(t *model.Tool) *tree.Node {
	if s := t.EventSchema(); s != nil {
		return fitting(t.Catalog.Defs, s, nil)
	}
	return tree.NewObject()
}

// examplesOf returns the answers that a tool's source shows.
func examplesOf(t *model.Tool) []*tree.Node {
	var examples []*tree.Node
	if t.Sample != nil {
		// A sample that is damaged in the manifest is nil.
		if sample := t.Sample(); sample != nil {
			examples = append(examples, sample)
		}
	}
	for _, example := range t.Examples {
		if output, err := tree.Parse(example.Output, tree.ParseOptions{}); err == nil {
			examples = append(examples, output)
		}
	}
	return examples
}

// fitting returns the first example that fits the schema, or else the first made-up value that does.
func fitting(defs *schema.Defs, s *tree.Node, examples []*tree.Node) *tree.Node {
	forChecking := withShortcuts(defs)
	fits := func(value *tree.Node) bool {
		faults, err := validate.Once(forChecking, s, value)
		return err == nil && faults == nil
	}
	for _, example := range examples {
		if fits(example) {
			return example
		}
	}
	var misfits []*tree.Node
	for attempt := range attempts {
		value := Value(defs, s, styleOf(attempt))
		// Checking costs far more than making, and a schema with few choices gives the same value again.
		if tree.Contains(misfits, value) {
			continue
		}
		if fits(value) {
			return value
		}
		misfits = append(misfits, value)
		if value.SizeUpTo(hopeless) > hopeless {
			break
		}
	}
	return misfits[0]
}

// styleOf makes each attempt plainer than the last. From the third on, they take other branches of unions.
func styleOf(attempt int) Style {
	const fullestDepth, attemptsPerDepth = 3, 3
	return Style{
		Examples:      attempt == 0,
		OptionalDepth: max(0, fullestDepth-attempt/attemptsPerDepth),
		Seed:          uint64(max(0, attempt-1)),
	}
}
