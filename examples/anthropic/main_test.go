package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/examples/internal/scripted"
	"github.com/toolc/toolc/fixtures"
)

type object = map[string]any

func TestLoopRepairsABadCall(t *testing.T) {
	url := scripted.Server(t, scripted.Provider{Read: read, Write: write})
	client := anthropic.NewClient(option.WithBaseURL(url), option.WithAPIKey("test"))
	answer, err := run(t.Context(), client, fixtures.Tools(), scripted.Task)
	if err != nil || answer != scripted.Answer {
		t.Errorf("got %q, %v; want %q", answer, err, scripted.Answer)
	}
}

func TestTheSDKKeepsDeferredToolsAndExamples(t *testing.T) {
	add := fixtures.Tools().Filter(func(tool *toolc.Tool) bool { return tool.Name() == "ADD" })
	var tools []anthropic.ToolUnionParam
	_, err := add.ExportWith(toolc.Anthropic, &tools, toolc.ExportOptions{Defer: (*toolc.Tool).ReadOnly})
	if err != nil {
		t.Fatal(err)
	}
	sent, _ := json.Marshal(tools)
	for _, want := range []string{`"defer_loading":true`, `"input_examples":[{`, `"tool_search_tool_bm25_20251119"`} {
		if !strings.Contains(string(sent), want) {
			t.Errorf("the SDK would send %s, without %s", sent, want)
		}
	}
	if strings.Count(string(sent), "input_schema") != 1 {
		t.Errorf("the search tool was taken for one of ours: %s", sent)
	}
}

func read(body []byte) (int, map[string]string, error) {
	var request struct {
		Tools    []any
		Messages []struct {
			Content []struct {
				CallID  string `json:"tool_use_id"`
				Content []struct{ Text string }
			}
		}
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return 0, nil, err
	}
	results := map[string]string{}
	for _, message := range request.Messages {
		for _, block := range message.Content {
			if len(block.Content) == 1 {
				results[block.CallID] = block.Content[0].Text
			}
		}
	}
	return len(request.Tools), results, nil
}

func write(calls []scripted.Call, text string) any {
	var content []object
	for _, call := range calls {
		input := json.RawMessage(call.Arguments)
		content = append(content, object{"type": "tool_use", "id": call.ID, "name": call.Name, "input": input})
	}
	if content == nil {
		content = []object{{"type": "text", "text": text}}
	}
	return object{"type": "message", "role": "assistant", "content": content}
}
