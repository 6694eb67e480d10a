package pageplan

import (
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/text/words"
)

// deepest is how many objects deep the records and the signs of paging are looked for.
const deepest = 3

// The plain names of the parts of an answer.
var (
	usualLists = words.Set("data items results result value values records hits entries content elements " +
		"list rows objects resources docs embedded")
	sideLists = whole(`\w*(errors?|warnings?|failures?)|unreachable\w*|unprocessed\w*|` +
		`(un|failed|missing)\w*locations|` +
		`links|included|includes|facets|aggregations|sort|sorts|filters|order|orderby|schemas|fields|columns`)
	envelopes = words.Set("response payload body")
	holders   = whole(`(response|result|list|search)?meta(data)?|` +
		`(paging|pagination|page)(info|data|details|meta|metadata)?|pages|pager|links|cursors?|next|info`)
	argumentHolders = whole(`page|paging|pagination(options)?|pageable|options|body`)
)

// readArguments lists the arguments, and the members of those that gather paging's.
func (g *guesser) readArguments() {
	plan := g.tool.Plan()
	params := map[string]model.Param{}
	for _, param := range plan.Params {
		params[param.Arg] = param
	}
	var outside, inBody []field
	for _, argument := range g.members(g.fieldOf(nil, g.tool.Input)) {
		param, isParam := params[argument.path[0]]
		if isParam {
			argument.name = pagename.Plain(param.WireName())
		}
		isBody := plan.Body != nil && plan.Body.Arg == argument.path[0]
		found := []field{argument}
		if argument.types == schema.Object && (isBody || argumentHolders.MatchString(argument.name)) {
			found = g.members(argument)
		}
		switch {
		case !isParam:
			inBody = append(inBody, found...)
		case param.In == model.InQuery || param.In == model.InHeader:
			outside = append(outside, found...)
		}
	}
	// Where both have a name, as in Amazon's specs, it is the body's that the server reads.
	for _, argument := range slices.Concat(inBody, outside) {
		argument.role = pagename.RoleOf(argument.name)
		if argument.role == pagename.None && len(argument.path) == 2 && argument.path[0] == "page" {
			// That is page[number].
			argument.role = pagename.RoleOf("page" + argument.name)
		}
		if argument.role != pagename.None && argument.types != schema.Boolean && argument.types != schema.Array {
			g.arguments = append(g.arguments, argument)
		}
	}
}

// findRecords returns the path to the answer's one list of records.
func (g *guesser) findRecords() (model.Path, bool) {
	at := g.fieldOf(nil, g.tool.Output)
	for range deepest {
		if at.types == schema.Array {
			return at.path, true
		}
		at = g.stepToRecords(at)
		if !at.exists() {
			return nil, false
		}
	}
	return at.path, at.types == schema.Array
}

// stepToRecords returns the member of an object that is its list, or that holds it.
func (g *guesser) stepToRecords(object field) field {
	members := g.members(object)
	hasID := first(members, func(f field) bool { return f.name == "id" }).exists()
	if hasID && len(object.path) > 0 {
		// The envelope holds one thing, whatever lists that has.
		return field{}
	}
	arrays := keep(members, func(f field) bool { return f.types == schema.Array })
	lists := keep(arrays, func(f field) bool { return !sideLists.MatchString(f.name) || g.isSubject(f) })
	if usual := keep(lists, func(f field) bool { return usualLists[f.name] }); len(usual) == 1 {
		return usual[0]
	}
	if named := keep(lists, g.isSubject); len(named) == 1 {
		return named[0]
	}

	inner := keep(members, func(f field) bool { return f.types == schema.Object && !holders.MatchString(f.name) })
	wrappers := keep(inner, func(f field) bool { return envelopes[f.name] || usualLists[f.name] || len(members) == 1 })
	// An object with an id is one thing that has a list in it, unless it says that it has pages.
	isThing := hasID && !first(members, func(f field) bool { return strings.HasPrefix(f.name, "next") }).exists()
	switch {
	case isThing:
	case len(lists) == 1 && len(wrappers) == 0:
		return lists[0]
	case len(lists) == 0 && len(wrappers) == 1:
		return wrappers[0]
	case len(lists) == 0 && len(inner) == 1 && g.isSubject(inner[0]):
		return inner[0]
	}
	return field{}
}

// isSubject reports whether a field is named as the tool's path ends, as "orders" is for /customers/{id}/orders.
func (g *guesser) isSubject(f field) bool {
	path, _, _ := strings.Cut(g.tool.HTTP.Path, "?")
	path = strings.TrimSuffix(strings.TrimSuffix(path, "/"), ".json")
	return f.name == pagename.Plain(path[strings.LastIndex(path, "/")+1:])
}

// readAnswer lists the fields that may say something about pages: those on the way to the records, the nearest first.
func (g *guesser) readAnswer(records model.Path) {
	at := g.fieldOf(nil, g.tool.Output)
	for _, step := range records {
		members := g.members(at)
		g.signs = slices.Concat(g.signsAmong(members, deepest), g.signs)
		at = first(members, func(f field) bool { return f.path[len(f.path)-1] == step })
	}
	g.record = g.fieldOf(records, at.flat.Get("items"))
}

func (g *guesser) signsAmong(members []field, depth int) []field {
	signs := slices.Clone(members)
	for _, holder := range members {
		if depth == 1 || holder.types != schema.Object || !holders.MatchString(holder.name) {
			continue
		}
		for _, sign := range g.signsAmong(g.members(holder), depth-1) {
			// The "href" of a "next" is a next URL, and its "cursor" a next cursor.
			if holder.name == "next" {
				sign.name = "next" + sign.name
			}
			signs = append(signs, sign)
		}
	}
	return signs
}

func keep(fields []field, test func(field) bool) []field {
	return slices.DeleteFunc(slices.Clone(fields), func(f field) bool { return !test(f) })
}
