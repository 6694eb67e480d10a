package provider

import (
	"slices"

	"github.com/toolc/toolc/internal/json/tree"
)

// Call is one tool call of a model, and in time its outcome.
type Call struct {
	ID, Name string
	// Arguments may not be JSON: OpenAI passes on whatever the model wrote.
	Arguments []byte
	// IsCut is set if the model's output ended within the call. Its arguments may then be valid, but not all.
	IsCut bool

	Text   string
	Failed bool
}

// newCall returns nil if there is no name. The arguments are a value, or JSON in a string.
func newCall(id, name, arguments *tree.Node) *Call {
	if name.Str() == "" {
		return nil
	}
	call := &Call{ID: id.Str(), Name: name.Str()}
	if arguments.Is(tree.String) {
		call.Arguments = []byte(arguments.Text)
	} else {
		call.Arguments = arguments.JSON()
	}
	return call
}

// wrappers holds the steps that lead inwards, from a response towards its calls, in any of the
// APIs. Callers may pass any level. Only the first of several candidates is ever answered.
var wrappers = [][]string{
	{"choices", "0"}, {"candidates", "0"}, {"message"}, {"tool_calls"},
	{"output"}, {"content"}, {"parts"}, {"steps"}, {"outputs"},
}

// Calls finds the tool calls in a provider's response, message or list of calls.
func (f Format) Calls(output *tree.Node) []*Call {
	if call := f.api.readCall(output); call != nil {
		call.IsCut = output.Get("status").Str() == "incomplete"
		return []*Call{call}
	}
	if output.Is(tree.Array) {
		return f.unansweredCalls(output.Items)
	}
	var calls []*Call
	for _, steps := range wrappers {
		if inner := output.At(steps...); inner != nil {
			calls = append(calls, f.Calls(inner)...)
		}
	}
	if len(calls) > 0 && endsWithinCall(output) {
		calls[len(calls)-1].IsCut = true
	}
	return calls
}

// endsWithinCall reports whether a message of Anthropic's, or a choice of OpenAI's, ran out of tokens in its last call.
func endsWithinCall(output *tree.Node) bool {
	blocks := output.Get("content").List()
	endsInCall := len(blocks) > 0 && hasType(blocks[len(blocks)-1], "tool_use")
	isSpent := output.Get("stop_reason").Str() == "max_tokens"
	return endsInCall && isSpent || output.Get("finish_reason").Str() == "length"
}

// unansweredCalls is needed because an interaction's steps, or a history, include earlier calls with their results.
func (f Format) unansweredCalls(steps []*tree.Node) []*Call {
	var calls []*Call
	answered := map[string]bool{}
	for _, step := range steps {
		calls = append(calls, f.Calls(step)...)
		if hasType(step, "function_result") || hasType(step, "function_call_output") {
			answered[step.Get("call_id").Str()] = true
		}
		answered[step.Get("tool_call_id").Str()] = true
		for _, block := range step.Get("content").List() {
			answered[block.Get("tool_use_id").Str()] = true
		}
	}
	return slices.DeleteFunc(calls, func(c *Call) bool { return c.ID != "" && answered[c.ID] })
}

// Reply returns the array of messages or items that answer the calls.
func (f Format) Reply(calls []*Call) *tree.Node {
	results := tree.NewArray()
	for _, c := range calls {
		results.Items = append(results.Items, f.api.writeResult(c))
	}
	if f.api.userMessageKey == "" || len(calls) == 0 {
		return results
	}
	message := tree.NewObject().AddText("role", "user").Add(f.api.userMessageKey, results)
	return tree.NewArray(message)
}
