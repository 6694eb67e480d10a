package openapi

import (
	"net/http"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// body is a request body in the one media type that will be sent.
type body struct {
	// plan has its Fields under their names on the wire, until they become arguments.
	plan        *model.Body
	schema      *tree.Node
	description string
	// content is the spec's object for the media type, or nil.
	content *tree.Node
	// listsProperties is set if the spec lists some for it, though all may be readOnly.
	listsProperties bool
	// required is nil if the spec does not say.
	required *bool
	// choices lists the media types that differ in meaning, the usual one among them.
	choices []choice
	// upload is the multipart form that has files, where the usual form is another. It may be nil.
	upload *body
	// needs has the properties that an upload requires.
	needs schema.NameSet
}

// hasOtherForms reports whether the body brings arguments besides its own.
func (b *body) hasOtherForms() bool { return b.choices != nil || b.upload != nil }

// isOptional reports whether a call may send no body at all. By OpenAPI's
// rules that is the default, but most authors just forget to say required.
// So only a GET, HEAD or DELETE is taken to have none unless the caller gives one.
func (b *body) isOptional(method string) bool {
	if b.required != nil {
		return !*b.required
	}
	return method == http.MethodGet || method == http.MethodHead || method == http.MethodDelete
}

// isExpected reports whether the bindings have values, and not pointers, for
// what the body requires. A DELETE that declares such members nearly always needs them.
func (b *body) isExpected(method string) bool {
	return !b.isOptional(method) || b.required == nil && method == http.MethodDelete
}

// hasFields reports whether each property of the body is written on its own.
func (b *body) hasFields() bool {
	return b.plan.Encoding == model.EncodeForm || b.plan.Encoding == model.EncodeMultipart
}

// requestBody returns the operation's body, or nil if it has none.
func (r *reader) requestBody(op *operation, parameters []*parameter) (*body, error) {
	if i := slices.IndexFunc(parameters, (*parameter).isInBody); i >= 0 {
		return r.swaggerBody(op, parameters[i])
	}
	if slices.ContainsFunc(parameters, (*parameter).isInForm) {
		return r.swaggerForm(parameters, r.swaggerMedia(op, "consumes")), nil
	}
	reference := op.node.Get("requestBody")
	source, err := r.doc.Deref(reference)
	if err != nil {
		return nil, err
	}
	if source == nil || source.Is(tree.Null) {
		return nil, nil
	}
	if !source.Is(tree.Object) {
		return nil, diag.Errorf(r.doc.Place(source), "requestBody must be an object, not %s", source.Kind.Phrase())
	}
	offers, err := r.dereferenced(source.Get("content").Entries())
	if err != nil {
		return nil, err
	}
	if len(offers) == 0 {
		r.doc.Warn(source, "the request body names no media type under content; none is sent")
		return nil, nil
	}
	return r.bodyOf(op, source, sharedName(reference), offers)
}

// dereferenced returns the members with the $refs of their values followed.
func (r *reader) dereferenced(members []tree.Member) ([]tree.Member, error) {
	followed := make([]tree.Member, len(members))
	for i, m := range members {
		value, err := r.doc.Deref(m.Value)
		if err != nil {
			return nil, err
		}
		followed[i] = tree.Member{Key: m.Key, Value: value}
	}
	return followed, nil
}

// swaggerBody reads Swagger 2.0's body parameter, which has one schema for all its media types.
func (r *reader) swaggerBody(op *operation, p *parameter) (*body, error) {
	consumes := r.swaggerMedia(op, "consumes")
	if len(consumes) == 0 {
		consumes = []string{mediaJSON}
	}
	content := tree.NewObject().Add("schema", p.source.Get("schema"))
	offers := make([]tree.Member, len(consumes))
	for i, media := range consumes {
		offers[i] = tree.Member{Key: media, Value: content}
	}
	return r.bodyOf(op, p.source, p.shared, offers)
}

// bodyOf reads a body in the best of the media types that are offered for it, and what the others add.
func (r *reader) bodyOf(op *operation, source *tree.Node, shared string, offers []tree.Member) (*body, error) {
	best := bestOffer(offers)
	s, err := r.schemas.Shared(shared, "body", offeredSchema(best.Value))
	if err != nil {
		return nil, err
	}
	stated := r.schemas.ForInput(s)
	b := &body{
		schema:          stated,
		description:     descriptionOf(source),
		content:         best.Value,
		listsProperties: len(r.defs.Flatten(s).Get("properties").Entries()) > 0,
		required:        statedFlag(source.Get("required")),
	}
	// A form cannot carry a file, so where both are offered, files decide.
	multipart := slices.IndexFunc(offers, func(m tree.Member) bool {
		return httpsyntax.Essence(m.Key) == mediaMultipart
	})
	if multipart >= 0 && httpsyntax.Essence(best.Key) == mediaForm && r.hasFile(b.schema) {
		best.Key = offers[multipart].Key
	}
	if err := r.readEncoding(b, best); err != nil {
		return nil, err
	}
	menu := offerReader{reader: r, method: op.method, body: b, best: best, stated: stated}
	b.choices = menu.choices(offers)
	if multipart >= 0 && b.plan.Encoding != model.EncodeMultipart {
		b.upload = menu.upload(offers[multipart])
	}
	return b, nil
}

// readEncoding gives a body the plan for one offer.
func (r *reader) readEncoding(b *body, offer tree.Member) error {
	r.chooseEncoding(b, offer.Key)
	isMultipart := b.plan.Encoding == model.EncodeMultipart
	switch {
	case !b.hasFields():
		return nil
	case isMultipart && r.typesBesidesNull(b.schema) == schema.Array:
		return r.readItemParts(b, offer.Value)
	}
	if err := r.readFields(b, offer.Value.Get("encoding")); err != nil {
		return err
	}
	if isMultipart {
		r.markFiles(b)
		r.orderParts(b)
	}
	return nil
}

// offeredSchema returns the source schema of a media type. OpenAPI 3.2 may give only that of a stream's items.
func offeredSchema(content *tree.Node) *tree.Node {
	item := content.Get("itemSchema")
	if item != nil && !content.Has("schema") {
		return schema.OfType("array").Add("items", item)
	}
	return content.Get("schema")
}
