// Package nested finds and changes what lies inside a tool's arguments, such as metadata.managedFields.
//
// A path is a list of property names. It looks through $refs, allOf, unions and
// arrays. Definitions are shared with other tools and with answers, so a change
// writes out a copy of each one on the path, and leaves the rest as $refs.
package nested

import (
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Input is the schema of one tool's arguments.
type Input struct {
	Defs *schema.Defs
	Root *tree.Node
}

// level is the objects that a path can meet in one place.
type level struct {
	// objects has a flat schema for each kind of object.
	objects []*tree.Node
	// hasArrays is set if the value there may be an array.
	hasArrays bool
}

// levelOf returns the objects among the values of some schemas, and among the items of their arrays.
func (in *Input) levelOf(schemas ...*tree.Node) level {
	// An array's schema may be that of its own items.
	const deepestArrays = 8
	var l level
	for range deepestArrays {
		var items []*tree.Node
		for _, flat := range in.alternatives(schemas) {
			types := in.Defs.Types(flat)
			if types.Has(schema.Object) {
				l.objects = append(l.objects, flat)
			}
			if types.Has(schema.Array) && types != schema.AnyType {
				l.hasArrays = true
				items = append(items, itemSchemas(flat)...)
			}
		}
		schemas = items
	}
	return l
}

// alternatives returns the flat alternatives of all the schemas, each once.
func (in *Input) alternatives(schemas []*tree.Node) []*tree.Node {
	var all []*tree.Node
	// Flattening makes new nodes, so only their content shows that a recursive union has come round again.
	var seen schema.ValueSet
	for _, s := range schemas {
		for _, flat := range in.Defs.Alternatives(s) {
			if seen.Add(flat) {
				all = append(all, flat)
			}
		}
	}
	return all
}

func itemSchemas(flat *tree.Node) []*tree.Node {
	return append(slices.Clone(flat.Get("prefixItems").List()), orAnything(flat.Get("items")))
}

func orAnything(s *tree.Node) *tree.Node {
	if s == nil {
		return tree.NewObject()
	}
	return s
}

// members returns the schema of a member in each of the objects that have it.
func (l level) members(name string) []*tree.Node {
	var members []*tree.Node
	for _, flat := range l.objects {
		if member := memberOf(flat, name); member != nil {
			members = append(members, member)
		}
	}
	return members
}

// memberOf returns the schema of a property that an object lists, or of any key that it is meant to take, or nil.
func memberOf(flat *tree.Node, name string) *tree.Node {
	if lists(flat, name) {
		return flat.At("properties", name)
	}
	if !isMap(flat) && !hasValueSchema(flat) {
		return nil
	}
	if flat.Has("patternProperties") {
		return tree.NewObject()
	}
	return orAnything(flat.Get("additionalProperties"))
}

func lists(flat *tree.Node, name string) bool {
	property := flat.At("properties", name)
	return property == taken || property != nil && !property.IsFalse()
}

// isMap reports whether an object takes keys of the caller's choice, and has no properties besides.
func isMap(flat *tree.Node) bool {
	takesOthers := !schema.IsClosed(flat) || flat.Has("patternProperties")
	return takesOthers && len(flat.Get("properties").Entries()) == 0
}

// hasValueSchema reports whether one schema describes all that an object does
// not list. A map goes on having it after an edit has made a property of one key.
func hasValueSchema(s *tree.Node) bool {
	return len(s.Get("additionalProperties").Entries()) > 0 && !s.Has("patternProperties")
}

func (l level) names() []string {
	var names []string
	for _, flat := range l.objects {
		names = append(names, flat.Get("properties").Keys()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// levels returns the objects that hold each step of a path.
func (in *Input) levels(path []string) []level {
	levels := make([]level, len(path))
	schemas := []*tree.Node{in.Root}
	for i, name := range path {
		levels[i] = in.levelOf(schemas...)
		schemas = levels[i].members(name)
	}
	return levels
}

// Place is what an input says about a path.
type Place struct {
	// Schema is that of the values at the path, or nil if there is no such place.
	Schema *tree.Node
	// Listed counts the leading steps that are listed properties. The others are keys of maps.
	Listed int
	// Missing is the first step that leads nowhere, and Known lists what could stand there.
	Missing string
	Known   []string
}

// Find returns the place at the end of a path.
func (in *Input) Find(path []string) Place {
	var place Place
	var members []*tree.Node
	for i, l := range in.levels(path) {
		name := path[i]
		members = l.members(name)
		isListed := slices.ContainsFunc(l.objects, func(flat *tree.Node) bool { return lists(flat, name) })
		// Where there are names to choose from, another is more likely a slip than a further property.
		if !isListed && !slices.ContainsFunc(l.objects, isMap) {
			place.Missing = name
			place.Known = l.names()
			return place
		}
		if isListed && place.Listed == i {
			place.Listed++
		}
	}
	members = schema.Distinct(members)
	place.Schema = members[0]
	if len(members) > 1 {
		place.Schema = schema.AnyOf(members...)
	}
	return place
}

// Lists reports whether every step of a path is a listed property.
func (in *Input) Lists(path []string) bool { return in.Find(path).Listed == len(path) }

// IsOpen reports whether an argument is meant to have properties that its schema does not list.
func (in *Input) IsOpen(argument string) bool {
	s := in.Root.At("properties", argument)
	isOpen := func(flat *tree.Node) bool { return schema.IsOpen(flat) || isMap(flat) }
	return s != nil && slices.ContainsFunc(in.levelOf(s).objects, isOpen)
}

// TakesUnlisted reports whether validation would let through a value at a path that the schema does not list.
func (in *Input) TakesUnlisted(path []string) bool {
	if in.Lists(path) {
		return false
	}
	for i, l := range in.levels(path) {
		for _, flat := range l.objects {
			isTolerated := slices.Contains(flat.Get(schema.ToleratedHint).Strings(), path[i])
			if !lists(flat, path[i]) && (!schema.IsClosed(flat) || schema.IsOpen(flat) || isTolerated) {
				return true
			}
		}
	}
	return false
}

// Refusal returns the record by which the runtime refuses a value at a path.
func (in *Input) Refusal(path []string) model.Nested {
	var record model.Nested
	for i, l := range in.levels(path) {
		name := path[i]
		record.Path = append(record.Path, model.Step{Name: name})
		isLookalike := func(other string) bool { return other != name && model.Resembles(other, name) }
		record.ExactNames = record.ExactNames || slices.ContainsFunc(l.names(), isLookalike)
	}
	return record
}
