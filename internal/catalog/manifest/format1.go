package manifest

import (
	"net/http"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
)

// mendDelete keeps a DELETE of format 1 from sending a body that overrides its query.
//
// That format asks for {} whether or not the spec required a body, and does not
// record which. A body that repeats a query parameter is another way to give
// the same options, so it is not needed. With one, Kubernetes ignores the
// query, and would carry out a dry run for real.
func mendDelete(t *model.Tool) {
	plan := t.Plan()
	if plan.Method != http.MethodDelete || plan.Body == nil || !plan.Body.Always || plan.Body.Arg == "" {
		return
	}
	defs := t.Catalog.Defs
	body := defs.Flatten(t.Input.At("properties", plan.Body.Arg))
	properties := schema.Properties(body)
	for _, p := range plan.Params {
		if p.In != model.InQuery {
			continue
		}
		property := properties.Get(p.WireName())
		// A body that the config hides has left no schema to look at.
		isKubernetes := p.WireName() == "dryRun" && (body == nil || defs.Types(property) == schema.Array)
		if isKubernetes {
			plan.Body.Echoes = []model.Echo{{Slot: p.Slot, InList: true}}
		}
		if isKubernetes || property != nil {
			plan.Body.Always = false
		}
	}
}
