package toolc

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/json/tree"
	"github.com/toolc/toolc/internal/runtime/shape"
)

// mostAtOnce is how many reads of one turn run side by side.
const mostAtOnce = 8

// Reply runs the tool calls in a model's output, and stores what to send back
// in messages, which is filled from a JSON array as in [Set.Export]. It returns
// the number of calls; when that is 0, the model is done.
//
// output is the provider's response, its message, or its list of calls: as JSON
// in a string or byte slice, or as a value that marshals to it. A call that
// fails is answered with its error object, for the model to act on. Calls run in
// order, or together if all of them only read. One that the response marks as cut off is not run.
//
// If the context ends, Reply returns its error. messages is filled all the
// same, since it says which of the calls had their effect.
func (s *Set) Reply(ctx context.Context, format Format, output, messages any) (calls int, err error) {
	spelling, err := provider.Named(string(format))
	if err != nil {
		return 0, err
	}
	parsed, err := parseOutput(output)
	if err != nil {
		return 0, fmt.Errorf("the model's output is not JSON: %w", err)
	}
	// This fails before anything has run, if there would be nowhere to put the outcome.
	if err := clearArray(messages); err != nil {
		return 0, fmt.Errorf("messages cannot hold the replies: %w", err)
	}
	requested := spelling.Calls(parsed)
	s.answerAll(ctx, spelling, requested)
	err = json.Unmarshal(spelling.Reply(requested).JSON(), messages)
	return len(requested), cmp.Or(ctx.Err(), err)
}

// clearArray empties a destination. json.Unmarshal would otherwise merge
// into the old elements of a slice, which the caller may have kept in a history.
func clearArray(destination any) error { return json.Unmarshal([]byte("[]"), destination) }

func parseOutput(output any) (*tree.Node, error) {
	switch output := output.(type) {
	case string:
		return tree.Parse(output, tree.ParseOptions{})
	case []byte:
		return tree.ParseBytes(output)
	}
	return tree.From(output)
}

func (s *Set) answerAll(ctx context.Context, spelling provider.Format, calls []*provider.Call) {
	if len(calls) == 1 || slices.ContainsFunc(calls, s.isWrite) {
		for _, call := range calls {
			s.answer(ctx, spelling, call)
		}
		return
	}
	for batch := range slices.Chunk(calls, mostAtOnce) {
		var running sync.WaitGroup
		for _, call := range batch {
			running.Go(func() { s.answer(ctx, spelling, call) })
		}
		running.Wait()
	}
}

func (s *Set) isWrite(call *provider.Call) bool {
	tool, found := s.Lookup(call.Name)
	return found && !tool.ReadOnly()
}

// answer runs one call, and stores in it what the model is to read.
func (s *Set) answer(ctx context.Context, spelling provider.Format, call *provider.Call) {
	if call.IsCut {
		const detail = "your output ended within this call, so it was not run; make it again, or a smaller one"
		call.Text = string(shape.Failure(&Error{Code: CodeInvalidInput, Detail: detail}))
		call.Failed = true
		return
	}
	arguments := call.Arguments
	if m, found := s.byName[call.Name]; found {
		arguments = spelling.Restore(m.model(), arguments)
	}
	result, err := s.Call(ctx, call.Name, arguments)
	if err != nil {
		call.Text = string(shape.Failure(err))
		call.Failed = true
		return
	}
	result = result.ForModel()
	call.Text = string(result.Value)
	if notes := result.Notes(); notes != "" {
		call.Text += "\n\n" + notes
	}
}
