package validate

import (
	"fmt"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

const (
	// mostListed is how many members of an enum a fault lists.
	mostListed = 40
	// longestEcho is how many characters of a value, and longestExcerpt how many of a schema, it repeats.
	longestEcho    = 60
	longestExcerpt = 200
)

// describe words a fault of the value itself, as opposed to one of its parts.
func (x explainer) describe(e *jsonschema.ValidationError) string {
	s := x.schemaOf(e)
	if demand := demandOf(e.ErrorKind, s); demand != "" {
		return demand + ", got " + x.got(e)
	}
	switch failed := e.ErrorKind.(type) {
	case *kind.MinLength:
		return wrongCount("at least", failed.Want, "character", failed.Got)
	case *kind.MaxLength:
		return wrongCount("at most", failed.Want, "character", failed.Got)
	case *kind.MinItems:
		return wrongCount("at least", failed.Want, "item", failed.Got)
	case *kind.MaxItems:
		return wrongCount("at most", failed.Want, "item", failed.Got)
	case *kind.MinProperties:
		return wrongCount("at least", failed.Want, "member", failed.Got)
	case *kind.MaxProperties:
		return wrongCount("at most", failed.Want, "member", failed.Got)
	case *kind.UniqueItems:
		const format = "must not repeat an item, but items %d and %d are equal"
		return fmt.Sprintf(format, failed.Duplicates[0], failed.Duplicates[1])
	case *kind.FalseSchema:
		return "is not allowed here; leave it out"
	case *kind.Not:
		return "must not fit " + excerpt(s.Get("not"))
	case *kind.Contains, *kind.MinContains:
		return "has too few items that fit " + excerpt(s.Get("contains"))
	case *kind.MaxContains:
		return "has too many items that fit " + excerpt(s.Get("contains"))
	}
	return "does not fit " + excerpt(s)
}

// demandOf words the keywords whose faults also show the value, and gives "" for the others.
func demandOf(failed jsonschema.ErrorKind, s *tree.Node) string {
	switch failed := failed.(type) {
	case *kind.Type, *kind.Const:
		if values := schema.Values(s); values != nil {
			return mustBeOneOf(values)
		}
		return "must be " + schema.Declared(s.Get("type")).Phrase()
	case *kind.Minimum:
		return "must be at least " + s.Get("minimum").String()
	case *kind.Maximum:
		return "must be at most " + s.Get("maximum").String()
	case *kind.ExclusiveMinimum:
		return "must be greater than " + s.Get("exclusiveMinimum").String()
	case *kind.ExclusiveMaximum:
		return "must be less than " + s.Get("exclusiveMaximum").String()
	case *kind.MultipleOf:
		return "must be a multiple of " + s.Get("multipleOf").String()
	case *kind.Pattern:
		return "must match the pattern " + failed.Want
	case *kind.Format:
		return "must be a valid " + failed.Want
	}
	return ""
}

// got shows the value that failed: a scalar as it was written, and anything else by its type.
func (x explainer) got(e *jsonschema.ValidationError) string {
	value := x.value.At(e.InstanceLocation...)
	switch {
	case value == nil:
		return "another value"
	case value.Is(tree.String):
		return tree.NewString(phrase.Clip(value.Text, longestEcho)).String()
	case value.IsScalar():
		return phrase.Clip(value.Text, longestEcho)
	}
	return value.Kind.Phrase()
}

// expectation ends the sentence about a missing property with what it must be, if its schema says.
func expectation(defs *schema.Defs, property *tree.Node) string {
	if values := schema.Values(defs.Flatten(property)); values != nil {
		return " and " + mustBeOneOf(values)
	}
	types := defs.Types(property)
	if types == schema.AnyType || types == 0 {
		return ""
	}
	return " and must be " + types.Phrase()
}

func mustBeOneOf(values []*tree.Node) string {
	list := phrase.ListOf(values, mostListed, func(value *tree.Node) string {
		return phrase.Clip(value.String(), longestEcho)
	})
	if len(values) == 1 {
		return "must be " + list
	}
	return "must be one of " + list
}

func wrongCount(bound string, want int, noun string, got int) string {
	return fmt.Sprintf("must have %s %s, got %d", bound, phrase.Count(want, noun), got)
}

func excerpt(s *tree.Node) string { return phrase.Clip(s.String(), longestExcerpt) }
