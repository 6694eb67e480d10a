package openapi

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// withoutBoundary returns a multipart media type to which the runtime can add a
// boundary of its own. Other parameters, such as the type of multipart/related, stay.
func withoutBoundary(media string) string {
	kept := httpsyntax.Essence(media)
	if kept == mediaMultipart {
		return kept
	}
	for _, parameter := range strings.Split(media, ";")[1:] {
		name, value, _ := strings.Cut(strings.TrimSpace(parameter), "=")
		value = strings.Trim(value, `"`)
		isUsable := httpsyntax.ValidHeaderName(name) && value != "" && !strings.ContainsAny(value, `"\`)
		if isUsable && !strings.EqualFold(name, "boundary") {
			kept += "; " + name + `="` + value + `"`
		}
	}
	return kept
}

// setPartMedia reads the contentType of a part, which may be a list and may have ranges.
func setPartMedia(field *model.Field, declared string) {
	if isSendable(declared) {
		field.ContentType, _, _ = strings.Cut(strings.TrimSpace(declared), ",")
	}
	if strings.ContainsAny(declared, ",*") {
		field.Choices = strings.Join(mediaList(declared), ",")
	}
}

// orderParts keeps the parts in the spec's order where that has a meaning, as it has not in a form.
func (r *reader) orderParts(b *body) {
	if b.plan.Media == mediaMultipart {
		return
	}
	b.plan.Ordered = true
	ranks := map[string]int{}
	planned := map[string]bool{}
	for _, field := range b.plan.Fields {
		planned[field.Arg] = true
		planned[field.FilenameArg] = true
	}
	for i, property := range r.defs.Flatten(b.schema).Get("properties").Keys() {
		ranks[property] = i
		if !planned[property] {
			b.plan.Fields = append(b.plan.Fields, plainField(property))
		}
	}
	slices.SortStableFunc(b.plan.Fields, func(a, b model.Field) int { return cmp.Compare(ranks[a.Arg], ranks[b.Arg]) })
}

// readItemParts reads a multipart body that is a list, whose parts OpenAPI 3.2 describes by their position.
func (r *reader) readItemParts(b *body, content *tree.Node) error {
	flat := r.defs.Flatten(b.schema)
	encodings := content.Get("prefixEncoding")
	var prefix []*tree.Node
	for i := range max(len(encodings.List()), len(flat.Get("prefixItems").List())) {
		position := strconv.Itoa(i)
		item := cmp.Or(flat.At("prefixItems", position), flat.Get("items"))
		item, err := r.readItemPart(b, position, item, cmp.Or(encodings.At(position), content.Get("itemEncoding")))
		if err != nil {
			return err
		}
		prefix = append(prefix, item)
	}
	rest, err := r.readItemPart(b, model.OtherItems, flat.Get("items"), content.Get("itemEncoding"))
	b.schema = flat.With("items", rest)
	if prefix != nil {
		b.schema = b.schema.With("prefixItems", tree.NewArray(prefix...))
	}
	return err
}

// readItemPart adds the field for one position, and returns the schema of what the caller gives there.
func (r *reader) readItemPart(b *body, position string, s, encoding *tree.Node) (*tree.Node, error) {
	var declared openapi3.Encoding
	if err := r.decode(encoding, &declared, encodingKeys); err != nil {
		return nil, err
	}
	field := plainField(position)
	setPartMedia(&field, declared.ContentType)
	s = cmp.Or(s, tree.NewObject())
	if forms := r.filesOfPart(s, field); forms.single != nil {
		forms.mark(&field)
		s = forms.content(forms.single, &field)
	} else {
		s = r.asWrittenOut(s, field)
	}
	b.plan.Fields = append(b.plan.Fields, field)
	return s, nil
}

// filesOfPart finds the files in a part. From OpenAPI 3.1 on, a file is a schema with no type.
func (r *reader) filesOfPart(s *tree.Node, field model.Field) fileForms {
	if forms := r.fileFormsOf(s); forms.takesFiles() {
		return forms
	}
	hasMedia := field.ContentType != "" || field.Choices != ""
	if isJSON(field.ContentType) || s.IsFalse() {
		return fileForms{}
	}
	flat := r.defs.Flatten(s)
	if hasMedia && r.defs.Types(s) == schema.AnyType {
		return fileForms{single: flat}
	}
	if !hasMedia && (r.version < openAPI31 || field.Style != usualStyle) {
		return fileForms{}
	}
	// Authors also leave the type out for a plain value, so anything else may still be given.
	items := r.defs.Flatten(cmp.Or(flat.Get("items"), tree.NewObject()))
	switch {
	case saysNothing(flat):
		return fileForms{single: flat, orValue: true}
	case r.typesBesidesNull(s) == schema.Array && saysNothing(items) && !flat.Has("prefixItems"):
		return fileForms{list: flat.With("items", items), orValue: true}
	}
	return fileForms{}
}

// saysNothing reports whether a flat schema is silent on its values, but for their size. A sample shows a plain value.
func saysNothing(flat *tree.Node) bool {
	return schema.OnlyAnnotates(flat, "maxLength", "minLength") && !flat.Has("default", "examples")
}

// asWrittenOut returns the schema of a part that is no file. An object that is marked as XML is given as text.
func (r *reader) asWrittenOut(s *tree.Node, field model.Field) *tree.Node {
	media := httpsyntax.Essence(field.ContentType)
	if !strings.HasSuffix(media, "xml") {
		return s
	}
	flat := r.defs.Flatten(s)
	items := flat.Get("items")
	switch {
	case r.typesBesidesNull(s) == schema.Object:
		return textSchema(flat, "part", media)
	case r.typesBesidesNull(s) == schema.Array && r.typesBesidesNull(items) == schema.Object:
		return flat.With("items", textSchema(r.defs.Flatten(items), "part", media))
	}
	return s
}
