package main

import (
	"encoding/json"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"

	"github.com/toolc/toolc/examples/internal/scripted"
	"github.com/toolc/toolc/fixtures"
)

type object = map[string]any

func TestLoopRepairsABadCall(t *testing.T) {
	url := scripted.Server(t, scripted.Provider{Read: read, Write: write})
	client := openai.NewClient(option.WithBaseURL(url), option.WithAPIKey("test"))
	answer, err := run(t.Context(), client, fixtures.Tools(), scripted.Task)
	if err != nil || answer != scripted.Answer {
		t.Errorf("got %q, %v; want %q", answer, err, scripted.Answer)
	}
}

func read(body []byte) (int, map[string]string, error) {
	var request struct {
		Tools    []any
		Messages []struct {
			Role, Content string
			CallID        string `json:"tool_call_id"`
		}
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return 0, nil, err
	}
	results := map[string]string{}
	for _, message := range request.Messages {
		if message.Role == "tool" {
			results[message.CallID] = message.Content
		}
	}
	return len(request.Tools), results, nil
}

func write(calls []scripted.Call, text string) any {
	message := object{"role": "assistant", "content": text}
	if calls != nil {
		var list []object
		for _, call := range calls {
			function := object{"name": call.Name, "arguments": call.Arguments}
			list = append(list, object{"id": call.ID, "type": "function", "function": function})
		}
		message = object{"role": "assistant", "tool_calls": list}
	}
	return object{"choices": []object{{"message": message}}}
}
