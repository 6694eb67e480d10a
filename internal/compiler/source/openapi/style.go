package openapi

import (
	"cmp"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const (
	// usualStyle is how the model says that a value has the default style of its place.
	usualStyle model.Style = ""
	// styleCookie is OpenAPI 3.2's form style without percent-encoding.
	styleCookie model.Style = "cookie"
)

// readParameterStyle reads how a parameter's value is written. media is that of its content, or "".
func (r *reader) readParameterStyle(p *parameter, declared *openapi3.Parameter, media string) error {
	switch {
	case httpsyntax.IsJSON(media):
		p.Style = model.StyleJSON
	case p.In == model.InQueryString:
		// The value is the whole query, which has no style.
	case r.hasCollectionFormat(p.In):
		p.readCollectionFormat()
	default:
		method, err := declared.SerializationMethod()
		if err != nil {
			return diag.Errorf(r.doc.Place(p.source.Get("in")),
				"a parameter cannot be in %q; use path, query, header or cookie", declared.In)
		}
		p.Style, p.Explode = r.style(p.source, p.In, method)
	}
	// How parts are joined means nothing for a scalar, so the manifest need not say.
	if !r.defs.Types(p.schema).Has(schema.Array | schema.Object) {
		p.Explode = false
	}
	return nil
}

// hasCollectionFormat reports whether a parameter in this place follows Swagger 2.0's rules.
func (r *reader) hasCollectionFormat(in model.Location) bool {
	switch in {
	case inForm:
		return true
	case model.InPath, model.InQuery, model.InHeader:
		return r.version == swagger2
	}
	return false
}

func (p *parameter) readCollectionFormat() {
	p.Style, p.Explode = collectionFormat(p.source)
	items := p.source.Get("items")
	if items.Get("type").Str() == "array" {
		inner, _ := collectionFormat(items)
		p.ItemStyle = cmp.Or(inner, model.StyleForm)
	}
}

// collectionFormat reads Swagger 2.0's way to write a list, which is with commas unless stated.
func collectionFormat(source *tree.Node) (style model.Style, explode bool) {
	switch source.Get("collectionFormat").Str() {
	case "ssv":
		return model.StyleSpace, false
	case "tsv":
		return model.StyleTab, false
	case "pipes":
		return model.StylePipe, false
	case "multi":
		return usualStyle, true
	}
	return usualStyle, false
}

// style returns the model's form of the way that OpenAPI 3 says a value is written.
func (r *reader) style(
	source *tree.Node, in model.Location, method *openapi3.SerializationMethod,
) (style model.Style, explode bool) {
	style = model.Style(method.Style)
	switch style {
	case model.StyleLabel, model.StyleMatrix:
		if in == model.InPath {
			return style, method.Explode
		}
	case model.StyleSpace, model.StylePipe, model.StyleTab, model.StyleDeep:
		if in == model.InQuery {
			return style, method.Explode
		}
	case model.StyleSimple:
		// A query has no such style, and what its author means is a list with commas.
		if in == model.InQuery {
			return usualStyle, source.Get("explode").IsTrue()
		}
		return usualStyle, method.Explode
	case model.StyleForm, styleCookie:
		return usualStyle, method.Explode
	}
	at := cmp.Or(source.Get("style"), source)
	r.doc.Warn(at, "the style %q does not apply in a %s; the default is used", style, in)
	return usualStyle, method.Explode
}
