package paging

import (
	"net/url"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/catalog/pagename"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/wire"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Carry adds to a request's query the pairs that the plan's URL argument holds.
// A model writes that argument, so it takes nothing but parameters of paging.
func Carry(tool *model.Tool, args *tree.Node, request *wire.Request) []validate.Fault {
	plan := tool.Paging()
	if plan == nil || plan.URLArgument == "" || args.Get(plan.URLArgument).Str() == "" {
		return nil
	}
	pairs, err := url.ParseQuery(args.Get(plan.URLArgument).Text)
	isValid := err == nil
	for name := range pairs {
		isValid = isValid && mayCarry(tool, name)
	}
	if !isValid {
		const message = "must be exactly what the notes of the page before gave; leave it out for the first page"
		return []validate.Fault{{Path: tree.Pointer(plan.URLArgument), Message: message}}
	}
	request.Query = join(request.Query, strings.ReplaceAll(pairs.Encode(), "+", "%20"))
	return nil
}

// mayCarry reports whether a name is one of paging, and cannot pass for a parameter or a credential of the tool's own.
func mayCarry(tool *model.Tool, name string) bool {
	isTaken := func(own string) bool {
		return pagename.Plain(own) == pagename.Plain(name) || model.Resembles(name, own)
	}
	for _, scheme := range tool.Catalog.Schemes {
		if scheme.In == model.InQuery && isTaken(scheme.Name) {
			return false
		}
	}
	_, literal := httpsyntax.SplitPath(tool.HTTP.Path)
	for pair := range strings.SplitSeq(literal, "&") {
		if isTaken(nameOf(pair)) {
			return false
		}
	}
	isParameter := slices.ContainsFunc(tool.HTTP.Params, func(p model.Param) bool { return isTaken(p.WireName()) })
	return !isParameter && pagename.RoleOf(name) != pagename.None
}

// Redirect returns the request for a next page's URL, if there is one. The fixed and bound arguments hold there too.
func Redirect(tool *model.Tool, request *wire.Request, next *url.URL) *wire.Request {
	if next == nil {
		return request
	}
	isPinned := func(pair string) bool {
		return slices.ContainsFunc(tool.HTTP.Params, func(param model.Param) bool {
			isNamed := param.In == model.InQuery && model.Resembles(nameOf(pair), param.WireName())
			return isNamed && isSupplied(tool, param.Arg)
		})
	}
	theirs := slices.DeleteFunc(strings.Split(next.RawQuery, "&"), isPinned)
	ours := slices.DeleteFunc(strings.Split(request.Query, "&"), func(pair string) bool { return !isPinned(pair) })

	target := *next
	target.RawQuery = join(strings.Join(theirs, "&"), strings.Join(ours, "&"))
	redirected := *request
	redirected.URL = &target
	return &redirected
}

// isSupplied reports whether the config or the program gives an argument, or a part of it.
func isSupplied(tool *model.Tool, argument string) bool {
	isInside := func(n model.Nested) bool { return n.Supplied != "" && n.Path[0].Name == argument }
	isBound := slices.Contains(tool.BoundNames(), argument)
	return isBound || tool.Fixed.Has(argument) || slices.ContainsFunc(tool.Nested, isInside)
}

func nameOf(pair string) string {
	escaped, _, _ := strings.Cut(pair, "=")
	name, _ := url.QueryUnescape(escaped)
	return name
}

func join(query, more string) string { return strings.Trim(query+"&"+more, "&") }
