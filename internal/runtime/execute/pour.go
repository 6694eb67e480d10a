package execute

import (
	"encoding/json"
	"errors"

	"github.com/toolc/toolc/internal/runtime/pipe"
	"github.com/toolc/toolc/internal/runtime/upstream"
)

// Pour gives a result's value to a caller who awaits events or a download because no request was
// made: a handler, a mock or a middleware has answered. It returns the value that stands for it.
func Pour(ends *pipe.Ends, value []byte) (json.RawMessage, error) {
	if ends.OnlyEvents {
		err := ends.Deliver(pipe.Event{Value: upstream.EventValue(value, false)})
		if err != nil && !errors.Is(err, pipe.ErrLeft) {
			return nil, err
		}
		return streamSummary(1).JSON(), nil
	}
	media, content := contentOf(value)
	destination := &destination{ends: ends}
	if _, err := destination.Write(content); err != nil {
		return nil, unwritten(err)
	}
	return fileSummary(media, int64(len(content))).JSON(), nil
}

// contentOf returns the bytes that a value stands for: a file's, a text's, or else its own.
func contentOf(value []byte) (media string, content []byte) {
	var text string
	if value[0] == '"' && json.Unmarshal(value, &text) == nil {
		return "text/plain", []byte(text)
	}
	var file struct {
		MIME    string `json:"mime"`
		Content []byte `json:"base64"`
	}
	if json.Unmarshal(value, &file) == nil && file.MIME != "" && file.Content != nil {
		return file.MIME, file.Content
	}
	return "application/json", value
}
