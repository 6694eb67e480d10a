// Package wire turns valid arguments into the parts of an HTTP request, by a tool's plan.
package wire

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/schema"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/json/validate"
	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/text/httpsyntax"
)

// Request is what a call sends, before it has a server or credentials.
type Request struct {
	Method string
	// Path and Query are percent-encoded.
	Path, Query string
	// Header is nil for a tool that never sends one.
	Header http.Header
	// Accept, unless empty, is that header. It stands apart because most requests have no other, and so fill no map.
	Accept string
	// Body is nil if the request has none, and empty if it has one of no bytes.
	Body []byte
	// Piped is the body if it has uploads in it. Body then only describes it.
	Piped pipe.Body
	// URL is set for a request to where an earlier answer pointed. It stands in place of Path and Query.
	URL *url.URL
}

// Build encodes the arguments. The faults are those of values that fit the
// schema but cannot be sent, such as ".." for a path segment. The
// arguments hold the placeholder of each upload.
func (e *Encoder) Build(args *tree.Node, uploads ...*pipe.Upload) (*Request, []validate.Fault) {
	b := builder{Encoder: e, args: schema.IndexOf(args), uploads: uploads}
	request := &Request{
		Method: e.plan.Method,
		Path:   b.path(),
		Query:  b.query(),
		Header: b.header(),
		Accept: e.plan.Accept,
	}
	if e.plan.Body != nil {
		b.addBody(request, payloadOf(e.plan, args))
	}
	b.splice(request)
	return request, b.faults
}

func (b *builder) addBody(request *Request, body payload) {
	if !isSent(body.plan, body.value) {
		return
	}
	b.checkForm(body)
	media, content := b.body(body)
	request.Header.Set("Content-Type", media)
	request.Body = content
}

// AddCookie appends name=value to the one Cookie header that a request may have.
func AddCookie(header http.Header, cookie string) {
	if earlier := header.Get("Cookie"); earlier != "" {
		cookie = earlier + "; " + cookie
	}
	header.Set("Cookie", cookie)
}

// builder makes the parts of one request, and gathers their faults.
type builder struct {
	*Encoder
	args    schema.Index
	uploads []*pipe.Upload
	faults  []validate.Fault
}

// refuse records a fault of the argument that the steps lead to.
func (b *builder) refuse(message string, steps ...string) {
	b.faults = append(b.faults, validate.Fault{Path: tree.Pointer(steps...), Message: message})
}

// value returns what to send for a parameter, or nil for nothing.
func (b *builder) value(p *model.Param) *tree.Node {
	if value := b.args.Get(p.Arg); value != nil && !value.Is(tree.Null) {
		return value
	}
	return p.Default
}

func (b *builder) header() http.Header {
	if b.headerParams == nil && b.plan.Body == nil {
		return nil
	}
	header := http.Header{}
	var cookies []string
	for _, p := range b.headerParams {
		value := b.value(p)
		switch {
		case value == nil:
		case p.In == model.InCookie:
			cookies = append(cookies, cookiePairs(p.Slot, value)...)
		default:
			header.Add(p.WireName(), b.headerValue(p, value))
		}
	}
	if len(cookies) > 0 {
		AddCookie(header, strings.Join(cookies, "; "))
	}
	return header
}

func (b *builder) headerValue(p *model.Param, value *tree.Node) string {
	text := expand(p.Slot, value, unescaped)
	if !httpsyntax.ValidHeaderValue(text) {
		b.refuse("is sent in a header, so it must not hold a line break or control character", p.Arg)
	}
	return text
}
