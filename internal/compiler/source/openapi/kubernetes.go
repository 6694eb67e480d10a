package openapi

import (
	"net/http"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
)

// kubernetesAction is the extension that Kubernetes has on each operation, with a verb such as "delete" or "connect".
const kubernetesAction = "x-kubernetes-action"

// echoes returns the query parameters that a body must repeat. Kubernetes reads
// the options of a deletion from the body if there is one, and then ignores
// those in the query. A dry run with a grace period in its body would really delete.
func (r *reader) echoes(op *operation, b *body) []model.Echo {
	if op.method != http.MethodDelete || !op.node.Has(kubernetesAction) {
		return nil
	}
	properties := schema.Properties(r.defs.Flatten(b.schema))
	var echoes []model.Echo
	for _, p := range op.tool.HTTP.Params {
		property := properties.Get(p.WireName())
		if p.In != model.InQuery || property == nil {
			continue
		}
		echoes = append(echoes, model.Echo{
			Slot:   model.Slot{Arg: p.Arg, Name: p.Name},
			InList: r.typesBesidesNull(property) == schema.Array,
		})
	}
	return echoes
}
