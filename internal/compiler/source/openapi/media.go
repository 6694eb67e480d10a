package openapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const (
	mediaAny       = "*/*"
	mediaJSON      = "application/json"
	mediaForm      = "application/x-www-form-urlencoded"
	mediaMultipart = "multipart/form-data"
	mediaText      = "text/plain"
	mediaBinary    = "application/octet-stream"
)

// mediaRank orders media types from the most welcome: JSON, then what can be built from JSON, then the rest.
type mediaRank uint8

const (
	rankJSON mediaRank = iota
	// rankVendorJSON is a type such as application/vnd.api+json.
	rankVendorJSON
	// rankSpecialJSON is a patch format, which gives the body another meaning, or a range such as application/*+json.
	rankSpecialJSON
	// rankRange is a range that JSON falls in.
	rankRange
	rankForm
	rankMultipart
	rankText
	rankOther
)

func rankOf(media string) mediaRank {
	media = httpsyntax.Essence(media)
	switch {
	case media == mediaJSON:
		return rankJSON
	case httpsyntax.IsJSON(media) && (httpsyntax.IsRange(media) || strings.Contains(media, "patch")):
		return rankSpecialJSON
	case httpsyntax.IsJSON(media):
		return rankVendorJSON
	case media == mediaAny || media == "application/*":
		return rankRange
	case media == mediaForm:
		return rankForm
	case isMultipart(media):
		return rankMultipart
	case httpsyntax.IsText(media):
		return rankText
	}
	return rankOther
}

// bestOffer returns the most welcome member of a content object, which must have one.
func bestOffer(offers []tree.Member) tree.Member {
	return slices.MinFunc(offers, func(a, b tree.Member) int { return cmp.Compare(rankOf(a.Key), rankOf(b.Key)) })
}

func isMultipart(essence string) bool { return strings.HasPrefix(essence, "multipart/") }

// isJSON is [httpsyntax.IsJSON] for a media type as a spec writes it, with any parameters.
func isJSON(media string) bool { return httpsyntax.IsJSON(httpsyntax.Essence(media)) }

// isSendable reports whether a media type can stand in a header as it is.
func isSendable(media string) bool {
	return httpsyntax.ValidHeaderValue(media) && !httpsyntax.IsRange(httpsyntax.Essence(media))
}

// swaggerMedia returns what an operation, or else the spec, lists under consumes or produces.
func (r *reader) swaggerMedia(op *operation, key string) []string {
	return stringList(cmp.Or(op.node.Get(key), r.root.Get(key)))
}

// mediaList returns the media types, and ranges of them, in a list such as "image/png, image/*".
func mediaList(list string) []string {
	var found []string
	for media := range strings.SplitSeq(list, ",") {
		if httpsyntax.ValidHeaderValue(media) && strings.Contains(httpsyntax.Essence(media), "/") {
			found = append(found, strings.TrimSpace(media))
		}
	}
	return found
}
