package toolc

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/json/tree"
)

// A Format is how a model provider's API spells tools, their calls and their results.
type Format string

// The formats. A strict one asks the provider to hold the model to the schema;
// a tool that cannot fit is exported with strict: false and named in a warning.
const (
	OpenAIChat            Format = "openai"
	OpenAIChatStrict      Format = "openai-strict"
	OpenAIResponses       Format = "openai-responses"
	OpenAIResponsesStrict Format = "openai-responses-strict"
	Anthropic             Format = "anthropic"
	AnthropicStrict       Format = "anthropic-strict"
	Gemini                Format = "gemini"
	GeminiInteractions    Format = "gemini-interactions"
)

// Export stores the set's tool definitions in tools, which is whatever
// json.Unmarshal can fill from a JSON array: a pointer to the slice that the
// provider's SDK takes, or a *json.RawMessage. The warnings say where the set
// passes the provider's limits.
//
// What a provider is shown may be looser than a tool's schema. Calls are always
// validated against the full one.
func (s *Set) Export(format Format, tools any) (warnings []string, err error) {
	d, err := provider.Named(string(format))
	if err != nil {
		return nil, err
	}
	definitions, warnings := d.Export(s.models())
	return warnings, json.Unmarshal(definitions.JSON(), tools)
}

// Reply runs the tool calls in a model's output, and stores what to send back
// in messages, which is filled from a JSON array as in [Set.Export]. It returns
// the number of calls; when that is 0, the model is done.
//
// output is the provider's response, its message, or its list of calls: as JSON
// in a string or byte slice, or as a value that marshals to it. A call that
// fails is answered with its error object, for the model to act on. Calls run in
// order, or together if all of them only read.
func (s *Set) Reply(ctx context.Context, format Format, output, messages any) (calls int, err error) {
	d, err := provider.Named(string(format))
	if err != nil {
		return 0, err
	}
	var parsed *tree.Node
	switch raw := output.(type) {
	case string:
		parsed, err = tree.Parse(raw, tree.ParseOptions{})
	case []byte:
		parsed, err = tree.ParseBytes(raw)
	default:
		parsed, err = tree.From(raw)
	}
	if err != nil {
		return 0, fmt.Errorf("the model's output is not JSON: %w", err)
	}
	requested := d.Calls(parsed)
	writes := slices.ContainsFunc(requested, func(call *provider.Call) bool {
		tool, found := s.Lookup(call.Name)
		return found && !tool.ReadOnly()
	})
	const mostAtOnce = 8
	for batch := range slices.Chunk(requested, mostAtOnce) {
		var running sync.WaitGroup
		for _, call := range batch {
			if writes || len(batch) == 1 {
				s.answer(ctx, d, call)
			} else {
				running.Go(func() { s.answer(ctx, d, call) })
			}
		}
		running.Wait()
	}
	if ctx.Err() != nil {
		return len(requested), ctx.Err()
	}
	return len(requested), json.Unmarshal(d.Reply(requested).JSON(), messages)
}

func (s *Set) answer(ctx context.Context, d provider.Format, call *provider.Call) {
	arguments := call.Arguments
	if m, found := s.byName[call.Name]; found {
		arguments = d.Restore(m.entry.Tool(), arguments)
	}
	result, err := s.Call(ctx, call.Name, arguments)
	if err != nil {
		object, _ := asError(err).MarshalJSON()
		call.Text, call.Failed = string((&Result{Value: object}).ForModel().Value), true
		return
	}
	result = result.ForModel()
	call.Text = string(result.Value)
	if notes := result.Notes(); notes != "" {
		call.Text += "\n\n" + notes
	}
}
