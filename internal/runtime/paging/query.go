package paging

import (
	"net/url"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

// fromQuery reads a parameter back from a query, as the type that its schema
// wants. It returns nil where that cannot be done, and the caller's own value then stands.
func fromQuery(defs *schema.Defs, s *tree.Node, param model.Param, query url.Values) *tree.Node {
	texts := query[param.WireName()]
	types := defs.Types(s) &^ schema.Null
	switch {
	case texts == nil && param.Style == model.StyleDeep:
		return deepObjectFromQuery(defs, s, param.WireName(), query)
	case texts == nil || types == schema.Object || param.Style == model.StyleJSON:
		return nil
	case types != schema.Array:
		return scalarOf(types, texts[0])
	case !param.Explode && param.Style != "":
		return nil
	case !param.Explode:
		texts = strings.Split(texts[0], ",")
	}
	itemTypes := defs.Types(defs.Part(s, tree.Array, ""))
	list := tree.NewArray()
	for _, text := range texts {
		list.Items = append(list.Items, scalarOf(itemTypes, text))
	}
	return list
}

// deepObjectFromQuery reads pairs such as page[number]=2.
func deepObjectFromQuery(defs *schema.Defs, s *tree.Node, name string, query url.Values) *tree.Node {
	object := tree.NewObject()
	for _, key := range defs.Flatten(s).Get("properties").Keys() {
		if texts := query[name+"["+key+"]"]; texts != nil {
			types := defs.Types(defs.Part(s, tree.Object, key))
			object.Add(key, scalarOf(types, texts[0]))
		}
	}
	if len(object.Members) == 0 {
		return nil
	}
	return object
}

// scalarOf reads text as a number or a boolean where the schema asks for one.
func scalarOf(types schema.TypeSet, text string) *tree.Node {
	switch {
	case types == schema.AnyType:
		return tree.NewString(text)
	case types.Has(schema.Number) && tree.IsNumber(text):
		return tree.NewNumber(text)
	case types.Has(schema.Boolean) && (text == "true" || text == "false"):
		return tree.NewBool(text == "true")
	}
	return tree.NewString(text)
}
