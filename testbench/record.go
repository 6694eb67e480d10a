package testbench

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/text/phrase"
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
// A call that cannot be recorded fails, with the effect that it had and its
// outcome in the detail. Later calls are refused, so that no test passes on half a recording.
func Record(w io.Writer) toolc.Middleware {
	return (&recorder{w: w}).record
}

type recorder struct {
	mu sync.Mutex
	w  io.Writer
	// broken is the first failure to write.
	broken error
}

func (r *recorder) record(ctx context.Context, call toolc.Call, next toolc.Next) (*toolc.Result, error) {
	if err := r.failure(); err != nil {
		return nil, fmt.Errorf("the call was not run, because the recording cannot be written: %w", err)
	}
	entry := Entry{Tool: call.Tool.Name(), Arguments: asJSON(call.Arguments)}
	result, err := next(ctx, call)
	if !errors.As(err, &entry.Error) {
		entry.Result = asJSON(result.Value)
	}
	if failure := r.write(entry); failure != nil {
		return nil, fmt.Errorf("the recording cannot be written (%w); %s", failure, entry.outcome())
	}
	return result, err
}

// asJSON returns a copy of a text, as a string if it is not JSON.
func asJSON(text []byte) json.RawMessage {
	if !json.Valid(text) {
		return tree.AppendString(nil, string(text))
	}
	return bytes.Clone(text)
}

// outcome words how the call ended.
func (e Entry) outcome() string {
	if e.Error != nil {
		return "the call itself failed: " + e.Error.Error()
	}
	return "the call itself succeeded, with " + phrase.Clip(string(e.Result), 2000)
}

func (r *recorder) failure() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.broken
}

func (r *recorder) write(entry Entry) error {
	line, err := tree.Marshal(entry)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.broken = cmp.Or(r.broken, err)
	// A call may have been under way when the recording broke. Its line would join the half of another.
	if r.broken == nil {
		_, r.broken = r.w.Write(append(line, '\n'))
	}
	return r.broken
}

// ReadRecording reads what [Record] wrote.
func ReadRecording(r io.Reader) ([]Entry, error) {
	var entries []Entry
	decoder := json.NewDecoder(r)
	for {
		var entry Entry
		err := decoder.Decode(&entry)
		if errors.Is(err, io.EOF) {
			return entries, nil
		}
		if err != nil {
			return entries, fmt.Errorf("entry %d of the recording: %w", len(entries)+1, err)
		}
		entries = append(entries, entry)
	}
}
