package upstream

import (
	"context"
	"encoding/base64"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/toolc/toolc/internal/catalog/model"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/wire"
)

// Preview describes the request that Send would make, with secrets masked. It sends nothing.
func (c *Client) Preview(ctx context.Context, tool *model.Tool, request *wire.Request) (*tree.Node, error) {
	call, err := c.prepare(ctx, tool, request, func(context.Context, grant) (string, error) { return Mask, nil })
	if err != nil {
		return nil, err
	}
	r := call.request
	headers := tree.NewObject()
	for _, name := range slices.Sorted(maps.Keys(r.Header)) {
		value := strings.Join(r.Header[name], ", ")
		private := slices.ContainsFunc(call.private, func(p string) bool { return strings.EqualFold(p, name) })
		if private && value != request.Header.Get(name) {
			value = Mask
		}
		headers.Add(name, tree.NewString(value))
	}
	// Whatever the query has beyond the tool's own pairs is a credential, however short.
	own, pairs := strings.Split(request.Query, "&"), strings.Split(r.URL.RawQuery, "&")
	for i, pair := range pairs {
		if name, _, _ := strings.Cut(pair, "="); !slices.Contains(own, pair) {
			pairs[i] = name + "=" + Mask
		}
	}
	r.URL.RawQuery = strings.Join(pairs, "&")
	out := tree.NewObject().AddText("method", r.Method).AddText("url", r.URL.String()).Add("headers", headers)
	switch parsed, err := tree.ParseBytes(request.Body); {
	case request.Body == nil:
	case err == nil && tool.HTTP.Body.Encoding == model.EncodeJSON:
		out.Add("body", parsed)
	case utf8.Valid(request.Body):
		out.Add("body", tree.NewString(string(request.Body)))
	default:
		out.AddText("body_base64", base64.StdEncoding.EncodeToString(request.Body))
	}
	return out, nil
}
