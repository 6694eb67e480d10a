package openapi

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

// mostChoicesListed is how many media types the argument that names one has as an enum.
const mostChoicesListed = 12

// addOtherForms adds the arguments for a body's other media types. They are
// optional, and are named last, so that a further media type changes no argument that there is.
func (r *reader) addOtherForms(in *input, b *body) {
	if !b.hasOtherForms() {
		return
	}
	namer := newArgumentNamer(in.properties.Keys()...)
	if b.upload != nil {
		r.addUpload(in, b, namer)
	}
	if b.choices == nil {
		return
	}
	if shapes := b.otherShapes(); shapes != nil && b.plan.Arg == "" {
		b.plan.WholeArg = namer.takeOrQualify("body")
		in.add(b.plan.WholeArg, wholeBodySchema(shapes), false)
	} else if b.plan.Arg != "" {
		r.widen(in, b, shapes)
	}
	for _, c := range b.choices {
		b.plan.Offers = append(b.plan.Offers, c.Offer)
	}
	if len(b.choices) > 1 || httpsyntax.IsRange(b.choices[0].Media) {
		b.plan.MediaArg = namer.takeOrQualify("content_type")
		in.add(b.plan.MediaArg, mediaSchema(b.plan), false)
	}
}

// otherShapes returns the schemas of the bodies that the usual form cannot hold, each once.
func (b *body) otherShapes() []*tree.Node {
	var shapes []*tree.Node
	for _, c := range b.choices {
		if c.schema != nil && !tree.Contains(shapes, c.schema) {
			shapes = append(shapes, c.schema)
		}
	}
	return shapes
}

func wholeBodySchema(shapes []*tree.Node) *tree.Node {
	const note = "The whole body, in place of the arguments that are its properties."
	s := shapes[0]
	if len(shapes) > 1 {
		s = schema.AnyOf(shapes...)
	}
	return withDescription(s, descriptionWith(s, note))
}

// widen lets the argument that holds a body have the other shapes too.
func (r *reader) widen(in *input, b *body, shapes []*tree.Node) {
	usual := in.properties.Get(b.plan.Arg)
	usualTypes := r.defs.Types(usual)
	for i, c := range b.choices {
		// An object that the usual media type can have keeps it.
		if c.Shape == schema.Object.Label() && usualTypes.Has(schema.Object) {
			b.choices[i].Shape = ""
		}
	}
	if shapes == nil || schema.OnlyAnnotates(r.defs.Flatten(usual)) {
		return
	}
	b.plan.Widened = true
	wider := schema.AnyOf(slices.Concat([]*tree.Node{usual}, shapes)...)
	wider.AddText("description", r.defs.Flatten(usual).Get("description").Str())
	in.properties.Set(b.plan.Arg, wider)
}

// mediaSchema returns the schema of the argument that names a media type.
func mediaSchema(plan *model.Body) *tree.Node {
	var all, binary []string
	for _, offer := range plan.Offers {
		all = append(all, offer.Media)
		if offer.Encoding == model.EncodeBinary {
			binary = append(binary, offer.Media)
		}
	}
	s := schema.OfType("string")
	note := "The body's media type"
	if len(all) > mostChoicesListed || slices.ContainsFunc(all, httpsyntax.IsRange) {
		note += ", within " + phrase.List(all, mostChoicesListed)
	} else {
		s.Add("enum", tree.NewStrings(all))
	}
	note += ". " + whenUnnamed(plan)
	if binary != nil && plan.Encoding == model.EncodeText {
		note += " For " + phrase.List(binary, mostChoicesListed) + " the body is base64."
	}
	return s.AddText("description", note)
}

// whenUnnamed says what is sent if the caller names no media type.
func whenUnnamed(plan *model.Body) string {
	if plan.Encoding == model.EncodeBinary {
		return "If left out, it is told from the content, or else is " + plan.Media + "."
	}
	cases := []string{plan.Media}
	seen := map[string]bool{"": true}
	for _, offer := range plan.Offers {
		switch {
		case seen[offer.Shape] || offer.Media == plan.Media:
		case offer.Encoding == model.EncodeBinary:
			cases = append(cases, "for a file what its content shows")
		default:
			cases = append(cases, "for "+schema.TypeNamed(offer.Shape).Phrase()+" "+offer.Media)
		}
		seen[offer.Shape] = true
	}
	return "If left out, it is " + strings.Join(cases, ", or ") + "."
}
