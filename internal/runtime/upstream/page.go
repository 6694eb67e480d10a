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
	// link matches one link of a Link header, as its target and its parameters: <…>; rel="next".
	link          = regexp.MustCompile(`<([^>]*)>((?:[^<"]|"[^"]*")*)`)
	linkParameter = regexp.MustCompile(`;\s*([\w*-]+)\s*=\s*(?:"([^"]*)"|([^\s;,]+))`)
	pageSize      = regexp.MustCompile(`(?i)^(per_?page|page_?size|size|limit|count|max_?results|top)$`)
)

// NextPage returns the arguments that fetch the page which the answer's Link
// header calls next, or nil. Only the tool's own visible query arguments are
// read from the link, and none that holds a credential.
func (r *Response) NextPage(tool *model.Tool, args *tree.Node) *tree.Node {
	query := r.nextQuery()
	if query == nil {
		return nil
	}
	visible := tool.Input.Get("properties")
	next := tree.NewObject()
	for _, given := range args.Entries() {
		if visible.Has(given.Key) {
			next.Add(given.Key, given.Value)
		}
	}

	// A link that changes only the size of a page has its real cursor where the tool has no argument.
	moves := false
	for _, param := range tool.HTTP.Params {
		if param.In != model.InQuery || !visible.Has(param.Arg) {
			continue
		}
		value := fromQuery(tool.Catalog.Defs, visible.Get(param.Arg), param, query)
		if value == nil || tree.Equal(value, args.Get(param.Arg)) || r.secrets.occurIn(value.String()) {
			continue
		}
		next.Set(param.Arg, value)
		moves = moves || !pageSize.MatchString(param.Arg)
	}
	if !moves {
		return nil
	}
	return next
}

// nextQuery returns the query of the link to the next page, or nil.
func (r *Response) nextQuery() url.Values {
	for _, match := range link.FindAllStringSubmatch(strings.Join(r.Header.Values("Link"), ","), -1) {
		target, parameters := match[1], match[2]
		if !isNext(parameters) {
			continue
		}
		// net/url drops a pair that holds a bare semicolon.
		if u, err := url.Parse(strings.ReplaceAll(target, ";", "%3B")); err == nil {
			return u.Query()
		}
	}
	return nil
}

func isNext(parameters string) bool {
	for _, match := range linkParameter.FindAllStringSubmatch(strings.ToLower(parameters), -1) {
		name, value := match[1], match[2]+match[3]
		if name == "rel" && slices.Contains(strings.Fields(value), "next") {
			return true
		}
	}
	return false
}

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
