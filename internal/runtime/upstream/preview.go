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

// Preview describes the request that Send would make, with secrets masked. It
// sends nothing, and fetches no token.
func (c *Client) Preview(ctx context.Context, tool *model.Tool, request *wire.Request) (*tree.Node, error) {
	maskedToken := func(context.Context, grant) (*token, error) { return &token{value: Mask}, nil }
	out, err := c.prepare(ctx, tool, request, maskedToken)
	if err != nil {
		return nil, err
	}
	address := *out.request.URL
	address.RawQuery = maskedQuery(address.RawQuery, request.Query)
	preview := tree.NewObject().
		AddText("method", request.Method).
		AddText("url", address.String()).
		Add("headers", out.maskedHeaders(request))
	if request.Body != nil {
		preview.Add(previewBody(tool.HTTP.Body, request.Body))
	}
	return preview, nil
}

// maskedHeaders masks each private header, unless it holds only what the arguments put there.
func (out *outgoing) maskedHeaders(own *wire.Request) *tree.Node {
	headers := tree.NewObject()
	for _, name := range slices.Sorted(maps.Keys(out.request.Header)) {
		value := strings.Join(out.request.Header[name], ", ")
		isName := func(private string) bool { return strings.EqualFold(private, name) }
		if slices.ContainsFunc(out.privateHeaders, isName) && value != own.Header.Get(name) {
			value = Mask
		}
		headers.Add(name, tree.NewString(value))
	}
	return headers
}

// maskedQuery masks whatever a query has beyond the tool's own pairs. That is a credential, however short.
func maskedQuery(query, own string) string {
	ownPairs := strings.Split(own, "&")
	pairs := strings.Split(query, "&")
	for i, pair := range pairs {
		if !slices.Contains(ownPairs, pair) {
			name, _, _ := strings.Cut(pair, "=")
			pairs[i] = name + "=" + Mask
		}
	}
	return strings.Join(pairs, "&")
}

func previewBody(plan *model.Body, body []byte) (key string, value *tree.Node) {
	if plan.Encoding == model.EncodeJSON {
		if parsed, err := tree.ParseBytes(body); err == nil {
			return "body", parsed
		}
	}
	if utf8.Valid(body) {
		return "body", tree.NewString(string(body))
	}
	return "body_base64", tree.NewString(base64.StdEncoding.EncodeToString(body))
}
