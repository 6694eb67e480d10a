// Package pageplan works out how a tool pages: from the config, from a
// vendor's extension, or else from the names and shapes of its arguments and its answer.
//
// A wrong plan is worse than none, so each inference needs both halves: an
// argument that takes a position, and an answer that is plainly a list.
package pageplan

import (
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/text/lazyregexp"
	"github.com/toolc/toolc/internal/text/words"
)

// The plain names of what an answer says about its pages.
var (
	nextCursor = whole(`(odata)?next(page|paging|pagination)?(cursor|token|marker|key|id)|next(cursormark|startkey)|` +
		`(next)?continuation(token)?|(end|after)cursor|lastevaluated\w+`)
	nextURL = whole(`(odata)?next(page|records)?(link|url|uri|href)|next(page)?path`)
	// nextOfAnyKind may be a URL, a cursor or a page number.
	nextOfAnyKind = whole(`next|nextpage|nextpagenumber|nextoffset`)
	moreFlag      = whole(`(has)?more(results|items|data|records|pages)?|hasnext(page)?|istruncated`)
	totalCount    = whole(`total(count|items?|results?|records?|entries|elements|rows|hits|size)?(count)?|odatacount`)
	pageCount     = whole(`totalpages?(count)?|pagecount|pages|(num|nb|numberof)pages|lastpage`)
	currentPage   = whole(`(current)?page(number|num|no|index)?`)
	cursorHeader  = whole(`(x|xms)?(next(page)?(cursor|token|marker)|continuation(token)?|cursor)`)
)

func whole(pattern string) *lazyregexp.Regexp { return lazyregexp.New(`^(?:` + pattern + `)$`) }

// Infer returns the plan that a tool's names and shapes imply, or nil.
func Infer(tool *model.Tool) *model.Paging {
	if tool.Output == nil || !isQuery(tool) {
		return nil
	}
	g := newGuesser(tool)
	records, isList := g.findRecords()
	if !isList {
		return nil
	}
	g.readAnswer(records)
	styles := []func() *model.Paging{g.byCursor, g.byURL, g.byLink, g.byLastID, g.byOffset, g.byNumber}
	for _, style := range styles {
		if plan := style(); plan != nil {
			plan.Records = records
			plan.Size = g.size()
			return plan
		}
	}
	return nil
}

var (
	queryVerbs  = words.Set("list search query find get describe scan lookup fetch retrieve filter browse")
	changeVerbs = words.Set("create add update delete remove set put send start cancel save import insert")
)

// isQuery reports whether a tool fetches something. Paging repeats a call, which must not be done to a write.
func isQuery(tool *model.Tool) bool {
	if tool.ReadOnly() {
		return true
	}
	nameWords := words.Split(strings.ToLower(tool.Name))
	isVerb := func(word string) bool { return queryVerbs[word] }
	isChange := func(word string) bool { return changeVerbs[word] }
	// "list_import_jobs" asks, and "list_item_add" does not.
	last := len(nameWords) - 1
	verb := slices.IndexFunc(nameWords, isVerb)
	asks := verb >= 0 && !slices.ContainsFunc(nameWords[:verb], isChange) && !isChange(nameWords[last])
	return tool.HTTP.Method == http.MethodPost && asks
}

// guesser holds what the styles are tried on.
type guesser struct {
	tool *model.Tool
	defs *schema.Defs
	// arguments lists those that may be for paging, and signs the parts of the answer beside its records.
	arguments, signs []field
	record           field
}

func newGuesser(tool *model.Tool) *guesser {
	g := &guesser{tool: tool, defs: tool.Catalog.Defs}
	g.readArguments()
	return g
}

func (g *guesser) byCursor() *model.Paging {
	// A "page" that is text takes a cursor, as in Stripe's searches.
	textualPage := g.argument(pagename.Number).only(schema.String)
	for _, argument := range []field{g.argument(pagename.Cursor), g.argument(pagename.LastID), textualPage} {
		if !argument.exists() {
			continue
		}
		plan := &model.Paging{Style: model.PageByCursor, Argument: argument.path, More: g.more()}
		plan.Next = g.cursorFor(argument).path
		if plan.Next == nil && argument.role == pagename.Cursor {
			plan.NextHeader = g.header(cursorHeader)
		}
		if plan.Next != nil || plan.NextHeader != "" {
			plan.FirstOnly = g.firstOnly(argument)
			return plan
		}
	}
	return nil
}

// cursorFor returns the part of the answer that an argument takes.
func (g *guesser) cursorFor(argument field) field {
	fits := func(f field) bool { return f.isScalar() || f.types == schema.Object && argument.types == schema.Object }
	isText := func(f field) bool { return f.types == schema.String && !f.isURL() }
	named := func(name string) func(field) bool { return func(f field) bool { return f.name == name && fits(f) } }
	tests := []func(field) bool{
		named("next" + argument.name),
		func(f field) bool { return nextCursor.MatchString(f.name) && fits(f) },
		func(f field) bool { return nextOfAnyKind.MatchString(f.name) && isText(f) },
	}
	switch argument.role {
	case pagename.Number:
		isNextPage := func(f field) bool { return f.name == "nextpage" && isText(f) && f.speaksOfCursor() }
		tests = []func(field) bool{isNextPage}
	case pagename.LastID:
		tests = append(tests, named("lastid"), func(f field) bool { return f.name == "after" && len(f.path) > 1 })
	default:
		// A field of the argument's own name may only echo it, so any better one goes first.
		if !g.sign(nextURL).exists() {
			tests = append(tests, named(argument.name), named("cursor"))
		}
	}
	for _, test := range tests {
		if found := first(g.signs, test); found.exists() {
			return found
		}
	}
	return field{}
}

// firstOnly returns the arguments that Kubernetes refuses beside its cursor.
func (g *guesser) firstOnly(cursor field) []string {
	var names []string
	for _, name := range []string{"resourceVersion", "resourceVersionMatch"} {
		if cursor.name == "continue" && g.tool.ArgumentSchema(model.Path{name}) != nil {
			names = append(names, name)
		}
	}
	return names
}

func (g *guesser) byURL() *model.Paging {
	next := first(g.signs, func(f field) bool {
		isNamed := nextURL.MatchString(f.name) || nextOfAnyKind.MatchString(f.name) && g.mayBeURL(f)
		return isNamed && f.types == schema.String
	})
	if !next.exists() || g.tool.HTTP.Method != http.MethodGet {
		return nil
	}
	return g.withCounter(&model.Paging{Style: model.PageByURL, Next: next.path})
}

// mayBeURL reports whether a "next" is best read as a URL. A bare one is, if the tool has a position for it to set.
func (g *guesser) mayBeURL(next field) bool {
	hasPosition := first(g.arguments, func(f field) bool { return f.role.IsPosition() }).exists()
	return next.isURL() || hasPosition && !next.speaksOfCursor()
}

var speaksOfLink = lazyregexp.New(`(?i)\blink\W{1,2}header`)

func (g *guesser) byLink() *model.Paging {
	if speaksOfLink.MatchString(g.argument(pagename.Cursor).text() + g.argument(pagename.LastID).text()) {
		return g.withCounter(&model.Paging{Style: model.PageByLink})
	}
	isPaged := first(g.arguments, func(f field) bool { return f.role != pagename.None && f.role != pagename.Vague })
	hasSince := g.argument(pagename.Vague).exists() && len(g.signs) == 0
	if !slices.Contains(g.tool.HTTP.AnswerHeaders, "Link") || !isPaged.exists() && !hasSince {
		return nil
	}
	return g.withCounter(&model.Paging{Style: model.PageByLink})
}

// withCounter gives a plan that follows URLs its page number or offset, with which a cut page can be resumed.
func (g *guesser) withCounter(plan *model.Paging) *model.Paging {
	for _, role := range []pagename.Role{pagename.Number, pagename.Offset} {
		if counter := g.argument(role); counter.exists() {
			plan.Argument = counter.path
			plan.First = counter.first()
			break
		}
	}
	return plan
}

var speaksOfID = lazyregexp.New(`(?i)\b(id|identifier)\b`)

func (g *guesser) byLastID() *model.Paging {
	after := g.argument(pagename.LastID)
	id := first(g.members(g.record), func(f field) bool { return f.name == "id" && f.isScalar() })
	isUsual := after.name == "startingafter"
	isSure := isUsual || strings.HasSuffix(after.name, "id") || speaksOfID.MatchString(after.text())
	// An "after" that is an id may only be a filter, if the records come newest first.
	isOrdered := isUsual || g.more() != nil
	if !after.exists() || !id.exists() || !isSure || !isOrdered || after.isTime() {
		return nil
	}
	return &model.Paging{
		Style:    model.PageByLastID,
		Argument: after.path,
		Before:   g.argument(pagename.FirstID).path,
		Next:     id.path[len(id.path)-1:],
		More:     g.more(),
	}
}

var (
	speaksOfRecords = lazyregexp.New(`(?i)\b(offset|index|skip|paginat\w+|paging|` +
		`first (result|record|item|row))\b`)
	speaksOfPages = lazyregexp.New(`(?i)\bpage (number|offset|index)|` +
		`\b(number|offset|index) of (the )?pages?\b|` +
		`\b(which|what|the) page (to|of results to|you)\b|\bpages to skip`)
)

func (g *guesser) byOffset() *model.Paging {
	offset := first(g.arguments, func(f field) bool { return f.role == pagename.Offset && f.isCount() })
	if vague := g.argument(pagename.Vague); !offset.exists() && g.size() != nil {
		isIndex := vague.types == schema.Integer && speaksOfRecords.MatchString(vague.text())
		if isIndex || vague.name == "startat" && vague.types == schema.Integer {
			offset = vague
		}
	}
	if !offset.isCount() || speaksOfPages.MatchString(offset.text()) || g.hasUnreadCursor() {
		return nil
	}
	return &model.Paging{
		Style:    model.PageByOffset,
		Argument: offset.path,
		First:    offset.first(),
		More:     g.more(),
		Total:    g.count(totalCount),
	}
}

func (g *guesser) byNumber() *model.Paging {
	number := g.argument(pagename.Number)
	if !number.isCount() || g.hasUnreadCursor() {
		return nil
	}
	plan := &model.Paging{
		Style:    model.PageByNumber,
		Argument: number.path,
		First:    number.first(),
		More:     g.more(),
		Total:    g.count(totalCount),
		Pages:    g.count(pageCount),
	}
	if plan.More == nil {
		plan.More = g.count(nextOfAnyKind)
	}
	if plan.First == nil {
		plan.Current = g.count(currentPage)
	}
	return plan
}

// hasUnreadCursor reports whether the answer has a cursor that no argument was found for. Counting is then a guess.
func (g *guesser) hasUnreadCursor() bool {
	return g.sign(nextCursor).exists() && !g.argument(pagename.Cursor).exists()
}

func (g *guesser) size() model.Path {
	isSize := func(f field) bool { return f.role == pagename.Size && f.types.Has(schema.Number|schema.String) }
	// Where there are two, "limit" or "top" bounds the whole list.
	ofPage := first(g.arguments, func(f field) bool { return isSize(f) && strings.Contains(f.name, "page") })
	if ofPage.exists() {
		return ofPage.path
	}
	return first(g.arguments, func(f field) bool { return isSize(f) && !g.boundsTheList(f) }).path
}

// boundsTheList reports whether a smaller size may end the list early, as OData's $top does.
func (g *guesser) boundsTheList(size field) bool {
	hasURL := g.sign(nextURL).exists() || g.sign(nextOfAnyKind).exists()
	return hasURL && (size.name == "top" || size.name == "max")
}

func (g *guesser) more() model.Path {
	return first(g.signs, func(f field) bool { return moreFlag.MatchString(f.name) && f.types == schema.Boolean }).path
}

func (g *guesser) count(names *lazyregexp.Regexp) model.Path {
	return first(g.signs, func(f field) bool { return names.MatchString(f.name) && f.isNumber() }).path
}

func (g *guesser) sign(names *lazyregexp.Regexp) field {
	return first(g.signs, func(f field) bool { return names.MatchString(f.name) })
}

func (g *guesser) argument(role pagename.Role) field {
	return first(g.arguments, func(f field) bool { return f.role == role })
}

func (g *guesser) header(names *lazyregexp.Regexp) string {
	for _, name := range g.tool.HTTP.AnswerHeaders {
		if names.MatchString(pagename.Plain(name)) {
			return name
		}
	}
	return ""
}
