package mcpserve

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/runtime/handle"
)

const pageSize = 1000

// toolList answers tools/list. A cursor is the index of a page.
type toolList struct {
	// pages holds a JSON array of tools for each page. There is always at least one.
	pages func() []json.RawMessage
}

func newToolList(set *toolc.Set) toolList {
	return toolList{pages: sync.OnceValue(func() []json.RawMessage { return paginate(set.List()) })}
}

func paginate(tools []*toolc.Tool) []json.RawMessage {
	if len(tools) == 0 {
		return []json.RawMessage{[]byte("[]")}
	}
	var pages []json.RawMessage
	for chunk := range slices.Chunk(tools, pageSize) {
		pages = append(pages, pageOf(chunk))
	}
	return pages
}

// pageOf reads only those tools that their manifest does not have ready to be listed.
func pageOf(tools []*toolc.Tool) json.RawMessage {
	parts := [][]byte{[]byte("[")}
	for i, tool := range tools {
		definition := handle.Entry(tool).Listed()
		if definition == nil {
			definition = listed(handle.Model(tool)).JSON()
		}
		if i > 0 {
			parts = append(parts, []byte(","))
		}
		parts = append(parts, definition)
	}
	return bytes.Join(append(parts, []byte("]")), nil)
}

// listing is the SDK's answer with tools that are already JSON.
type listing struct {
	*mcp.ListToolsResult
	Tools json.RawMessage `json:"tools"`
}

func (l toolList) answer(
	ctx context.Context, method string, request *mcp.ListToolsRequest, next mcp.MethodHandler,
) (mcp.Result, error) {
	pages := l.pages()
	page := 0
	if request.Params != nil && request.Params.Cursor != "" {
		page, _ = strconv.Atoi(request.Params.Cursor)
		if page < 1 || page >= len(pages) {
			const message = "the cursor is not one that this server gave"
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: message}
		}
		request.Params.Cursor = ""
	}
	// The SDK's own answer has no tools, but has what each revision of the protocol wants around them.
	result, err := next(ctx, method, request)
	empty, isList := result.(*mcp.ListToolsResult)
	if err != nil || !isList {
		return result, err
	}
	if page+1 < len(pages) {
		empty.NextCursor = strconv.Itoa(page + 1)
	}
	if outbox := deliveryOf(ctx).outbox; outbox != nil {
		outbox.attachTools(request.GetID(), pages[page])
		return empty, nil
	}
	return &listing{ListToolsResult: empty, Tools: pages[page]}, nil
}
