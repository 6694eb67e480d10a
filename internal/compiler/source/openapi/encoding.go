package openapi

import (
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// payload is what a body's media type and schema say about it. Real specs let
// the two disagree, as with a string that is offered as a form, so both count.
type payload struct {
	// essence is the media type without its parameters.
	essence string
	flat    *tree.Node
	types   schema.TypeSet
}

// chooseEncoding gives a body its plan, and the schema of what the caller gives for that plan.
func (r *reader) chooseEncoding(b *body, declared string) {
	// Some specs list several media types in one key.
	media, _, _ := strings.Cut(declared, ",")
	p := payload{essence: httpsyntax.Essence(media), flat: r.defs.Flatten(b.schema), types: r.defs.Types(b.schema)}
	if !httpsyntax.ValidHeaderValue(media) || !strings.Contains(p.essence, "/") {
		p.essence = mediaAny
	}
	b.plan = &model.Body{Media: strings.TrimSpace(media), Encoding: p.encoding()}
	switch {
	case httpsyntax.IsRange(p.essence):
		b.plan.Media = p.concreteMedia(b.plan.Encoding)
	case b.plan.Encoding == model.EncodeMultipart:
		b.plan.Media = withoutBoundary(media)
	}

	isUntyped := p.types == schema.AnyType
	isPlainValue := !p.types.Has(schema.Object|schema.Array) && !isFile(p.flat)
	switch {
	case b.plan.Encoding == model.EncodeBinary:
		b.schema = fileSchema(p.flat, p.essence)
	case b.plan.Encoding == model.EncodeText && !isPlainValue:
		b.schema = textSchema(p.flat, "body", p.essence)
	case b.hasFields() && isUntyped:
		b.schema = p.flat.With("type", tree.NewString("object"))
	}
}

func (p payload) encoding() model.Encoding {
	switch {
	case p.isJSON():
		return model.EncodeJSON
	case p.essence == mediaForm && p.types.Has(schema.Object):
		return model.EncodeForm
	case isMultipart(p.essence) && p.types.Has(schema.Object):
		return model.EncodeMultipart
	case isMultipart(p.essence) && p.essence != mediaMultipart && p.types == schema.Array:
		return model.EncodeMultipart
	case p.isJSONLines():
		return model.EncodeJSONLines
	case p.isStructuredYAML():
		// JSON is YAML too.
		return model.EncodeJSON
	case httpsyntax.IsText(p.essence) || p.isVendorText():
		return model.EncodeText
	}
	return model.EncodeBinary
}

// isJSON takes a range such as */* for JSON, unless the schema is that of a file.
func (p payload) isJSON() bool {
	return httpsyntax.IsJSON(p.essence) || rankOf(p.essence) == rankRange && !isFile(p.flat)
}

func (p payload) isJSONLines() bool {
	return p.types == schema.Array && (strings.HasSuffix(p.essence, "ndjson") || strings.Contains(p.essence, "jsonl"))
}

func (p payload) isStructuredYAML() bool {
	return httpsyntax.IsText(p.essence) && strings.HasSuffix(p.essence, "yaml") && !p.types.Has(schema.String)
}

// isVendorText recognises a plain string under a type that only its vendor knows, such as application/vnd.flux.
func (p payload) isVendorText() bool {
	isBytes := isFile(p.flat) || p.flat.Get("format").Str() == "byte"
	return strings.HasPrefix(p.essence, "application/vnd") && p.types == schema.String && !isBytes
}

// concreteMedia returns the media type to send where the spec gives only a range.
func (p payload) concreteMedia(encoding model.Encoding) string {
	switch {
	case p.isJSON():
		return mediaJSON
	case encoding == model.EncodeMultipart:
		return mediaMultipart
	case encoding == model.EncodeText:
		return mediaText
	}
	return mediaBinary
}

// textSchema stands for a body or a part, such as XML, that the caller writes out.
func textSchema(flat *tree.Node, what, media string) *tree.Node {
	const mostFieldsNamed = 40
	note := "The " + what + " as " + media + " text."
	if names := flat.Get("properties").Keys(); len(names) > 0 {
		names = names[:min(len(names), mostFieldsNamed)]
		note += " Its fields: " + strings.Join(names, ", ") + "."
	}
	return schema.OfType("string").
		AddText("contentMediaType", media).
		AddText("description", descriptionWith(flat, note))
}

// descriptionWith returns a schema's description, if it has one, followed by a note.
func descriptionWith(flat *tree.Node, note string) string {
	return strings.TrimSpace(flat.Get("description").Str() + " " + note)
}
