package manifest

import (
	"net/http"
	"slices"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
)

// mendEmptyDelete keeps a DELETE of format 1 from sending {} where that can do harm.
//
// That format asks for {} whether or not the spec required a body, and does not
// record which. A body that repeats a query parameter is another way to give
// the same options, so it is not needed. An empty one would override them, and
// Kubernetes would then carry out a dry run for real.
func mendEmptyDelete(t *model.Tool) {
	plan := t.Plan()
	if plan.Method != http.MethodDelete || plan.Body == nil || !plan.Body.Always {
		return
	}
	body := t.Catalog.Defs.Flatten(t.Input.At("properties", plan.Body.Arg))
	properties := schema.Properties(body)
	isRepeated := func(p model.Param) bool { return p.In == model.InQuery && properties.Has(p.WireName()) }
	// A body that the config hides has left no schema to look at, but it is known not to be merged.
	isHidden := plan.Body.Arg != "" && body == nil && slices.ContainsFunc(plan.Params, isDryRun)
	if isHidden || slices.ContainsFunc(plan.Params, isRepeated) {
		plan.Body.Always = false
	}
}

func isDryRun(p model.Param) bool { return p.In == model.InQuery && p.WireName() == "dryRun" }
