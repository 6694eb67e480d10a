package validate

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/suggest"
)

// mostHints bounds the search for near names in an object that has a great many unknown ones.
const mostHints = 100

// A finding is a fault that may never be shown. What is costly about its
// words, such as the search for a near name, waits until it is.
type finding struct {
	steps   []string
	message string
	// ending gives the rest of the message. It may be nil.
	ending func() string
}

func compareFindings(a, b finding) int {
	return cmp.Or(compareSteps(a.steps, b.steps), cmp.Compare(a.message, b.message))
}

func sameFinding(a, b finding) bool { return compareFindings(a, b) == 0 }

// explainer turns the library's tree of errors into faults.
type explainer struct {
	documents map[string]*tree.Node
	value     *tree.Node
	watch     *watch
}

// faults returns the first faults of a failed check, in order.
func (x explainer) faults(failure *jsonschema.ValidationError) []Fault {
	findings := x.sortedFindings(failure)
	findings = findings[:min(len(findings), x.watch.limit)]
	faults := make([]Fault, len(findings))
	for i, f := range findings {
		faults[i] = Fault{Path: tree.Pointer(f.steps...), Message: x.wholeMessage(f)}
	}
	return faults
}

func (x explainer) wholeMessage(f finding) string {
	if f.ending == nil {
		return f.message
	}
	x.watch.poll()
	return f.message + f.ending()
}

// sortedFindings returns the findings of an error in order and without repeats.
func (x explainer) sortedFindings(e *jsonschema.ValidationError) []finding {
	findings := x.findings(e)
	slices.SortFunc(findings, compareFindings)
	return slices.CompactFunc(findings, sameFinding)
}

func (x explainer) findings(e *jsonschema.ValidationError) []finding {
	x.watch.poll()
	switch failed := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		var all []finding
		for _, cause := range e.Causes {
			all = append(all, x.findings(cause)...)
		}
		return all
	case *kind.AnyOf:
		return x.noAlternativeFits(e)
	case *kind.OneOf:
		if failed.Subschemas == nil {
			return x.noAlternativeFits(e)
		}
		return []finding{severalAlternativesFit(e, failed)}
	case *kind.Required:
		return x.missing(e, failed.Missing, "is required")
	case *kind.DependentRequired:
		return x.missing(e, x.firstNeededBy(e, failed), fmt.Sprintf("is required once %q is given", failed.Prop))
	case *kind.AdditionalProperties:
		return x.unknownNames(e, failed.Properties)
	case *kind.PropertyNames:
		message := "is not an allowed name; names must fit " + excerpt(x.schemaOf(e))
		return []finding{{steps: stepsTo(e, failed.Property), message: message}}
	case *kind.Enum:
		return []finding{x.notListed(e, failed)}
	default:
		return []finding{{steps: e.InstanceLocation, message: x.describe(e)}}
	}
}

// stepsTo returns the way to a member of the object that failed.
func stepsTo(e *jsonschema.ValidationError, name string) []string {
	return append(slices.Clip(e.InstanceLocation), name)
}

// schemaOf returns the subschema that failed.
func (x explainer) schemaOf(e *jsonschema.ValidationError) *tree.Node {
	return schemaAt(x.documents, e.SchemaURL)
}

// schemaAt returns the subschema at one of the library's locations, such as urn:toolc:schema#/properties/id.
func schemaAt(documents map[string]*tree.Node, location string) *tree.Node {
	document, pointer, _ := strings.Cut(location, "#")
	if decoded, err := url.PathUnescape(pointer); err == nil {
		pointer = decoded
	}
	return documents[document].At(tree.Steps(pointer)...)
}

// defsOf returns the definitions that the subschema which failed may refer to.
func (x explainer) defsOf(e *jsonschema.ValidationError) *schema.Defs {
	document, _, _ := strings.Cut(e.SchemaURL, "#")
	return schema.DefsOf(x.documents[document])
}

// firstNames returns as many of the names as could be shown, in the order of faults.
func (x explainer) firstNames(names []string) []string {
	sorted := slices.SortedFunc(slices.Values(names), compareStep)
	return sorted[:min(len(sorted), x.watch.limit)]
}

func (x explainer) missing(e *jsonschema.ValidationError, names []string, message string) []finding {
	properties := x.schemaOf(e).Get("properties")
	defs := x.defsOf(e)
	var findings []finding
	for _, name := range x.firstNames(names) {
		findings = append(findings, finding{
			steps:   stepsTo(e, name),
			message: message + expectation(defs, properties.Get(name)),
		})
	}
	return findings
}

// firstNeededBy returns the missing names that no earlier given property needs
// too, so that a name which several need is reported once.
func (x explainer) firstNeededBy(e *jsonschema.ValidationError, failed *kind.DependentRequired) []string {
	object := x.value.At(e.InstanceLocation...)
	missing := slices.Clone(failed.Missing)
	for _, earlier := range x.schemaOf(e).Get("dependentRequired").Entries() {
		if earlier.Key == failed.Prop || len(missing) == 0 {
			break
		}
		if object.Has(earlier.Key) {
			needed := earlier.Value.Strings()
			missing = slices.DeleteFunc(missing, func(name string) bool { return slices.Contains(needed, name) })
		}
	}
	return missing
}

func (x explainer) unknownNames(e *jsonschema.ValidationError, names []string) []finding {
	object := x.schemaOf(e)
	properties := object.Get("properties").Without(object.Get(schema.ToleratedHint).Strings()...)
	var findings []finding
	for i, name := range x.firstNames(names) {
		unknown := finding{steps: stepsTo(e, name), message: "is not a known name"}
		if i < mostHints {
			unknown.ending = func() string { return "; " + suggest.Hint(name, properties.Keys()) }
		}
		findings = append(findings, unknown)
	}
	return findings
}

func (x explainer) notListed(e *jsonschema.ValidationError, failed *kind.Enum) finding {
	s := x.schemaOf(e)
	unlisted := finding{steps: e.InstanceLocation, message: mustBeOneOf(schema.Values(s)) + ", got " + x.got(e)}
	text, isText := failed.Got.(string)
	if !isText {
		return unlisted
	}
	unlisted.ending = func() string {
		near := suggest.Near(text, s.Get("enum").Strings(), 1)
		if near == nil {
			return ""
		}
		return fmt.Sprintf("; did you mean %q?", near[0])
	}
	return unlisted
}
