package config

import (
	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/compiler/diag"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// Pagination is a tool's plan for its pages, as far as the config states it.
type Pagination struct {
	Plan  model.Paging
	Place diag.Place
}

// pagination returns nil if the key is absent.
func (r reader) pagination(n *tree.Node) *Pagination {
	if n == nil {
		return nil
	}
	p := &Pagination{Place: r.doc.Place(n)}
	if !n.Is(tree.Object) {
		p.Plan.Style = model.PagingOff
		return p
	}
	path := func(key string) model.Path {
		if !n.Has(key) {
			return nil
		}
		return schema.SelectSteps(n.Get(key).Text)
	}
	p.Plan = model.Paging{
		Style:      model.PagingStyle(n.Get("style").Str()),
		Records:    path("records"),
		Argument:   path("argument"),
		Size:       path("size"),
		Next:       path("next"),
		NextHeader: n.Get("nextHeader").Str(),
		More:       path("more"),
		Total:      path("total"),
		Pages:      path("pages"),
	}
	if n.Has("first") {
		p.Plan.First = new(count(n, "first"))
	}
	if n.Has("next") && n.Has("nextHeader") {
		r.doc.Fail(n.Get("nextHeader"), "next and nextHeader say the same thing in two ways; keep one of them")
	}
	return p
}
