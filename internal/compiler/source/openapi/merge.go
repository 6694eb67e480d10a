package openapi

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// mergeable returns the body's flat schema if its properties can be arguments
// of their own, or nil. That takes an object with known properties, none of
// which is called like a parameter.
func (r *reader) mergeable(b *body, parameters []*parameter, parameterArguments []string) *tree.Node {
	flat := r.defs.Flatten(b.schema)
	if r.typesBesidesNull(b.schema) != schema.Object || flat.Has("oneOf", "anyOf") || schema.IsOpen(flat) {
		return nil
	}
	listsProperties := b.listsProperties || len(flat.Get("properties").Entries()) > 0
	if !listsProperties && !schema.IsClosed(flat) {
		// An object that lists nothing is free-form.
		return nil
	}
	flat = flat.With("properties", allProperties(flat))
	flat = r.withOtherwise(flat, b.schema)
	properties := schema.Properties(flat)
	restored := flat.Get(schema.RestoredHint)
	for i, p := range parameters {
		if properties.Has(p.Name) || properties.Has(parameterArguments[i]) {
			return nil
		}
		// The parameter says what a readOnly property of its name would, as the id in PUT /sites/{id} does.
		restored = restored.Without(p.Name, parameterArguments[i])
	}
	return schema.WithProperties(flat, restored.Entries())
}

// allProperties returns the properties that a flat schema lists, and then those that it only requires.
func allProperties(flat *tree.Node) *tree.Node {
	all := tree.NewObject()
	all.Members = slices.Clip(flat.Get("properties").Entries())
	if schema.IsClosed(flat) {
		return all
	}
	listed := schema.Properties(flat)
	for _, name := range flat.Get("required").List() {
		if !listed.Has(name.Text) {
			all.Add(name.Text, tree.NewObject())
		}
	}
	return all
}

// mergedBody is a body whose properties are arguments.
type mergedBody struct {
	flat       *tree.Node
	properties []tree.Member
	// argumentOf maps a property to its argument, which is another name if its own does not suit providers.
	argumentOf map[string]string
	// needed lists the arguments without which there can be no body.
	needed   []string
	optional bool
}

// mergeBody makes an argument of each property of the body, under the name at the same index.
func (in *input) mergeBody(b *body, flat *tree.Node, names []string) {
	hasParameters := len(in.properties.Members) > 0
	merged := mergedBody{
		flat:       flat,
		properties: flat.Get("properties").Members,
		argumentOf: make(map[string]string, len(names)),
		optional:   b.isOptional(in.plan.Method),
	}
	if merged.optional && len(names) == 0 && !b.hasOtherForms() {
		// No call could give anything to send.
		return
	}
	required := schema.Required(flat)
	mayBeReplaced := merged.optional || b.otherShapes() != nil
	for i, m := range merged.properties {
		merged.argumentOf[m.Key] = names[i]
		isNeeded := required.Has(m.Key) && (b.upload == nil || b.upload.needs.Has(m.Key))
		if isNeeded {
			merged.needed = append(merged.needed, names[i])
		}
		mustBeGiven := isNeeded && !mayBeReplaced
		if required.Has(m.Key) && !mustBeGiven && b.isExpected(in.plan.Method) {
			b.plan.Needs = append(b.plan.Needs, names[i])
		}
		in.add(names[i], m.Value, mustBeGiven)
	}
	in.argumentOf = merged.argumentOf
	if optional := merged.optionalHint(); optional != nil {
		in.rules = append(in.rules, tree.Member{Key: schema.OptionalHint, Value: optional})
	}
	if dependencies := merged.dependencies(); len(dependencies.Members) > 0 {
		in.rules = append(in.rules, tree.Member{Key: "dependentRequired", Value: dependencies})
	}
	b.plan.Fields = merged.fields(b.plan.Fields)
	b.plan.Always = !merged.optional
	in.plan.Body = b.plan

	argumentsAreTheBody := !hasParameters && !merged.optional && len(b.plan.Fields) == 0 && !b.hasOtherForms()
	in.addBodyRules(flat, argumentsAreTheBody)
}

// fields returns the plan's fields under the names of their arguments, with one more for each renamed property.
func (m mergedBody) fields(declared []model.Field) []model.Field {
	hasField := map[string]bool{}
	var fields []model.Field
	for _, field := range declared {
		hasField[field.Arg] = true
		if field.FilenameArg != "" {
			hasField[field.FilenameArg] = true
			field.FilenameArg = m.argumentOf[field.FilenameArg]
		}
		// A spec may give the encoding of a property that the body does not have.
		if m.argumentOf[field.Arg] != "" {
			fields = append(fields, m.underArgument(field))
		}
	}
	for _, property := range m.properties {
		if m.argumentOf[property.Key] != property.Key && !hasField[property.Key] {
			fields = append(fields, m.underArgument(plainField(property.Key)))
		}
	}
	return fields
}

func (m mergedBody) underArgument(field model.Field) model.Field {
	if argument := m.argumentOf[field.Arg]; argument != field.Arg {
		field.Name = field.Arg
		field.Arg = argument
	}
	return field
}

// dependencies returns the dependentRequired of the arguments. It has the
// body's own, and says that giving any part of an optional body calls for all
// that the body requires.
func (m mergedBody) dependencies() *tree.Node {
	dependencies := tree.NewObject()
	if !m.optional && !m.flat.Has("dependentRequired") {
		return dependencies
	}
	stated := schema.IndexOf(m.flat.Get("dependentRequired"))
	optional := m.optionalHint().Strings()
	isOptional := func(name string) bool { return slices.Contains(optional, name) }
	for _, property := range m.properties {
		argument := m.argumentOf[property.Key]
		needs := slices.DeleteFunc(slices.Clone(m.calledForBy(argument)), isOptional)
		for _, other := range stated.Get(property.Key).Strings() {
			if name := m.argumentOf[other]; name != "" {
				needs = append(needs, name)
			}
		}
		needs = slices.DeleteFunc(needs, func(name string) bool { return name == argument })
		if len(needs) > 0 {
			distinct := schema.Distinct(tree.NewStrings(needs).Items)
			dependencies.Add(argument, tree.NewArray(distinct...))
		}
	}
	return dependencies
}

// mostPairs is the size up to which each argument of an optional body lists every one that the body needs.
const mostPairs = 20_000

// calledForBy returns the arguments that are needed because giving this one means that there is a body.
func (m mergedBody) calledForBy(argument string) []string {
	if !m.optional || len(m.needed) == 0 {
		return nil
	}
	// Listing them all lets one error name everything that is missing, but is
	// quadratic. In a very wide body, only the first lists them, and the others
	// call for the first, which comes to the same.
	isVeryWide := len(m.properties) > mostPairs/len(m.needed)
	if isVeryWide && argument != m.needed[0] {
		return m.needed[:1]
	}
	return m.needed
}

// addBodyRules keeps the constraints on a merged body as a whole. They go in
// the input schema, where a model sees them, if they mean the same there.
// Otherwise they go in the plan, to be checked on the body once it is built.
func (in *input) addBodyRules(flat *tree.Node, argumentsAreTheBody bool) {
	for _, m := range flat.Members {
		switch m.Key {
		case "minProperties", "maxProperties", "not", "if", "then", "else", "dependentSchemas", "propertyNames":
			if argumentsAreTheBody {
				in.rules = append(in.rules, m)
			} else {
				addRule(in.plan.Body, m)
			}
		case "allOf", "enum", "const":
			// No client takes these at the root of an input schema.
			addRule(in.plan.Body, m)
		}
	}
}

func addRule(plan *model.Body, rule tree.Member) {
	if plan.Rules == nil {
		plan.Rules = tree.NewObject()
	}
	plan.Rules.Add(rule.Key, rule.Value)
}
