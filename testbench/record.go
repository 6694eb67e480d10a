package testbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
)

// An Entry is one line of a recording: a call, and its result or its error.
type Entry struct {
	Tool string `json:"tool"`
	// Arguments are the final ones. If they were not JSON, they are kept as a string.
	Arguments json.RawMessage `json:"arguments"`
	Result    json.RawMessage `json:"result,omitempty"`
	Error     *toolc.Error    `json:"error,omitempty"`
}

// Record returns middleware that writes every call to w as a line of JSON when
// it ends, refused calls too. Wrap it around [Apply]'s set to see what the agent saw.
//
// Once a write has failed, later calls are refused, so that no test passes on half a recording.
func Record(w io.Writer) toolc.Middleware {
	var mu sync.Mutex
	var broken error
	return func(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
		mu.Lock()
		err := broken
		if mu.Unlock(); err != nil {
			return nil, fmt.Errorf("the call was not run, because the recording cannot be written: %w", err)
		}
		entry := Entry{Tool: call.Tool.Name(), Arguments: call.Arguments}
		if !json.Valid(entry.Arguments) {
			entry.Arguments = tree.AppendString(nil, string(call.Arguments))
		}
		result, err := next(ctx, call)
		if !errors.As(err, &entry.Error) {
			entry.Result = result.Value
		}
		line, failure := tree.Marshal(entry)
		mu.Lock()
		defer mu.Unlock()
		if failure == nil {
			_, failure = w.Write(append(line, '\n'))
		}
		broken = errors.Join(broken, failure)
		return result, err
	}
}

// ReadRecording reads what [Record] wrote.
func ReadRecording(r io.Reader) ([]Entry, error) {
	var entries []Entry
	for decoder := json.NewDecoder(r); decoder.More(); {
		var entry Entry
		if err := decoder.Decode(&entry); err != nil {
			return entries, fmt.Errorf("entry %d of the recording: %w", len(entries)+1, err)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}
