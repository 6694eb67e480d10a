package search

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/text/words"
)

// mostSuppliers bounds the work for a resource that very many tools list.
const mostSuppliers = 64

// need is a required argument that names a thing which another tool must first find.
type need struct {
	argument string
	// resource is the stem of the thing's noun: "order" for order_id or for /orders/{id}.
	resource string
	// suppliers holds the tools that can give the id, those with the fewest needs of their own first.
	suppliers []int
}

// link works out from the catalog's structure which tools can supply each id.
func (x *Index) link() {
	// The ids of one API mean nothing to another.
	type offer struct {
		catalog  *model.Catalog
		resource string
	}
	suppliersOf := map[offer][]int{}
	for i, t := range x.tools {
		x.needs = append(x.needs, needsOf(t))
		x.findsByText = append(x.findsByText, findsByText(t))
		for _, resource := range offeredBy(t, x.findsByText[i]) {
			// A tool that needs a thing's id cannot be where the first such id comes from.
			if !x.needsResource(i, resource) {
				key := offer{catalog: t.Catalog, resource: resource}
				suppliersOf[key] = append(suppliersOf[key], i)
			}
		}
	}
	for _, suppliers := range suppliersOf {
		slices.SortStableFunc(suppliers, func(a, b int) int { return len(x.needs[a]) - len(x.needs[b]) })
	}
	for i, t := range x.tools {
		for j := range x.needs[i] {
			n := &x.needs[i][j]
			suppliers := suppliersOf[offer{catalog: t.Catalog, resource: n.resource}]
			n.suppliers = suppliers[:min(len(suppliers), mostSuppliers)]
		}
	}
}

func (x *Index) needsResource(tool int, resource string) bool {
	return slices.ContainsFunc(x.needs[tool], func(n need) bool { return n.resource == resource })
}

func needsOf(t *model.Tool) []need {
	var needs []need
	properties := schema.Properties(t.Input)
	for _, argument := range t.Input.Get("required").Strings() {
		isChoice := schema.Values(t.Catalog.Defs.Flatten(properties.Get(argument))) != nil
		if noun := nounOf(argument, t.Plan().Path); noun != "" && !isChoice {
			needs = append(needs, need{argument: argument, resource: stem(noun)})
		}
	}
	return needs
}

// nounOf returns the thing that an argument identifies, or "" if it seems to identify none.
func nounOf(argument, path string) string {
	parts := words.Split(argument)
	if len(parts) == 0 {
		return ""
	}
	last := lastOf(parts)
	if isIdentifier(last) && len(parts) > 1 {
		return parts[len(parts)-2]
	}
	// Otherwise the path tells: the word before the argument's place, or the last one if it has no place there.
	before, _, isInPath := strings.Cut(path, "{"+argument+"}")
	if !isIdentifier(last) && !isInPath {
		return ""
	}
	return cmp.Or(lastOf(words.Split(subjectOf(before))), last)
}

func lastOf(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return list[len(list)-1]
}

var identifiers = words.Set("id uuid guid uri key slug number")

func isIdentifier(word string) bool { return identifiers[words.Singular(word)] }

// subjectOf returns what follows the last variable of a path, which says what
// it gives: /books/recent gives books, and /books/{id}/loans does not.
func subjectOf(path string) string { return path[strings.LastIndexByte(path, '}')+1:] }

// findsByText reports whether a tool only reads, and requires text that is no id and no choice from a list.
func findsByText(t *model.Tool) bool {
	if !t.ReadOnly() {
		return false
	}
	properties, required := schema.Properties(t.Input), schema.Required(t.Input)
	return slices.ContainsFunc(t.Plan().Params, func(p model.Param) bool {
		if p.In != model.InQuery || !required.Has(p.Arg) {
			return false
		}
		flat := t.Catalog.Defs.Flatten(properties.Get(p.Arg))
		isFreeText := flat.Get("type").Str() == "string" && !flat.Has("enum", "format")
		lastWord := lastOf(words.Split(p.Arg))
		return isFreeText && lastWord != "" && !isIdentifier(lastWord)
	})
}

// offeredBy returns the resources whose ids a tool's answer can hold.
func offeredBy(t *model.Tool, findsByText bool) []string {
	plan := t.Plan()
	subject := subjectOf(plan.Path)
	resources := terms(subject)
	switch {
	case t.IsUpstream() && t.ReadOnly():
	case plan.Method == http.MethodPost:
		// What creates a thing gives its id.
		return lastFew(resources, 1)
	default:
		return nil
	}
	for _, r := range recordsOf(t) {
		switch {
		case findsByText:
			resources = append(resources, terms(r.names)...)
		case r.listed || subject != "":
			// A type's name may end in a word for "type", as UserObject and OrderModel do.
			resources = append(resources, lastFew(terms(r.names), 2)...)
		}
	}
	return distinct(resources)
}

func lastFew(list []string, count int) []string { return list[max(0, len(list)-count):] }
