package paging

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/tree"
)

// followURL turns the next page's URL into arguments as far as it can. They are
// then validated like any others, and go to the tool's own server whatever the URL names.
func (p *Page) followURL(x Exchange, reference string) {
	link, err := x.Response.Resolve(reference)
	if err != nil {
		p.fault = "the API's link to the next page is not a valid URL"
		return
	}
	r := linkReader{Page: p, exchange: x, query: link.Query, next: p.args.Copy()}
	r.readParameters()
	r.readTheRest(link.SentQuery)

	// A link that changes only the size or a filter has its real cursor where the tool has no argument.
	if r.moves || r.changes && !r.losesPosition {
		p.next = r.next
	}
	saysMore := r.losesSomething || x.Followed || !link.SamePath && !r.moves
	switch {
	case saysMore && link.SameOrigin:
		p.url = link.URL
	case p.next == nil && !link.SameOrigin:
		p.fault = foreign
	case p.next == nil:
		p.fault = stuck
	}
}

// linkReader reads the query of one link.
type linkReader struct {
	*Page
	exchange Exchange
	query    url.Values
	next     *tree.Node
	// changes is set once an argument other than the size differs, and moves if it is named like a position.
	changes, moves bool
	// losesSomething is set if next lacks a new pair of the query, and losesPosition if that is named like a position.
	losesSomething, losesPosition bool
}

// readParameters reads the tool's own visible arguments, but none that holds a credential.
func (r *linkReader) readParameters() {
	for _, param := range r.tool.HTTP.Params {
		s := r.tool.ArgumentSchema(model.Path{param.Arg})
		if param.In != model.InQuery || s == nil {
			continue
		}
		given := r.args.Get(param.Arg)
		role := pagename.RoleOf(param.WireName())
		value := fromQuery(r.tool.Catalog.Defs, s, param, r.query)
		switch {
		case value == nil && !r.query.Has(param.WireName()) && r.isStale(param.Arg, role, given):
			r.next.Set(param.Arg, nil)
		case value == nil || tree.Equal(value, given) || r.exchange.Response.Reveals(value.String()):
		default:
			r.next.Set(param.Arg, value)
			r.changes = r.changes || role != pagename.Size
			r.moves = r.moves || role.IsPosition()
		}
	}
}

var startsWithDate = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

// isStale reports whether an argument that the link lacks was the position of this page. A filter stays.
func (r *linkReader) isStale(argument string, role pagename.Role, given *tree.Node) bool {
	if slices.Contains(r.tool.Input.Get("required").Strings(), argument) {
		return false
	}
	isPlanned := slices.Equal(r.plan.Argument, model.Path{argument})
	return isPlanned || role.IsPosition() && role != pagename.Vague && !startsWithDate.MatchString(given.Str())
}

// readTheRest looks at the pairs that are no parameter's, and carries those that the plan's URL argument may hold.
func (r *linkReader) readTheRest(sent url.Values) {
	carried := url.Values{}
	for name, values := range r.query {
		switch {
		case r.isArgument(name) || r.exchange.Response.Reveals(strings.Join(values, " ")):
		case r.plan.URLArgument != "" && mayCarry(r.tool, name):
			carried[name] = values
		case !slices.Equal(values, sent[name]):
			r.losesSomething = true
			r.losesPosition = r.losesPosition || pagename.RoleOf(name).IsPosition()
		}
	}
	if r.plan.URLArgument == "" {
		return
	}
	r.next.Set(r.plan.URLArgument, nil)
	r.next.AddText(r.plan.URLArgument, carried.Encode())
	r.moves = r.moves || len(carried) > 0 && carried.Encode() != r.args.Get(r.plan.URLArgument).Str()
}

// isArgument reports whether a name in a query belongs to an argument that a caller may give.
func (r *linkReader) isArgument(name string) bool {
	return slices.ContainsFunc(r.tool.HTTP.Params, func(param model.Param) bool {
		isPart := param.Style == model.StyleDeep && strings.HasPrefix(name, param.WireName()+"[")
		isNamed := param.In == model.InQuery && (name == param.WireName() || isPart)
		return isNamed && r.tool.ArgumentSchema(model.Path{param.Arg}) != nil
	})
}
