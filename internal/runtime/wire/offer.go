package wire

import (
	"mime"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
	"github.com/toolc/toolc/internal/text/phrase"
)

// chooseOffer returns the media type and the encoding of a body: those that the
// caller names, or else those that its shape or its bytes call for.
func (b *builder) chooseOffer(body payload) model.Offer {
	plan := body.plan
	usual := model.Offer{Media: plan.Media, Encoding: plan.Encoding}
	if len(plan.Offers) == 0 {
		return usual
	}
	if named := b.namedMedia(); named != nil {
		return b.namedOffer(named.Text, body)
	}
	if body.arg == "" {
		return usual
	}
	if file, isFile := b.offerForFile(plan, body.value); isFile {
		return file
	}
	shape := body.value.Kind.String()
	// A string that is no base64 goes on to be refused as a file, unless the usual body can be a string.
	stringsAreFiles := plan.Widened || body.arg == plan.WholeArg
	for _, offer := range plan.Offers {
		if offer.Shape == shape && (offer.Encoding != model.EncodeBinary || stringsAreFiles) {
			return offer
		}
	}
	return usual
}

// namedMedia returns the argument that names a media type, or nil.
func (b *builder) namedMedia() *tree.Node {
	if b.plan.Body.MediaArg == "" {
		return nil
	}
	return b.args.Get(b.plan.Body.MediaArg)
}

// offerForFile chooses for a body that is a file in base64. Where the usual
// body is text, only the signature of an offered type shows that it is one.
func (b *builder) offerForFile(plan *model.Body, value *tree.Node) (offer model.Offer, isFile bool) {
	content, isBase64 := decodeBase64(value)
	if !isBase64 {
		return model.Offer{}, false
	}
	content = b.opening(content)
	var all, binary []string
	for _, offer := range plan.Offers {
		all = append(all, offer.Media)
		if offer.Encoding == model.EncodeBinary && offer.Shape != "" {
			binary = append(binary, offer.Media)
		}
	}
	media := recognise(content, all)
	if media == "" && binary != nil {
		media = mediaOfFile(content, binary, concrete(binary[0]))
	}
	return model.Offer{Media: media, Encoding: model.EncodeBinary}, media != ""
}

func concrete(media string) string {
	if httpsyntax.IsRange(media) {
		return binaryMedia
	}
	return media
}

func (b *builder) namedOffer(named string, body payload) model.Offer {
	plan := body.plan
	offer, found := findOffer(plan.Offers, named)
	isRaw := offer.Encoding == model.EncodeBinary || offer.Encoding == model.EncodeText
	switch {
	case !found:
		const mostNamed = 12
		mediaOf := func(o model.Offer) string { return o.Media }
		b.refuse("must be one media type, within "+phrase.ListOf(plan.Offers, mostNamed, mediaOf), plan.MediaArg)
	case isRaw && !body.value.Is(tree.String):
		b.refuse("is a type for which the whole body must be a string", plan.MediaArg)
	default:
		return offer
	}
	return model.Offer{Media: plan.Media, Encoding: model.EncodeText}
}

// findOffer returns the offer that a name falls in, under that name. The one that fits most closely wins.
func findOffer(offers []model.Offer, named string) (offer model.Offer, found bool) {
	if i := slices.IndexFunc(offers, func(o model.Offer) bool { return o.Media == named }); i >= 0 {
		return offers[i], !httpsyntax.IsRange(httpsyntax.Essence(named))
	}
	essence, _, err := mime.ParseMediaType(named)
	isOneType := err == nil && strings.Contains(essence, "/") && !httpsyntax.IsRange(essence)
	if !isOneType || !httpsyntax.ValidHeaderValue(named) {
		return model.Offer{}, false
	}
	for _, candidate := range offers {
		if covers(candidate.Media, essence) && (!found || !httpsyntax.IsRange(candidate.Media)) {
			offer = model.Offer{Media: named, Encoding: candidate.Encoding}
			found = true
		}
	}
	return offer, found
}
