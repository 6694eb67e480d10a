package openapi

import (
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/compiler/pageplan"
)

// paging gives the tool its plan for pages, once its arguments and its answer have been read.
func (r *reader) paging(op *operation) {
	plan, key, err := pageplan.ForOperation(op.tool.Tool, op.node, r.root)
	if err != nil {
		r.doc.Diagnostics.Add(diag.Warning, r.doc.KeyPlace(op.node, key),
			"%s of %s is ignored: %v; give the tool a plan with pagination in the config", key, op.route(), err)
	}
	op.tool.HTTP.Paging = plan
}
