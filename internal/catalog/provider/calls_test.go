package provider_test

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"github.com/toolc/toolc/internal/catalog/provider"
	"github.com/toolc/toolc/internal/dev/testkit"
	"github.com/toolc/toolc/internal/json/tree"
)

// responses holds a call in each provider's response. The verbs take the tool's name, and then its arguments.
var responses = map[string]string{
	"openai": `{"choices":[{"message":{"tool_calls":[
		{"id":"1","type":"function","function":{"name":%q,"arguments":%q}}]}}]}`,
	"openai-responses": `{"output":[{"type":"reasoning"},
		{"type":"function_call","id":"x","call_id":"1","name":%q,"arguments":%q}]}`,
	"anthropic": `{"content":[{"type":"text","text":"Hm."},{"type":"tool_use","id":"1","name":%q,"input":%s}]}`,
	"gemini": `{"candidates":[{"content":{"parts":[{"text":"Hm."},
		{"functionCall":{"id":"1","name":%q,"args":%s}}]}}]}`,
	"gemini-interactions": `{"steps":[
		{"type":"function_call","id":"0","name":"done"},{"type":"function_result","call_id":"0"},
		{"type":"function_call","id":"1","name":%q,"arguments":%s}]}`,
}

func TestCalls(t *testing.T) {
	tests := []struct {
		name, format, output string
		// want holds each call's id, name and arguments.
		want []string
	}{
		{name: "only text", format: "openai", output: `{"role":"assistant","content":"Done.","tool_calls":null}`},
		{
			name:   "a list, with arguments that are not JSON",
			format: "openai",
			output: `[{"id":"1","function":{"name":"a","arguments":"{oops"}},{"id":"2","function":{"name":"b"}}]`,
			want:   []string{"1 a {oops", "2 b null"},
		},
		{
			name:   "only the first choice",
			format: "openai",
			output: `{"choices":[{"message":{}},{"message":{"tool_calls":[{"function":{"name":"a"}}]}}]}`,
		},
		{
			name:   "an answered call",
			format: "openai-responses",
			output: `[{"type":"function_call","call_id":"1","name":"a"},{"type":"function_call_output","call_id":"1"}]`,
		},
		{name: "a tool of the provider's", format: "anthropic", output: `[{"type":"server_tool_use","name":"a"}]`},
		{
			name:   "a call on its own",
			format: "anthropic",
			output: `{"type":"tool_use","id":"1","name":"a","input":{"n":1.50}}`,
			want:   []string{`1 a {"n":1.50}`},
		},
		{
			name:   "every spelling, without ids",
			format: "gemini",
			output: `[{"function_call":{"name":"a","args":{}}},{"name":"b","args":{}},{"functionCall":{}}]`,
			want:   []string{" a {}", " b {}"},
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, call := range named(t, test.format).Calls(tree.MustParse(test.output)) {
				got = append(got, fmt.Sprintf("%s %s %s", call.ID, call.Name, call.Arguments))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestReplies(t *testing.T) {
	calls := []*provider.Call{{ID: "1", Name: "f", Text: "no", Failed: true}, {ID: "2", Name: "g"}}
	replies := map[string]string{
		"openai": `[
			{"role":"tool","tool_call_id":"1","content":"no"},
			{"role":"tool","tool_call_id":"2","content":""}]`,
		"openai-responses": `[
			{"type":"function_call_output","call_id":"1","output":"no"},
			{"type":"function_call_output","call_id":"2","output":""}]`,
		"anthropic": `[{"role":"user","content":[
			{"type":"tool_result","tool_use_id":"1","content":[{"type":"text","text":"no"}],"is_error":true},
			{"type":"tool_result","tool_use_id":"2","content":[{"type":"text","text":""}]}]}]`,
		"gemini": `[{"role":"user","parts":[
			{"functionResponse":{"id":"1","name":"f","response":{"error":"no"}}},
			{"functionResponse":{"id":"2","name":"g","response":{"output":""}}}]}]`,
		"gemini-interactions": `[
			{"type":"function_result","call_id":"1","name":"f","result":"no","is_error":true},
			{"type":"function_result","call_id":"2","name":"g","result":""}]`,
	}
	for format, want := range replies {
		t.Run(format, func(t *testing.T) {
			testkit.SameJSON(t, named(t, format).Reply(calls).JSON(), want)
			testkit.SameJSON(t, named(t, format).Reply(nil).JSON(), `[]`)
		})
	}
}

func TestRestore(t *testing.T) {
	const (
		optional = `{"type":"object","properties":{"a":{"type":"string"},"b":{"type":["string","null"]}},
			"required":["b"]}`
		loose  = `{"type":"object","properties":{"a":{"type":"string"},"any":{}}}`
		unsafe = `{"type":"object","properties":{"a b":{"type":"string"},"c d":true}}`
		list   = `{"type":"object","properties":{"l":{"type":"array","items":` + optional + `}}}`
	)
	tests := []struct{ name, format, input, args, want string }{
		{name: "fillers go", format: "openai-strict", input: optional, args: `{"a":null,"b":null}`, want: `{"b":null}`},
		{name: "in a list too", format: "openai-strict", input: list, args: `{"l":[{"a":null}]}`, want: `{"l":[{}]}`},
		{name: "an unknown null stays", format: "openai-strict", input: optional, args: `{"c": null}`},
		{name: "none in a plain format", format: "openai", input: optional, args: `{"a": null}`},
		{name: "none for Anthropic", format: "anthropic-strict", input: optional, args: `{"a": null}`},
		{name: "none for a loose tool", format: "openai-strict", input: loose, args: `{"a": null}`},
		{name: "not JSON", format: "openai-strict", input: optional, args: `{"a": null`},
		{name: "a repeated key", format: "openai-strict", input: optional, args: `{"a": null, "a": null}`},
		{name: "a safe name", format: "gemini", input: unsafe, args: `{"a_b":"x"}`, want: `{"a b":"x"}`},
		{name: "of a boolean schema", format: "gemini", input: unsafe, args: `{"c_d":1}`, want: `{"c d":1}`},
		{name: "both names", format: "gemini", input: unsafe, args: `{"a_b":"x","a b":"y"}`},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			got := named(t, test.format).Restore(taking(test.input), []byte(test.args))
			if want := cmp.Or(test.want, test.args); string(got) != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}
