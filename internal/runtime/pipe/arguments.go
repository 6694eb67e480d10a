package pipe

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/text/lazyregexp"
)

// A Place is where in a tool's arguments a value goes.
type Place struct {
	Path []string
	// Types are those that the value may have, or each item if IsList is set.
	Types  schema.TypeSet
	IsList bool
	// Base64 is set if the value is to be base64, as that of a file is.
	Base64 *base64.Encoding
	// IsDeclared is set if the schema's keywords say so, and not only its description.
	IsDeclared bool
}

// PlaceOf finds an argument by its name, which has dots if it lies inside another: "body.file".
func PlaceOf(tool *model.Tool, argument string) Place {
	defs := tool.Catalog.Defs
	place := Place{Path: strings.Split(argument, ".")}
	if tool.Input.At("properties", argument) != nil {
		place.Path = []string{argument}
	}
	s := tool.Input
	for _, name := range place.Path {
		s = defs.Part(s, tree.Object, name)
	}
	place.Types = defs.Types(s)
	place.Base64 = encodingOf(defs, s)
	place.IsDeclared = declaresBase64(defs.Flatten(s))
	if place.Types.Has(schema.Array) && !place.Types.Has(schema.String) {
		// A list is read whole from a file, unless it is a list of files.
		item := defs.Part(s, tree.Array, "0")
		place.Base64 = encodingOf(defs, item)
		place.IsList = place.Base64 != nil
	}
	return place
}

func declaresBase64(flat *tree.Node) bool {
	format := flat.Get("format").Str()
	return format == "byte" || strings.HasPrefix(format, "base64") || flat.Has("contentEncoding")
}

// A description may speak of base64 to rule it out, or to offer it beside plain text, which is then the safe choice.
var (
	deniesBase64 = lazyregexp.New(`(\b(not|no|never|without|non)|n't)( (be|need|to|for|use|using|in))*[ -]base64`)
	offersText   = lazyregexp.New(`\b(text|utf-?8)\W* or (as |in |a )?base64` +
		`|base64\S*( encoded)? or (as |in |a )?(plain|raw|text|utf-?8)`)
)

// encodingOf returns the base64 that a schema asks for, or nil. Many specs ask only in words.
func encodingOf(defs *schema.Defs, s *tree.Node) *base64.Encoding {
	for _, form := range append([]*tree.Node{s}, defs.Alternatives(s)...) {
		flat := defs.Flatten(form)
		format := flat.Get("format").Str()
		said := strings.ToLower(format + " " + flat.Get("contentEncoding").Str())
		if description := strings.ToLower(flat.Get("description").Str()); !offersText.MatchString(description) {
			said += " " + deniesBase64.ReplaceAllString(description, "")
		}
		switch {
		case !defs.Types(flat).Has(schema.String):
		case strings.Contains(said, "base64url"):
			return base64.URLEncoding
		case strings.Contains(said, "base64") || format == "byte" || format == "binary":
			return base64.StdEncoding
		}
	}
	return nil
}

// Fill returns the arguments with a value at the place. The fault is nil unless the place is taken.
func (p Place) Fill(args, value *tree.Node) (*tree.Node, *validate.Fault) {
	given := args.At(p.Path...)
	switch {
	case p.IsList && (isBlank(given) || given.Is(tree.Array)):
		value = tree.NewArray(append(slices.Clone(given.List()), value)...)
	case !isBlank(given):
		return args, &validate.Fault{Path: tree.Pointer(p.Path...), Message: "is given more than once; give it once"}
	}
	return with(args, p.Path, value), nil
}

// isBlank is true for what a typed Input has in a field that was not set.
func isBlank(value *tree.Node) bool {
	return value == nil || value.Is(tree.Null) || value.Is(tree.String) && value.Text == ""
}

// with sets a value at the end of a path. It leaves alone what is no object, for validation to find.
func with(object *tree.Node, path []string, value *tree.Node) *tree.Node {
	switch {
	case len(path) == 0:
		return value
	case object == nil || object.Is(tree.Null):
		object = tree.NewObject()
	case !object.Is(tree.Object):
		return object
	}
	return object.With(path[0], with(object.Get(path[0]), path[1:], value))
}

// Amend returns a caller's arguments with a placeholder for each upload, and with the stream switched on.
func (e *Ends) Amend(tool *model.Tool, args *tree.Node) (*tree.Node, []validate.Fault) {
	var faults []validate.Fault
	for _, upload := range e.Uploads {
		place := PlaceOf(tool, upload.Argument)
		upload.Base64, upload.IsDeclared = place.Base64, place.IsDeclared
		var fault *validate.Fault
		args, fault = place.Fill(args, tree.NewString(upload.Placeholder))
		if fault != nil {
			faults = append(faults, *fault)
		}
	}
	if stream := tool.Plan().Stream; e.OnlyEvents && stream != nil && isOffered(tool, stream.Switch) {
		args = with(args, stream.Switch, tree.NewBool(true))
	}
	return args, faults
}

// isOffered reports whether a caller may set an argument, which the config can take away.
func isOffered(tool *model.Tool, path []string) bool {
	return len(path) > 0 && model.PropertyAt(tool.Catalog.Defs, tool.Input, path) != nil
}
