package openapi

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

const (
	mediaJSONPatch  = "application/json-patch+json"
	mediaMergePatch = "application/merge-patch+json"

	// patchList stands for a JSON Patch where the spec has one schema for every kind of patch.
	patchList = `{"type":"array","description":"A JSON Patch: operations such as {op, path, value}.",` +
		`"items":{"type":"object"}}`
)

func isJSONPatch(media string) bool { return httpsyntax.Essence(media) == mediaJSONPatch }

// isPatch recognises the kinds of patch that can be written in JSON, which is YAML too.
func isPatch(offer tree.Member) bool {
	essence := httpsyntax.Essence(offer.Key)
	return strings.Contains(essence, "patch") && (httpsyntax.IsJSON(essence) || strings.HasSuffix(essence, "yaml"))
}

// patchChoices returns the kinds of patch. If the usual one is JSON Patch, which
// an object can never be, it makes another the usual one for an object.
func (o offerReader) patchChoices(offers []tree.Member) []choice {
	var choices []choice
	for _, offer := range offers {
		if !isPatch(offer) || o.isAnotherNameForJSON(offer) {
			continue
		}
		if s := o.schemaOf(offer); s != nil {
			choices = append(choices, o.patchChoice(offer, s))
		}
	}
	// A merge patch is what an object means to most callers, and every server that has kinds of patch takes it.
	rank := func(c choice) int {
		if httpsyntax.Essence(c.Media) == mediaMergePatch {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(choices, func(a, b choice) int { return cmp.Compare(rank(a), rank(b)) })

	plan := o.body.plan
	forObjects := slices.IndexFunc(choices, func(c choice) bool { return !isJSONPatch(c.Media) })
	if isJSONPatch(plan.Media) && forObjects >= 0 && o.typesBesidesNull(o.stated) != schema.Array {
		plan.Media = choices[forObjects].Media
	}
	return choices
}

// isAnotherNameForJSON recognises the JSON Patch that ASP.NET lists for every body.
func (o offerReader) isAnotherNameForJSON(offer tree.Member) bool {
	if !isJSONPatch(offer.Key) || !o.hasUsualSchema(offer) {
		return false
	}
	if rankOf(o.best.Key) == rankSpecialJSON {
		return o.method != http.MethodPatch && o.body.listsProperties
	}
	return o.method != http.MethodPatch || o.body.listsProperties
}

// patchChoice is given the offer's schema, which Kubernetes says is an object even for a JSON Patch.
func (o offerReader) patchChoice(offer tree.Member, s *tree.Node) choice {
	standIn := schema.OfType("object")
	if isJSONPatch(offer.Key) {
		standIn = tree.MustParse(patchList)
	}
	shape := o.defs.Types(standIn)
	c := choice{Offer: model.Offer{Media: offer.Key, Encoding: model.EncodeJSON}}
	usual := o.typesBesidesNull(o.stated)
	switch {
	case s == o.stated && usual.Has(shape):
		// Only a list that stands out from the usual shapes says which patch it is.
		if shape == schema.Array && usual != schema.Array {
			c.Shape = shape.Label()
		}
		return c
	case o.typesBesidesNull(s) == shape:
		c.schema = s
	default:
		c.schema = standIn
	}
	if usual != schema.Array || shape != schema.Array {
		c.Shape = shape.Label()
	}
	return c
}
