package openapi

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// choice is a media type that means something else than the other ones that a body can have.
type choice struct {
	model.Offer
	// schema is nil unless the usual form of the body cannot hold this one.
	schema *tree.Node
}

// offerReader reads what a body's other media types add to the best one. Most
// add nothing: XML or a form beside JSON is the same data in another syntax.
type offerReader struct {
	*reader
	method string
	body   *body
	best   tree.Member
	// stated is the schema of the best offer, before an encoding made text or base64 of it.
	stated *tree.Node
}

// schemaOf returns an offer's schema. One that cannot be read costs only that offer, and gives nil.
func (o offerReader) schemaOf(offer tree.Member) *tree.Node {
	if o.hasUsualSchema(offer) {
		return o.stated
	}
	s, err := o.schemas.Schema(offeredSchema(offer.Value))
	if err != nil {
		o.warn(err, "the body cannot be sent as "+httpsyntax.Essence(offer.Key))
		return nil
	}
	return o.schemas.ForInput(s)
}

func (o offerReader) hasUsualSchema(offer tree.Member) bool {
	own, usual := offeredSchema(offer.Value), offeredSchema(o.best.Value)
	return own == usual || own != nil && usual != nil && tree.Equal(own, usual)
}

// choices returns the media types among which a call chooses, or nil if there is nothing to choose.
func (o offerReader) choices(declared []tree.Member) []choice {
	plan := o.body.plan
	if len(declared) == 1 && !strings.ContainsAny(o.best.Key, ",*") && !isJSONPatch(o.best.Key) {
		return nil
	}
	offers := o.singleOffers(declared)
	var choices []choice
	switch plan.Encoding {
	case model.EncodeBinary, model.EncodeText:
		choices = o.rawChoices(offers)
	case model.EncodeJSON:
		choices = o.jsonChoices(offers)
	}
	if len(choices) != 1 {
		return choices
	}
	only := choices[0]
	if only.schema == nil && !httpsyntax.IsRange(only.Media) {
		return nil
	}
	return choices
}

// singleOffers returns an offer for each media type, though a key may list several. The best is first.
func (o offerReader) singleOffers(declared []tree.Member) []tree.Member {
	var offers []tree.Member
	seen := map[string]bool{}
	for _, offer := range slices.Concat([]tree.Member{o.best}, declared) {
		for _, media := range mediaList(offer.Key) {
			// A charset changes no meaning.
			meaning, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(media, " ", "")), ";charset=")
			if !seen[meaning] {
				offers = append(offers, tree.Member{Key: media, Value: offer.Value})
			}
			seen[meaning] = true
		}
	}
	return offers
}

// rawEncoding returns EncodeBinary or EncodeText if an offer is sent as the caller gives it, and otherwise "".
func (o offerReader) rawEncoding(offer tree.Member) model.Encoding {
	essence := httpsyntax.Essence(offer.Key)
	if httpsyntax.IsJSON(essence) || isMultipart(essence) || essence == mediaForm {
		return ""
	}
	s := o.schemaOf(offer)
	p := payload{essence: essence, flat: o.defs.Flatten(s), types: o.defs.Types(s)}
	encoding := p.encoding()
	if s == nil || encoding != model.EncodeBinary && encoding != model.EncodeText {
		return ""
	}
	return encoding
}

// rawChoices is for a body that is a file or a text.
func (o offerReader) rawChoices(offers []tree.Member) []choice {
	usual := o.body.plan.Encoding
	if usual == model.EncodeText && !o.defs.Types(o.stated).Has(schema.String) {
		// An object that is written out means the same in any syntax.
		return nil
	}
	var choices []choice
	for _, offer := range offers {
		c := choice{Offer: model.Offer{Media: offer.Key, Encoding: o.rawEncoding(offer)}}
		if c.Encoding == model.EncodeBinary && usual == model.EncodeBinary {
			c.Shape = schema.String.Label()
		}
		if c.Encoding != "" {
			choices = append(choices, c)
		}
	}
	return choices
}

// jsonChoices is for a body that is usually JSON. It has the usual media type first.
func (o offerReader) jsonChoices(offers []tree.Member) []choice {
	plan := o.body.plan
	choices := o.patchChoices(offers)
	for _, offer := range offers {
		if o.isOtherVersion(offer) {
			choices = append(choices, choice{Offer: model.Offer{Media: offer.Key, Encoding: model.EncodeJSON}})
		} else if file, isFile := o.fileChoice(offer); isFile {
			choices = append(choices, file)
		}
	}
	if choices == nil {
		return nil
	}
	isUsual := func(c choice) bool { return c.Media == plan.Media }
	if slices.ContainsFunc(choices, isUsual) {
		return choices
	}
	usual := choice{Offer: model.Offer{Media: plan.Media, Encoding: model.EncodeJSON}}
	return append([]choice{usual}, choices...)
}

// isOtherVersion recognises JSON types of one rank, such as two vendors' formats, or application/json;version=2.
func (o offerReader) isOtherVersion(offer tree.Member) bool {
	rank := rankOf(offer.Key)
	isPeer := rank <= rankVendorJSON && rank == rankOf(o.best.Key)
	return isPeer && offer.Key != o.body.plan.Media && o.hasUsualSchema(offer)
}

// fileChoice recognises a file that can be sent in place of JSON.
func (o offerReader) fileChoice(offer tree.Member) (file choice, found bool) {
	// Swagger 2.0 has one schema for all media types, so there JSON too may be said to be a file.
	usualIsFile := isFile(o.defs.Flatten(o.stated))
	isAmbiguous := o.defs.Types(o.stated).Has(schema.String) && !usualIsFile
	if isAmbiguous || httpsyntax.IsText(httpsyntax.Essence(offer.Key)) || o.rawEncoding(offer) != model.EncodeBinary {
		return choice{}, false
	}
	flat := o.defs.Flatten(o.schemaOf(offer))
	if !isFile(flat) && !schema.OnlyAnnotates(flat) {
		return choice{}, false
	}
	file.Offer = model.Offer{Media: offer.Key, Encoding: model.EncodeBinary, Shape: schema.String.Label()}
	if usualIsFile {
		o.body.schema = o.inBase64(o.stated)
	} else {
		file.schema = fileSchema(nil, "")
	}
	return file, true
}

// inBase64 says that a property holds files, and leaves it the Go type that it has.
func (r *reader) inBase64(s *tree.Node) *tree.Node {
	return withDescription(s, descriptionWith(r.defs.Flatten(s), base64Note))
}

// upload returns the multipart form of a body, or nil if no file can be given for it.
func (o offerReader) upload(offer tree.Member) *body {
	b := &body{schema: o.schemaOf(offer)}
	if b.schema == nil {
		return nil
	}
	if err := o.readEncoding(b, offer); err != nil {
		o.warn(err, "the body cannot be sent as "+mediaMultipart)
		return nil
	}
	usual := schema.IndexOf(o.propertiesOfAll(o.body.schema))
	canBeGiven := func(field model.Field) bool {
		shared := usual.Get(field.Arg)
		// A property with no type is a file only by default, so where both forms have it, it is a plain value.
		return field.File && (shared == nil || !field.OrValue && o.takesBase64(shared))
	}
	if !slices.ContainsFunc(b.plan.Fields, canBeGiven) {
		return nil
	}
	b.needs = schema.Required(o.defs.Flatten(b.schema))
	return b
}
