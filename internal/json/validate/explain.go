package validate

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
	"github.com/toolc/toolc/internal/text/suggest"
)

const (
	mostListed  = 40
	longestEcho = 60
	// mostHints bounds the search for near names when a value has a great many unknown ones.
	mostHints = 100
)

type explainer struct {
	documents map[string]*tree.Node
	value     *tree.Node
}

// schemaAt returns the subschema that failed, and the definitions it may use.
func (x explainer) schemaAt(location string) (*tree.Node, *schema.Defs) {
	base, fragment, _ := strings.Cut(location, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	return x.documents[base].At(tree.Steps(fragment)...), schema.DefsOf(x.documents[base])
}

func (x explainer) explain(e *jsonschema.ValidationError) []Fault {
	path := tree.Pointer(e.InstanceLocation...)
	var faults []Fault
	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			faults = append(faults, x.explain(cause)...)
		}
	case *kind.AnyOf:
		return x.explainUnion(e)
	case *kind.OneOf:
		if k.Subschemas == nil {
			return x.explainUnion(e)
		}
		return []Fault{{path, fmt.Sprintf("fits alternatives %d and %d, but must fit exactly one; give only what one of them takes", k.Subschemas[0]+1, k.Subschemas[1]+1)}}
	case *kind.Required:
		s, defs := x.schemaAt(e.SchemaURL)
		for _, name := range k.Missing {
			faults = append(faults, Fault{path + tree.Pointer(name), "is required" + expecting(defs, s.At("properties", name))})
		}
	case *kind.DependentRequired:
		s, defs := x.schemaAt(e.SchemaURL)
		for _, name := range k.Missing {
			// One fault for each missing name, however many of the given ones need it.
			given := slices.IndexFunc(s.Get("dependentRequired").Entries(), func(m tree.Member) bool {
				return x.value.At(e.InstanceLocation...).Has(m.Key) && slices.Contains(m.Value.Strings(), name)
			})
			if given < 0 || s.Get("dependentRequired").Members[given].Key == k.Prop {
				faults = append(faults, Fault{path + tree.Pointer(name), fmt.Sprintf("is required once %q is given", k.Prop) + expecting(defs, s.At("properties", name))})
			}
		}
	case *kind.AdditionalProperties:
		s, _ := x.schemaAt(e.SchemaURL)
		for i, name := range slices.Sorted(slices.Values(k.Properties)) {
			message := "is not a known name"
			if i < mostHints {
				message += "; " + suggest.Hint(name, s.Get("properties").Keys())
			}
			faults = append(faults, Fault{path + tree.Pointer(name), message})
		}
	case *kind.PropertyNames:
		s, _ := x.schemaAt(e.SchemaURL)
		return []Fault{{path + tree.Pointer(k.Property), "is not an allowed name; names must fit " + phrase.Clip(s.String(), 200)}}
	default:
		return []Fault{{path, x.describe(e)}}
	}
	return faults
}

// describe words a fault of the value itself.
func (x explainer) describe(e *jsonschema.ValidationError) string {
	s, _ := x.schemaAt(e.SchemaURL)
	bound := func(words, keyword string) string {
		return fmt.Sprintf("must be %s %s, got %s", words, s.Get(keyword), x.got(e))
	}
	switch k := e.ErrorKind.(type) {
	case *kind.Type:
		if values := schema.Values(s); values != nil {
			return oneOf(values) + ", got " + x.got(e)
		}
		return fmt.Sprintf("must be %s, got %s", schema.Declared(s.Get("type")).Phrase(), x.got(e))
	case *kind.Enum:
		message := oneOf(schema.Values(s)) + ", got " + x.got(e)
		if text, ok := k.Got.(string); ok {
			if near := suggest.Near(text, s.Get("enum").Strings(), 1); near != nil {
				message += fmt.Sprintf("; did you mean %q?", near[0])
			}
		}
		return message
	case *kind.Const:
		return oneOf(schema.Values(s)) + ", got " + x.got(e)
	case *kind.Minimum:
		return bound("at least", "minimum")
	case *kind.Maximum:
		return bound("at most", "maximum")
	case *kind.ExclusiveMinimum:
		return bound("greater than", "exclusiveMinimum")
	case *kind.ExclusiveMaximum:
		return bound("less than", "exclusiveMaximum")
	case *kind.MultipleOf:
		return bound("a multiple of", "multipleOf")
	case *kind.MinLength:
		return counted("at least", k.Want, "character", k.Got)
	case *kind.MaxLength:
		return counted("at most", k.Want, "character", k.Got)
	case *kind.MinItems:
		return counted("at least", k.Want, "item", k.Got)
	case *kind.MaxItems:
		return counted("at most", k.Want, "item", k.Got)
	case *kind.MinProperties:
		return counted("at least", k.Want, "member", k.Got)
	case *kind.MaxProperties:
		return counted("at most", k.Want, "member", k.Got)
	case *kind.UniqueItems:
		return fmt.Sprintf("must not repeat an item, but items %d and %d are equal", k.Duplicates[0], k.Duplicates[1])
	case *kind.Pattern:
		return fmt.Sprintf("must match the pattern %s, got %s", k.Want, x.got(e))
	case *kind.Format:
		return fmt.Sprintf("must be a valid %s, got %s", k.Want, x.got(e))
	case *kind.FalseSchema:
		return "is not allowed here; leave it out"
	case *kind.Not:
		return "must not fit " + phrase.Clip(s.Get("not").String(), 200)
	case *kind.Contains, *kind.MinContains:
		return "has too few items that fit " + phrase.Clip(s.Get("contains").String(), 200)
	case *kind.MaxContains:
		return "has too many items that fit " + phrase.Clip(s.Get("contains").String(), 200)
	}
	return "does not fit " + phrase.Clip(s.String(), 200)
}

// explainUnion reports the branch that the caller most likely meant, or else what each wants.
func (x explainer) explainUnion(e *jsonschema.ValidationError) []Fault {
	path := tree.Pointer(e.InstanceLocation...)
	var wanted schema.TypeSet
	var candidates [][]Fault
	for _, cause := range e.Causes {
		if types := wrongType(cause, len(e.InstanceLocation)); types != 0 {
			wanted |= types
		} else {
			candidates = append(candidates, Sort(x.explain(cause)))
		}
	}
	if len(candidates) == 0 {
		return []Fault{{path, fmt.Sprintf("must be %s, got %s", wanted.Phrase(), x.got(e))}}
	}
	slices.SortStableFunc(candidates, func(a, b []Fault) int { return len(a) - len(b) })
	if len(candidates) == 1 || len(candidates[0]) < len(candidates[1]) {
		return candidates[0]
	}
	var ways []string
	for _, faults := range candidates {
		var needs []string
		for _, fault := range faults {
			needs = append(needs, strings.TrimSpace(strings.TrimPrefix(fault.Path, path)+" "+fault.Message))
		}
		if way := "(" + phrase.Clip(strings.Join(needs, "; "), 300) + ")"; !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	if len(ways) == 1 {
		return candidates[0]
	}
	return []Fault{{path, "fits none of the alternatives; fix one of these: " + phrase.List(ways, 6)}}
}

// wrongType returns the types a branch wants if that is all it has against the value, or 0.
func wrongType(e *jsonschema.ValidationError, depth int) schema.TypeSet {
	var types schema.TypeSet
	if k, ok := e.ErrorKind.(*kind.Type); ok && len(e.InstanceLocation) == depth {
		for _, name := range k.Want {
			types |= schema.TypeNamed(name)
		}
	}
	for _, cause := range e.Causes {
		inner := wrongType(cause, depth)
		if inner == 0 {
			return 0
		}
		types |= inner
	}
	return types
}

// got shows the offending value: a scalar as it was written, anything else by its type.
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

func expecting(defs *schema.Defs, s *tree.Node) string {
	if values := schema.Values(defs.Flatten(s)); values != nil {
		return " and " + oneOf(values)
	}
	if types := defs.Types(s); types != schema.AnyType && types != 0 {
		return " and must be " + types.Phrase()
	}
	return ""
}

func oneOf(values []*tree.Node) string {
	texts := make([]string, len(values))
	for i, value := range values[:min(len(values), mostListed)] {
		texts[i] = phrase.Clip(value.String(), longestEcho)
	}
	if len(values) == 1 {
		return "must be " + texts[0]
	}
	return "must be one of " + phrase.List(texts, mostListed)
}

func counted(words string, want int, noun string, got int) string {
	return fmt.Sprintf("must have %s %s, got %d", words, phrase.Count(want, noun), got)
}
