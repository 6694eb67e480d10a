package openapi

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// accept returns the Accept header to send. That is the media type of the answer,
// unless a required parameter has a value for it, which often picks the API's version.
func (r *reader) accept(declared []*parameter, ofAnswer string) string {
	i := slices.IndexFunc(declared, func(p *parameter) bool {
		return p.In == model.InHeader && p.required && strings.EqualFold(p.Name, "Accept")
	})
	if i < 0 {
		return ofAnswer
	}
	stated := declared[i].Default
	allowed := schema.Values(r.defs.Flatten(declared[i].schema))
	if stated == nil && len(allowed) == 1 {
		stated = allowed[0]
	}
	media := strings.TrimSpace(stated.Str())
	isUsable := strings.Contains(media, "/") && httpsyntax.ValidHeaderValue(media)
	// A default of XML gives way to the JSON that the tool's result is made for.
	prefersJSON := isJSON(ofAnswer) && !isJSON(media) && tree.Contains(allowed, tree.NewString(ofAnswer))
	if !isUsable || prefersJSON {
		return ofAnswer
	}
	return media
}
