package workbench

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/prose"
)

// An Outline is a schema as a person thinks of it, with its references followed and its
// allOf merged. Its first shape is the root. Shapes refer to one another by their index,
// so a schema that contains itself has an outline of finite size.
type Outline []*Shape

// Kind says which control edits a value.
type Kind string

// The kinds of shape.
const (
	Text    Kind = "string"
	Integer Kind = "integer"
	Number  Kind = "number"
	Choice  Kind = "choice"
	File    Kind = "file"
	List    Kind = "list"
	Object  Kind = "object"
	Union   Kind = "union"
	// JSON is for what no other control suits, such as a tuple.
	JSON Kind = "json"
)

// A Shape describes the values of one schema.
type Shape struct {
	Kind Kind `json:"kind"`
	// Label names the type in a few words: "list of integer".
	Label    string `json:"label"`
	Nullable bool   `json:"nullable,omitempty"`
	// NotEmpty is set if "", [] or {} would be refused.
	NotEmpty bool `json:"notEmpty,omitempty"`
	// Rules words the constraints: "at least 1".
	Rules []string `json:"rules,omitempty"`

	// Choices holds JSON texts.
	Choices []string `json:"choices,omitempty"`
	// Media is the type of a file.
	Media  string  `json:"media,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Each is the shape of a list's items, or of the members that an object invites besides its fields.
	Each     *int      `json:"each,omitempty"`
	Variants []Variant `json:"variants,omitempty"`
}

// A Field is a member that an object lists.
type Field struct {
	Name       string   `json:"name"`
	Shape      int      `json:"shape"`
	Required   bool     `json:"required,omitempty"`
	Deprecated bool     `json:"deprecated,omitempty"`
	About      []string `json:"about,omitempty"`
	// Default is JSON text.
	Default string `json:"default,omitempty"`
	// NamedBy is the field beside a file that takes the file's name.
	NamedBy string `json:"namedBy,omitempty"`
}

// A Variant is one way to fit a union. Its shape is never a union.
type Variant struct {
	Label string `json:"label"`
	Shape int    `json:"shape"`
}

// mostShapes ends the walk of a schema whose merged parts keep making new ones. Stripe's outputs have about 1,000.
const mostShapes = 20_000

// OutlineOf returns the outline of a schema.
func OutlineOf(defs *schema.Defs, root *tree.Node) Outline {
	o := outliner{defs: defs, indexes: map[string]int{}}
	o.indexOf(root)
	var outline Outline
	// Each shape may add further schemas, so the nearest come first.
	for len(outline) < len(o.pending) {
		shape := &Shape{Kind: JSON, Label: "JSON"}
		if len(outline) < mostShapes {
			shape = o.pending[len(outline)]()
		}
		outline = append(outline, shape)
	}
	return outline
}

// An outliner does the work of one OutlineOf.
type outliner struct {
	defs *schema.Defs
	// pending has a function for each shape that makes it.
	pending []func() *Shape
	// indexes maps the text of a schema to the index of its shape.
	indexes map[string]int
}

// indexOf returns the index that a schema's shape has or will have. A nil schema takes any value.
func (o *outliner) indexOf(s *tree.Node) int {
	if !s.Is(tree.Object) {
		s = tree.NewObject()
	}
	// These belong to a field, and would keep fields from sharing a shape.
	s = s.Without("description", "default", "examples", "deprecated")
	return o.reserve(s.String(), func() *Shape { return o.shapeOf(s) })
}

func (o *outliner) indexOfWay(w way) int {
	return o.reserve("way "+w.flat.Without("description").String(), func() *Shape {
		shape := o.plainShapeOf(w)
		shape.Label = o.typeOf(w, labelDepth)
		return shape
	})
}

func (o *outliner) reserve(key string, build func() *Shape) int {
	index, known := o.indexes[key]
	if !known {
		index = len(o.pending)
		o.indexes[key] = index
		o.pending = append(o.pending, build)
	}
	return index
}

func (o *outliner) shapeOf(s *tree.Node) *Shape {
	ways := o.waysOf(s)
	shape := &Shape{Kind: Choice}
	switch {
	case len(ways) == 1:
		shape = o.plainShapeOf(ways[0])
	case len(ways) > 1:
		shape = &Shape{Kind: Union}
		for i, label := range o.variantLabels(ways) {
			shape.Variants = append(shape.Variants, Variant{Label: label, Shape: o.indexOfWay(ways[i])})
		}
	}
	shape.Nullable = o.defs.Types(s).Has(schema.Null)
	shape.Label = o.labelOf(s, labelDepth)
	return shape
}

func (o *outliner) plainShapeOf(w way) *Shape {
	shape := &Shape{Kind: w.kind(), Rules: rulesOf(w), NotEmpty: refusesEmpty(w)}
	switch shape.Kind {
	case Choice:
		shape.Choices = w.choices()
	case File:
		shape.Media = w.flat.Get("contentMediaType").Str()
	case List:
		shape.Each = new(o.indexOf(w.flat.Get("items")))
	case Object:
		shape.Fields = o.fieldsOf(w.flat)
		shape.Each = o.furtherMembersOf(w.flat)
	}
	return shape
}

// fieldsOf also lists a member that is required and not described, since it could not be given otherwise.
func (o *outliner) fieldsOf(flat *tree.Node) []Field {
	var fields []Field
	required := schema.Required(flat)
	for _, property := range flat.Get("properties").Entries() {
		if property.Value.IsFalse() {
			continue
		}
		own := o.defs.Flatten(property.Value)
		field := Field{
			Name:       property.Key,
			Shape:      o.indexOf(property.Value),
			Required:   required.Has(property.Key),
			Deprecated: own.Get("deprecated").IsTrue(),
			About:      prose.Paragraphs(own.Get("description").Str()),
		}
		if given := own.Get("default"); given != nil {
			field.Default = given.String()
		}
		fields = append(fields, field)
	}
	listed := schema.Properties(flat)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(flat.Get("required").Strings()))) {
		if !listed.Has(name) {
			shape := o.indexOf(flat.Get("additionalProperties"))
			fields = append(fields, Field{Name: name, Shape: shape, Required: true})
		}
	}
	return fields
}

func (o *outliner) furtherMembersOf(flat *tree.Node) *int {
	patterns := flat.Get("patternProperties").Entries()
	switch {
	case len(patterns) == 1 && schema.IsClosed(flat):
		return new(o.indexOf(patterns[0].Value))
	case len(patterns) > 0:
		return new(o.indexOf(nil))
	case schema.IsClosed(flat):
		return nil
	case flat.Has("properties") && !schema.IsOpen(flat):
		// Most objects are open only because their authors did not close them. The JSON view can still add to one.
		return nil
	}
	return new(o.indexOf(flat.Get("additionalProperties")))
}

// A way is one way to fit a schema, other than by being null: a flat schema of one type.
type way struct {
	flat  *tree.Node
	types schema.TypeSet
}

// singleTypes has text first, because a union starts as its first way, and text takes whatever is typed.
var singleTypes = []schema.TypeSet{schema.String, schema.Number, schema.Boolean, schema.Array, schema.Object}

func (o *outliner) waysOf(s *tree.Node) []way {
	var ways []way
	for _, flat := range o.alternativesOf(s) {
		types := o.defs.Types(flat) &^ schema.Null
		if schema.Values(flat) != nil && types != 0 {
			ways = append(ways, way{flat: flat, types: types})
			continue
		}
		for _, single := range singleTypes {
			if !types.Has(single) {
				continue
			}
			w := way{flat: flat.With("type", (types & single).Keyword()), types: types & single}
			ways = append(ways, w)
			// Base64 of no stated type may be a short key that is pasted, or a file.
			if w.isBase64() && w.kind() == Text {
				w.flat = w.flat.With("contentMediaType", tree.NewString("application/octet-stream"))
				ways = append(ways, w)
			}
		}
	}
	return ways
}

// alternativesOf leaves out a union whose branches only say which of an object's own members are needed.
func (o *outliner) alternativesOf(s *tree.Node) []*tree.Node {
	flat := o.defs.Flatten(s)
	addsMore := func(branch *tree.Node) bool { return !schema.OnlyAnnotates(branch, "required") }
	if !slices.ContainsFunc(schema.Branches(flat), addsMore) {
		return []*tree.Node{flat.Without("anyOf", "oneOf")}
	}
	return o.defs.Alternatives(s)
}

func (w way) isBase64() bool {
	return w.types == schema.String && strings.EqualFold(w.flat.Get("contentEncoding").Str(), "base64")
}

func (w way) kind() Kind {
	switch {
	case schema.Values(w.flat) != nil || w.types == schema.Boolean:
		return Choice
	case w.isBase64() && w.flat.Has("contentMediaType"):
		return File
	case w.types == schema.String:
		return Text
	case w.types == schema.Integer:
		return Integer
	case w.types == schema.Object:
		return Object
	case w.types != schema.Array:
		return Number
	case w.flat.Has("prefixItems"):
		return JSON
	}
	return List
}

func (w way) choices() []string {
	values := schema.Values(w.flat)
	if values == nil {
		return []string{"true", "false"}
	}
	var choices []string
	for _, value := range values {
		if !value.Is(tree.Null) {
			choices = append(choices, value.String())
		}
	}
	return choices
}
