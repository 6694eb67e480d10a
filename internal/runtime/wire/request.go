// Package wire turns valid arguments into the parts of an HTTP request, by a tool's plan.
package wire

import (
	"net/http"
	"slices"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Request is what a call sends, before it has a server or credentials.
type Request struct {
	Method string
	// Path and Query are percent-encoded.
	Path, Query string
	Header      http.Header
	Body        []byte
}

// Build encodes the arguments. The faults are those of values that fit the
// schema but cannot be sent, such as ".." for a path segment.
func Build(plan *model.HTTP, args *tree.Node) (*Request, []validate.Fault) {
	b := builder{plan: plan, args: args, request: &Request{Method: plan.Method, Header: http.Header{}}}
	template, literalQuery := httpsyntax.SplitPath(plan.Path)
	b.request.Path = b.path(template)
	query := b.literalQuery(literalQuery)
	var cookies []string
	for _, p := range plan.Params {
		value := b.value(p)
		if value == nil {
			continue
		}
		switch p.In {
		case model.InQuery:
			query = append(query, pairs(p.Slot, value, escapeQuery)...)
		case model.InQueryString:
			query = append(query, wholeQuery(p.Slot, value)...)
		case model.InCookie:
			cookies = append(cookies, cookiePairs(p.Slot, value)...)
		case model.InHeader:
			b.header(p, value)
		case model.InPath:
		}
	}
	b.request.Query = strings.Join(query, "&")
	for _, cookie := range cookies {
		AddCookie(b.request.Header, cookie)
	}
	if plan.Accept != "" {
		b.request.Header.Set("Accept", plan.Accept)
	}
	if plan.Body != nil {
		b.body()
	}
	return b.request, b.faults
}

// AddCookie appends name=value to the one Cookie header that a request may have.
func AddCookie(header http.Header, cookie string) {
	if earlier := header.Get("Cookie"); earlier != "" {
		cookie = earlier + "; " + cookie
	}
	header.Set("Cookie", cookie)
}

type builder struct {
	plan    *model.HTTP
	args    *tree.Node
	request *Request
	faults  []validate.Fault
}

func (b *builder) refuse(message string, steps ...string) {
	b.faults = append(b.faults, validate.Fault{Path: tree.Pointer(steps...), Message: message})
}

// value returns what to send for a parameter, or nil for nothing.
func (b *builder) value(p model.Param) *tree.Node {
	if value := b.args.Get(p.Arg); value != nil && !value.Is(tree.Null) {
		return value
	}
	return p.Default
}

func (b *builder) header(p model.Param, value *tree.Node) {
	text := expand(p.Slot, value, func(s string) string { return s })
	if !httpsyntax.ValidHeaderValue(text) {
		b.refuse("is sent in a header, so it must not hold a line break or control character", p.Arg)
	}
	b.request.Header.Add(p.WireName(), text)
}

func (b *builder) pathParam(name string) (model.Param, bool) {
	i := slices.IndexFunc(b.plan.Params, func(p model.Param) bool { return p.In == model.InPath && p.WireName() == name })
	if i < 0 {
		return model.Param{}, false
	}
	return b.plan.Params[i], true
}

func (b *builder) path(template string) string {
	// A value is marked until the whole path is known, since two values, or a
	// value and the text beside it, can make a dot segment between them.
	const mark = "\x00"
	var filled []model.Param
	path := httpsyntax.Fill(template, escapeLiteralPath, func(name string) string {
		p, ok := b.pathParam(name)
		if !ok {
			return escapeLiteralPath("{" + name + "}")
		}
		filled = append(filled, p)
		return mark + b.pathValue(p)
	})
	used := 0
	for segment := range strings.SplitSeq(path, "/") {
		marks := strings.Count(segment, mark)
		if used += marks; marks > 0 && isDotSegment(strings.ReplaceAll(segment, mark, "")) && len(b.faults) == 0 {
			b.refuse(badSegment, filled[used-1].Arg)
		}
	}
	path = strings.ReplaceAll(path, mark, "")
	if path != "" && path[0] != '/' {
		path = "/" + path
	}
	return path
}

const badSegment = `is part of the URL's path, so it must not be empty, "." or ".."`

func isDotSegment(segment string) bool { return segment == "" || segment == "." || segment == ".." }

func (b *builder) pathValue(p model.Param) string {
	value := b.value(p)
	if value == nil || len(flatten(value)) == 0 {
		b.refuse(badSegment, p.Arg)
		return ""
	}
	keep := ""
	if p.AllowSlash {
		keep = "/"
	}
	if p.AllowReserved {
		keep += ":@!$&'()*+,;="
	}
	text := expand(p.Slot, value, func(s string) string { return escape(s, keep) })
	if value.Is(tree.String) && isDotSegment(value.Text) || slices.ContainsFunc(strings.Split(text, "/"), isDotSegment) {
		b.refuse(badSegment, p.Arg)
	}
	return text
}

// literalQuery returns the pairs written into the path key, less those that a parameter supplies.
func (b *builder) literalQuery(query string) []string {
	var out []string
	for pair := range strings.SplitSeq(query, "&") {
		name, text, _ := strings.Cut(pair, "=")
		if pair == "" || slices.ContainsFunc(b.plan.Params, func(p model.Param) bool {
			return p.In == model.InQuery && p.WireName() == name && (b.value(p) != nil || strings.Contains(text, "{"))
		}) {
			continue
		}
		out = append(out, httpsyntax.Fill(pair, escapeLiteralQuery, func(name string) string {
			if p, ok := b.pathParam(name); ok && b.value(p) != nil {
				return expand(p.Slot, b.value(p), escapeQuery)
			}
			return ""
		}))
	}
	return out
}
