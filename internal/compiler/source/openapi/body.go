package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const (
	mediaJSON      = "application/json"
	mediaForm      = "application/x-www-form-urlencoded"
	mediaMultipart = "multipart/form-data"
	mediaBinary    = "application/octet-stream"
)

// body is a request body in the one media type that will be sent.
type body struct {
	// plan's Fields are under their names on the wire.
	plan        *model.Body
	schema      *tree.Node
	description string
	// listed is set if the spec lists properties for it, though all may be readOnly.
	listed bool
	// required is nil if the spec does not say.
	required *bool
}

// requestBody returns the operation's body, or nil if it has none.
func (r *reader) requestBody(op *operation, parameters []*parameter) (*body, error) {
	consumes := stringList(cmp.Or(op.node.Get("consumes"), r.root.Get("consumes")))
	if i := slices.IndexFunc(parameters, func(p *parameter) bool { return p.In == inBody }); i >= 0 {
		content := tree.NewObject()
		if len(consumes) == 0 {
			consumes = []string{mediaJSON}
		}
		for _, media := range consumes {
			content.Set(media, tree.NewObject().Add("schema", parameters[i].source.Get("schema")))
		}
		return r.content(parameters[i].source.With("content", content), parameters[i].shared)
	}
	if slices.ContainsFunc(parameters, func(p *parameter) bool { return p.In == inForm }) {
		return r.swaggerForm(parameters, consumes), nil
	}
	source, err := r.doc.Deref(op.node.Get("requestBody"))
	if err != nil || source == nil || source.Is(tree.Null) {
		return nil, err
	}
	if !source.Is(tree.Object) {
		return nil, diag.Errorf(r.doc.Place(source), "requestBody must be an object, not %s", source.Kind.Phrase())
	}
	if len(source.Get("content").Entries()) == 0 {
		r.doc.Warn(source, "the request body names no media type under content; none is sent")
		return nil, nil
	}
	return r.content(source, sharedName(op.node.Get("requestBody")))
}

// preference ranks media types: JSON, then what can be built from JSON, then the rest.
func preference(media string) int {
	switch media = httpsyntax.Essence(media); {
	case media == mediaJSON:
		return 0
	case httpsyntax.IsJSON(media) && !strings.Contains(media, "*") && !strings.Contains(media, "patch"):
		return 1
	case httpsyntax.IsJSON(media):
		return 2
	case media == "*/*" || media == "application/*":
		return 3
	case media == mediaForm:
		return 4
	case strings.HasPrefix(media, "multipart/"):
		return 5
	case httpsyntax.IsText(media):
		return 6
	}
	return 7
}

func (r *reader) content(source *tree.Node, shared string) (*body, error) {
	offers := slices.Clone(source.Get("content").Members)
	for i := range offers {
		var err error
		if offers[i].Value, err = r.doc.Deref(offers[i].Value); err != nil {
			return nil, err
		}
	}
	offer := slices.MinFunc(offers, func(a, b tree.Member) int { return preference(a.Key) - preference(b.Key) })
	declared := offer.Value.Get("schema")
	if item := offer.Value.Get("itemSchema"); declared == nil && item != nil {
		declared = schema.OfType("array").Add("items", item)
	}
	s, err := r.schemas.Shared(shared, "body", declared)
	if err != nil {
		return nil, err
	}
	b := &body{schema: r.schemas.ForInput(s), description: strings.TrimSpace(source.Get("description").Str()), required: hint(source.Get("required"))}
	b.listed = len(r.schemas.Defs.Flatten(s).Get("properties").Entries()) > 0
	// A form cannot carry a file, so where both are offered, files decide.
	if i := slices.IndexFunc(offers, func(m tree.Member) bool { return httpsyntax.Essence(m.Key) == mediaMultipart }); i >= 0 && httpsyntax.Essence(offer.Key) == mediaForm && r.hasFile(b.schema) {
		offer.Key = offers[i].Key
	}
	r.chooseEncoding(b, offer.Key)
	if b.plan.Encoding == model.EncodeForm || b.plan.Encoding == model.EncodeMultipart {
		return b, r.fields(b, offer.Value.Get("encoding"))
	}
	return b, nil
}

func (r *reader) chooseEncoding(b *body, declared string) {
	flat, types := r.schemas.Defs.Flatten(b.schema), r.schemas.Defs.Types(b.schema)
	media, _, _ := strings.Cut(declared, ",")
	kind := httpsyntax.Essence(media)
	if !httpsyntax.ValidHeaderValue(media) || !strings.Contains(kind, "/") {
		kind = "*/*"
	}
	plan := &model.Body{Media: strings.TrimSpace(media)}
	structured := !types.Has(schema.String) || types == schema.AnyType
	fallback := mediaBinary
	switch {
	case httpsyntax.IsJSON(kind) || preference(kind) == 3 && !isFile(flat):
		plan.Encoding, fallback = model.EncodeJSON, mediaJSON
	case kind == mediaForm && types.Has(schema.Object):
		plan.Encoding = model.EncodeForm
	case strings.HasPrefix(kind, "multipart/") && types.Has(schema.Object):
		plan.Encoding, plan.Media, fallback = model.EncodeMultipart, kind, mediaMultipart
	case types == schema.Array && (strings.HasSuffix(kind, "ndjson") || strings.Contains(kind, "jsonl")):
		plan.Encoding = model.EncodeJSONLines
	case httpsyntax.IsText(kind) && types != schema.AnyType && structured && strings.HasSuffix(kind, "yaml"):
		plan.Encoding = model.EncodeJSON // JSON is YAML
	case httpsyntax.IsText(kind) || types == schema.String && !isFile(flat) && kind != mediaBinary && flat.Get("format").Str() != "byte" && strings.HasPrefix(kind, "application/vnd"):
		plan.Encoding, fallback = model.EncodeText, "text/plain"
		if types == schema.AnyType || types.Has(schema.Object|schema.Array) || isFile(flat) {
			b.schema = textSchema(kind, flat)
		}
	default:
		plan.Encoding, b.schema = model.EncodeBinary, fileSchema(flat, kind)
	}
	if strings.Contains(kind, "*") {
		plan.Media = fallback
	}
	if b.plan = plan; types == schema.AnyType && (plan.Encoding == model.EncodeForm || plan.Encoding == model.EncodeMultipart) {
		b.schema = flat.With("type", tree.NewString("object"))
	}
}

// textSchema stands for a body, such as XML, that the caller writes out.
func textSchema(media string, flat *tree.Node) *tree.Node {
	description := "The body as " + media + " text."
	if names := flat.Get("properties").Keys(); len(names) > 0 {
		description += " Its fields: " + strings.Join(names[:min(len(names), 40)], ", ") + "."
	}
	return schema.OfType("string").AddText("contentMediaType", media).AddText("description", strings.TrimSpace(flat.Get("description").Str()+" "+description))
}

// fields reads how the properties of a form or multipart body are written.
func (r *reader) fields(b *body, encodings *tree.Node) error {
	for _, m := range encodings.Entries() {
		var declared openapi3.Encoding
		if err := r.decode(m.Value, &declared, []string{"contentType", "style"}, []string{"explode", "allowReserved"}); err != nil {
			return err
		}
		field := model.Field{Slot: model.Slot{Arg: m.Key, AllowReserved: declared.AllowReserved}}
		if media := httpsyntax.Essence(declared.ContentType); httpsyntax.ValidHeaderValue(declared.ContentType) && !strings.Contains(media, "*") && b.plan.Encoding == model.EncodeMultipart {
			field.ContentType, _, _ = strings.Cut(strings.TrimSpace(declared.ContentType), ",")
		}
		if declared.Style != "" || declared.Explode != nil {
			style, explode := r.style(m.Value, model.InQuery, declared.SerializationMethod())
			field.Style, field.Explode = cmp.Or(style, model.StyleForm), explode
		} else if httpsyntax.IsJSON(httpsyntax.Essence(declared.ContentType)) && r.schemas.Defs.Types(r.schemas.Defs.Part(b.schema, tree.Object, m.Key))&^schema.Null != schema.String {
			field.Style = model.StyleJSON
		}
		if field != (model.Field{Slot: model.Slot{Arg: m.Key}}) {
			b.plan.Fields = append(b.plan.Fields, field)
		}
	}
	if b.plan.Encoding == model.EncodeMultipart {
		b.schema = r.withFiles(b.plan, b.schema, 0)
	}
	return nil
}

// swaggerForm makes a body of Swagger 2.0's formData parameters.
func (r *reader) swaggerForm(parameters []*parameter, consumes []string) *body {
	b := &body{plan: &model.Body{Media: mediaForm, Encoding: model.EncodeForm}}
	properties, required := tree.NewObject(), tree.NewArray()
	for _, p := range parameters {
		if p.In != inForm {
			continue
		}
		if properties.Add(p.Name, p.schema); p.required && p.Default == nil {
			required.Items = append(required.Items, tree.NewString(p.Name))
		}
		field := model.Field{Slot: model.Slot{Arg: p.Name, ItemStyle: p.ItemStyle}, Default: p.Default}
		if !r.holdsFiles(p.schema) && !p.Explode && r.schemas.Defs.Types(p.schema)&^schema.Null == schema.Array {
			field.Style = cmp.Or(p.Style, model.StyleForm)
		}
		if field != (model.Field{Slot: model.Slot{Arg: p.Name}}) {
			b.plan.Fields = append(b.plan.Fields, field)
		}
	}
	b.schema, b.required = schema.OfType("object").Add("properties", properties).Add("required", required), new(slices.ContainsFunc(parameters, func(p *parameter) bool { return p.In == inForm && p.required }))
	offers := func(media string) bool {
		return slices.ContainsFunc(consumes, func(offer string) bool { return httpsyntax.Essence(offer) == media })
	}
	if r.hasFile(b.schema) || offers(mediaMultipart) && !offers(mediaForm) {
		b.plan.Media, b.plan.Encoding = mediaMultipart, model.EncodeMultipart
		b.schema = r.withFiles(b.plan, b.schema, 0)
	}
	return b
}
