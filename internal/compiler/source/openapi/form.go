package openapi

import (
	"cmp"
	"slices"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

var encodingKeys = decodedKeys{
	texts: []string{"contentType", "style"},
	flags: []string{"explode", "allowReserved"},
}

// plainField returns the field of a property that is written in the usual way.
func plainField(name string) model.Field { return model.Field{Slot: model.Slot{Arg: name}} }

// addField lists a field in the plan, unless it is written in the usual way.
func (b *body) addField(field model.Field) {
	if field != plainField(field.Arg) {
		b.plan.Fields = append(b.plan.Fields, field)
	}
}

// readFields reads how the properties of a form or multipart body are written.
func (r *reader) readFields(b *body, encodings *tree.Node) error {
	if len(encodings.Entries()) == 0 {
		return nil
	}
	properties := r.defs.PartsOf(b.schema)
	for _, m := range encodings.Members {
		var declared openapi3.Encoding
		if err := r.decode(m.Value, &declared, encodingKeys); err != nil {
			return err
		}
		field := plainField(m.Key)
		field.AllowReserved = declared.AllowReserved
		if b.plan.Encoding == model.EncodeMultipart {
			setPartMedia(&field, declared.ContentType)
		}
		switch {
		case declared.Style != "" || declared.Explode != nil:
			style, explode := r.style(m.Value, model.InQuery, declared.SerializationMethod())
			field.Style = cmp.Or(style, model.StyleForm)
			field.Explode = explode
		case isJSON(declared.ContentType):
			// A string may hold JSON text already, which only its value can show.
			if r.typesBesidesNull(properties.Get(tree.Object, m.Key)) == schema.String {
				field.ContentType = cmp.Or(field.ContentType, mediaJSON)
			} else {
				field.Style = model.StyleJSON
			}
		}
		b.addField(field)
	}
	return nil
}

// swaggerForm makes a body of Swagger 2.0's formData parameters.
func (r *reader) swaggerForm(parameters []*parameter, consumes []string) *body {
	b := &body{plan: &model.Body{Media: mediaForm, Encoding: model.EncodeForm}}
	properties := tree.NewObject()
	var required []string
	anyRequired := false
	for _, p := range parameters {
		if !p.isInForm() {
			continue
		}
		properties.Add(p.Name, p.schema)
		if p.callerMustGive() {
			required = append(required, p.Name)
		}
		anyRequired = anyRequired || p.required
		b.addField(r.swaggerField(p))
	}
	b.schema = schema.OfType("object").Add("properties", properties).Add("required", tree.NewStrings(required))
	b.required = &anyRequired

	onlyMultipart := listsMedia(consumes, mediaMultipart) && !listsMedia(consumes, mediaForm)
	if onlyMultipart || r.hasFile(b.schema) {
		b.plan.Media = mediaMultipart
		b.plan.Encoding = model.EncodeMultipart
		r.markFiles(b)
	}
	return b
}

func (r *reader) swaggerField(p *parameter) model.Field {
	field := model.Field{Slot: model.Slot{Arg: p.Name, ItemStyle: p.ItemStyle}, Default: p.Default}
	// A field's usual way is to repeat its key, so a list that is joined must say how. Files are never joined.
	isJoinedList := !p.Explode && r.typesBesidesNull(p.schema) == schema.Array
	if isJoinedList && !r.holdsFiles(p.schema) {
		field.Style = cmp.Or(p.Style, model.StyleForm)
	}
	return field
}

func listsMedia(list []string, essence string) bool {
	return slices.ContainsFunc(list, func(media string) bool { return httpsyntax.Essence(media) == essence })
}
