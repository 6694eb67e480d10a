package mcpserve

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/toolc/toolc"
)

// largestEnvelope bounds what a request holds besides the arguments of its calls.
// The SDK decodes that part, at some fifty times its size, before any guard is asked.
const largestEnvelope = 256 << 10

// smallRequest is the size up to which a request costs less to decode than to take apart.
const smallRequest = 1 << 10

var errEnvelopeTooLarge = fmt.Errorf("a request may have %d bytes besides a tool's arguments", largestEnvelope)

// Handler speaks MCP over Streamable HTTP. It keeps no sessions, and it checks
// neither Host nor tokens: give it to serve.Config.MCP, or guard it yourself.
// A call is cancelled if its client leaves.
func Handler(set *toolc.Set) http.Handler {
	server := newServer(set)
	sdk := func(jsonResponse bool) http.Handler {
		options := &mcp.StreamableHTTPOptions{
			Stateless:                    true,
			JSONResponse:                 jsonResponse,
			PropagateRequestCancellation: true,
			DisableLocalhostProtection:   true,
			MaxRequestBodyBytes:          largestRequest,
		}
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, options)
	}
	return http.NewCrossOriginProtection().Handler(screener{sdk: sdk(true), streamingSDK: sdk(false)})
}

// A screener keeps from the SDK whatever would cost much or go unanswered there.
type screener struct {
	sdk http.Handler
	// streamingSDK answers with server-sent events, since plain JSON has no room for notifications.
	streamingSDK http.Handler
}

func (s screener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost || r.Body == nil {
		s.sdk.ServeHTTP(w, r)
		return
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, largestRequest))
	if err != nil {
		refuse(w, nullID, err)
		return
	}
	screened, arguments, err := screen(body)
	if err != nil {
		refuse(w, writtenID(body), err)
		return
	}
	r = r.WithContext(withDelivery(deniedOnlyAsAWhole(r.Context(), screened), arguments))
	r.Body = io.NopCloser(bytes.NewReader(screened))
	if asksForProgress(screened) {
		s.streamingSDK.ServeHTTP(w, r)
		return
	}
	s.sdk.ServeHTTP(w, r)
}

// screen returns the body that the SDK is to read, and any arguments that were taken out of it.
// For the revisions from 2026 on, the SDK would decode those whole just to compare the tool's name with a header.
func screen(body []byte) (screened, arguments []byte, err error) {
	if isBatch(body) {
		return body, nil, checkBatch(body)
	}
	if len(body) > smallRequest && json.Valid(body) {
		body, arguments = takeArguments(body)
	}
	if len(body) > largestEnvelope {
		return nil, nil, errEnvelopeTooLarge
	}
	return body, arguments, nil
}

// checkBatch leaves the arguments in place, because the revisions that have batches do not decode them.
func checkBatch(batch []byte) error {
	messages, err := splitBatch(batch)
	if err != nil {
		return err
	}
	envelope := len(batch)
	for _, message := range messages {
		envelope -= len(argumentsOf(message))
	}
	if envelope > largestEnvelope {
		return errEnvelopeTooLarge
	}
	return nil
}

func refuse(w http.ResponseWriter, id []byte, cause error) {
	status := http.StatusBadRequest
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](cause); ok {
		status = http.StatusRequestEntityTooLarge
		cause = fmt.Errorf("the request is larger than %d bytes", tooLarge.Limit)
	}
	if errors.Is(cause, errEnvelopeTooLarge) {
		status = http.StatusRequestEntityTooLarge
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	// A client that has gone cannot be told.
	_, _ = w.Write(errorAnswer(id, jsonrpc.CodeInvalidRequest, cause))
}
