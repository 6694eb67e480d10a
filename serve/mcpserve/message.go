package mcpserve

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// longestBatch bounds a batch, all of whose answers are held until the last is ready.
const longestBatch = 64

var nullID = []byte("null")

// splitBatch returns the messages of an array, which the 2025-03-26 revision
// allows. It refuses a batch that is too long, or whose answers could not be told apart.
func splitBatch(batch []byte) ([][]byte, error) {
	var messages [][]byte
	ids := map[string]bool{}
	cursor := rawjson.NewCursor(batch)
	for i := range cursor.Items() {
		if i == longestBatch {
			return nil, fmt.Errorf("a batch may have %d messages; nothing was run, so send them in several", longestBatch)
		}
		message := cursor.Take().Text
		messages = append(messages, message)
		id := idOf(message)
		if id == nil {
			continue
		}
		if ids[id.Sorted().String()] {
			return nil, fmt.Errorf("the batch has the id %s twice; nothing was run, so give each request its own", id)
		}
		ids[id.Sorted().String()] = true
	}
	if len(messages) == 0 {
		return nil, errors.New("the batch is empty")
	}
	return messages, nil
}

// idOf returns the id of a message, or nil. It finds one even in a message that is cut off further on.
func idOf(message []byte) *tree.Node {
	cursor := rawjson.NewCursor(message)
	for key := range cursor.Keys() {
		value := cursor.Take()
		if string(key.Name()) != "id" {
			continue
		}
		if id, err := tree.ParseBytes(value.Text); err == nil && id.IsScalar() {
			return id
		}
	}
	return nil
}

// unreadableAnswer returns the answer to a message that is not JSON-RPC.
func unreadableAnswer(message []byte, cause error) []byte {
	id := idOf(message).JSON()
	switch {
	case len(message) > largestRequest:
		return errorAnswer(id, jsonrpc.CodeInvalidRequest, fmt.Errorf("the message is larger than %d bytes", largestRequest))
	case !json.Valid(message):
		return errorAnswer(id, jsonrpc.CodeParseError, cause)
	}
	return errorAnswer(id, jsonrpc.CodeInvalidRequest, cause)
}

func errorAnswer(id []byte, code int, cause error) []byte {
	message := tree.NewString(phrase.Clip(cause.Error(), 300))
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, code, message)
}
