package mcpserve

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
)

// Handler speaks MCP over Streamable HTTP. It keeps no sessions, and it checks
// neither Host nor tokens: give it to serve.Config.MCP, or guard it yourself.
// A call is cancelled if its client leaves.
func Handler(set *toolc.Set) http.Handler {
	server := newServer(set)
	sdk := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{
		Stateless:                    true,
		JSONResponse:                 true,
		PropagateRequestCancellation: true,
		DisableLocalhostProtection:   true,
		MaxRequestBodyBytes:          largestRequest,
	})
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.WithContext(context.WithValue(r.Context(), requestContextKey{}, r.Context()))
		if checkBatch(w, r) {
			sdk.ServeHTTP(w, r)
		}
	}))
}

// requestContextKey holds the context of the HTTP request that a message came in.
// For clients of the revisions before 2026, the SDK passes on that context's values but not its end.
type requestContextKey struct{}

// untilClientLeaves returns a context that also ends when the HTTP request does.
// Without sessions, no answer can reach the client after that.
func untilClientLeaves(ctx context.Context) (_ context.Context, stop func()) {
	request, isHTTP := ctx.Value(requestContextKey{}).(context.Context)
	if !isHTTP {
		return ctx, func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	unwatch := context.AfterFunc(request, cancel)
	return ctx, func() {
		unwatch()
		cancel()
	}
}

// checkBatch answers a request whose body is a batch that must not run, and
// reports whether the request may go on. It leaves the body to be read again.
func checkBatch(w http.ResponseWriter, r *http.Request) (ok bool) {
	if r.Body == nil {
		return true
	}
	rest := bufio.NewReaderSize(http.MaxBytesReader(w, r.Body, largestRequest), 16)
	r.Body = io.NopCloser(rest)
	if !startsArray(rest) {
		return true
	}
	body, err := io.ReadAll(rest)
	if errors.As(err, new(*http.MaxBytesError)) {
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
		return false
	}
	if err == nil {
		_, err = splitBatch(body)
	}
	if err != nil {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(http.StatusBadRequest)
		// A client that has gone cannot be told.
		_, _ = w.Write(errorAnswer(nullID, jsonrpc.CodeInvalidRequest, err))
		return false
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	return true
}

// startsArray skips white space, and reports whether an array comes next.
func startsArray(text *bufio.Reader) bool {
	for {
		next, err := text.Peek(1)
		if err != nil || len(bytes.TrimSpace(next)) > 0 {
			return err == nil && next[0] == '['
		}
		_, _ = text.Discard(1)
	}
}
