package upstream

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
)

var (
	link      = regexp.MustCompile(`<([^>]*)>((?:[^<"]|"[^"]*")*)`)
	linkParam = regexp.MustCompile(`;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
	// A link that changes only the size of a page keeps its real cursor where the tool has no argument.
	pageSize = regexp.MustCompile(`(?i)^(per_?page|page_?size|size|limit|count|max_?results|top)$`)
)

// NextPage returns the arguments that fetch the page which the answer's Link
// header calls next, or nil. Only the tool's own visible query arguments are
// read from the link, and none that holds a credential.
func (r *Response) NextPage(tool *model.Tool, args *tree.Node) *tree.Node {
	query := r.nextQuery()
	if query == nil {
		return nil
	}
	next := args.Map(func(key string, value *tree.Node) *tree.Node {
		if tool.Input.At("properties", key) == nil {
			return nil
		}
		return value
	}).Copy()
	moved := false
	for _, p := range tool.HTTP.Params {
		s := tool.Input.At("properties", p.Arg)
		if p.In != model.InQuery || s == nil {
			continue
		}
		if value := fromQuery(tool.Catalog.Defs, s, p, query); value != nil && !tree.Equal(value, args.Get(p.Arg)) && !r.call.reveals(value.String()) {
			next.Set(p.Arg, value)
			moved = moved || !pageSize.MatchString(p.Arg)
		}
	}
	if !moved {
		return nil
	}
	return next
}

func (r *Response) nextQuery() url.Values {
	for _, m := range link.FindAllStringSubmatch(strings.Join(r.Header.Values("Link"), ","), -1) {
		isNext := slices.ContainsFunc(linkParam.FindAllStringSubmatch(strings.ToLower(m[2]), -1), func(param []string) bool {
			return param[1] == "rel" && slices.Contains(strings.Fields(param[2]+param[3]), "next")
		})
		if u, err := url.Parse(strings.ReplaceAll(m[1], ";", "%3B")); err == nil && isNext {
			return u.Query()
		}
	}
	return nil
}

// fromQuery reads a parameter back from a query, as the type its schema wants.
func fromQuery(defs *schema.Defs, s *tree.Node, p model.Param, query url.Values) *tree.Node {
	texts, types := query[p.WireName()], defs.Types(s)&^schema.Null
	switch {
	case p.Style == model.StyleDeep && texts == nil:
		object := tree.NewObject()
		for _, key := range defs.Flatten(s).Get("properties").Keys() {
			if texts := query[p.WireName()+"["+key+"]"]; texts != nil {
				object.Add(key, typed(defs.Types(defs.Part(s, tree.Object, key)), texts[0]))
			}
		}
		if len(object.Members) > 0 {
			return object
		}
		return nil
	case texts == nil || types == schema.Object || p.Style == model.StyleJSON:
		return nil
	case types != schema.Array:
		return typed(types, texts[0])
	case !p.Explode && p.Style != "":
		return nil // the caller's own list stands
	case !p.Explode:
		texts = strings.Split(texts[0], ",")
	}
	list := tree.NewArray()
	for _, text := range texts {
		list.Items = append(list.Items, typed(defs.Types(defs.Part(s, tree.Array, "")), text))
	}
	return list
}

func typed(types schema.TypeSet, text string) *tree.Node {
	switch {
	case types.Has(schema.Number) && types != schema.AnyType && tree.IsNumber(text):
		return tree.NewNumber(text)
	case types.Has(schema.Boolean) && types != schema.AnyType && (text == "true" || text == "false"):
		return tree.NewBool(text == "true")
	}
	return tree.NewString(text)
}
