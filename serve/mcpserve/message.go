package mcpserve

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/toolc/toolc/internal/json/rawjson"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
)

// All of a batch's answers are held until the last is ready. A call's answer
// is cut to fit a model, but a list of tools may have megabytes.
const (
	longestBatch     = 64
	mostListsInBatch = 4
)

var nullID = []byte("null")

func isBatch(text []byte) bool { return rawjson.NewCursor(text).Peek() == '[' }

// splitBatch returns the messages of an array, which the 2025-03-26 revision
// allows. It refuses a batch that asks too much, or whose answers could not be told apart.
func splitBatch(batch []byte) ([][]byte, error) {
	var messages [][]byte
	lists := 0
	taken := map[jsonrpc.ID]bool{}
	cursor := rawjson.NewCursor(batch)
	for i := range cursor.Items() {
		if i == longestBatch {
			const format = "a batch may have %d messages; nothing was run, so send them in several"
			return nil, fmt.Errorf(format, longestBatch)
		}
		message := cursor.Take().Text
		messages = append(messages, message)
		if methodOf(message) == "tools/list" {
			lists++
		}
		if lists > mostListsInBatch {
			return nil, fmt.Errorf("a batch may list the tools %d times; nothing was run", mostListsInBatch)
		}
		id := parseID(member(message, "id"))
		if id.IsValid() && taken[id] {
			const format = "the batch has the id %s twice; nothing was run, so give each request its own"
			return nil, fmt.Errorf(format, describeID(id))
		}
		taken[id] = true
	}
	if len(messages) == 0 {
		return nil, errors.New("the batch is empty")
	}
	return messages, nil
}

// member returns the text of an object's member, or nil. As in the SDK, the last
// of that name counts. It finds one even in an object that is cut off further on.
func member(object []byte, name string) []byte {
	var found []byte
	cursor := rawjson.NewCursor(object)
	for key := range cursor.Keys() {
		value := cursor.Take()
		if string(key.Name()) == name {
			found = value.Text
		}
	}
	return found
}

// withMember returns a valid object with this as its one member of that name.
func withMember(object []byte, name string, value []byte) []byte {
	return fmt.Appendf(otherMembers(object, name), "%q:%s}", name, value)
}

// withoutMember returns a valid object with no member of that name.
func withoutMember(object []byte, name string) []byte {
	return append(bytes.TrimSuffix(otherMembers(object, name), []byte(",")), '}')
}

// otherMembers returns an object's opening brace, and then each member of another name with a comma after it.
func otherMembers(object []byte, name string) []byte {
	changed := []byte("{")
	cursor := rawjson.NewCursor(object)
	for key := range cursor.Keys() {
		other := cursor.Take().Text
		if string(key.Name()) != name {
			changed = fmt.Appendf(changed, "%s:%s,", key, other)
		}
	}
	return changed
}

func methodOf(message []byte) string { return parseScalar(member(message, "method")).Str() }

// argumentsOf returns the arguments of a tools/call, or nil.
func argumentsOf(message []byte) []byte {
	if methodOf(message) != "tools/call" {
		return nil
	}
	return member(member(message, "params"), "arguments")
}

// takeArguments parts a valid message from its arguments, if it has any.
func takeArguments(message []byte) (rest, arguments []byte) {
	arguments = argumentsOf(message)
	if arguments == nil {
		return message, nil
	}
	params := withMember(member(message, "params"), "arguments", []byte("{}"))
	return withMember(message, "params", params), arguments
}

// parseScalar returns nil for an array or an object, whose tree could be large.
func parseScalar(text []byte) *tree.Node {
	if len(text) == 0 || text[0] == '[' || text[0] == '{' {
		return nil
	}
	value, err := tree.ParseBytes(text)
	if err != nil {
		return nil
	}
	return value
}

// parseID reads an id as the SDK does, for which 1, 1.0 and 1.5 are the same.
// For a text that is no id, it returns one that is not valid.
func parseID(text []byte) jsonrpc.ID {
	var id jsonrpc.ID
	value := parseScalar(text)
	switch {
	case value.Is(tree.Number):
		id, _ = jsonrpc.MakeID(json.Number(value.Text))
	case value.Is(tree.String):
		id, _ = jsonrpc.MakeID(value.Text)
	}
	return id
}

func describeID(id jsonrpc.ID) string { return phrase.Clip(fmt.Sprintf("%#v", id.Raw()), 60) }

// writtenID returns the id with which to answer a message that the SDK does not get.
func writtenID(message []byte) []byte { return parseScalar(member(message, "id")).JSON() }

// decode returns a message, or else the answer that says why the text is none.
func decode(text []byte) (message jsonrpc.Message, refusal []byte) {
	if len(text) > largestRequest {
		err := fmt.Errorf("the message is larger than %d bytes", largestRequest)
		return nil, errorAnswer(writtenID(text), jsonrpc.CodeInvalidRequest, err)
	}
	// The SDK would read the first of two messages on one line, and drop the second in silence.
	if !rawjson.Valid(text) {
		err := json.Unmarshal(text, new(json.RawMessage))
		return nil, errorAnswer(writtenID(text), jsonrpc.CodeParseError, err)
	}
	message, err := jsonrpc.DecodeMessage(text)
	if err != nil {
		return nil, errorAnswer(writtenID(text), jsonrpc.CodeInvalidRequest, err)
	}
	return message, nil
}

// encodeAnswer spares a result, which the SDK has already encoded, a second pass. tools may be nil.
func encodeAnswer(response *jsonrpc.Response, tools []byte) ([]byte, error) {
	if response.Error != nil || len(response.Result) == 0 {
		return jsonrpc.EncodeMessage(response)
	}
	start := []byte(`{"jsonrpc":"2.0","id":`)
	switch id := response.ID.Raw().(type) {
	case int64:
		start = strconv.AppendInt(start, id, 10)
	case string:
		start = tree.AppendString(start, id)
	}
	start = append(start, `,"result":`...)
	if tools == nil {
		return slices.Concat(start, response.Result, []byte("}")), nil
	}
	return slices.Concat(start, otherMembers(response.Result, "tools"), []byte(`"tools":`), tools, []byte("}}")), nil
}

func errorAnswer(id []byte, code int, cause error) []byte {
	message := tree.NewString(phrase.Clip(cause.Error(), 300))
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%s}}`, id, code, message)
}
