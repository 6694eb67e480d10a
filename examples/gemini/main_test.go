package main

import (
	"encoding/json"
	"testing"

	"google.golang.org/genai"

	"github.com/toolc/toolc/examples/internal/scripted"
	"github.com/toolc/toolc/fixtures"
)

type object = map[string]any

func TestLoopRepairsABadCall(t *testing.T) {
	url := scripted.Server(t, scripted.Provider{Read: read, Write: write})
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{
		APIKey:      "test",
		Backend:     genai.BackendGeminiAPI,
		HTTPOptions: genai.HTTPOptions{BaseURL: url},
	})
	if err != nil {
		t.Fatal(err)
	}
	answer, err := run(t.Context(), client, fixtures.Tools(), scripted.Task)
	if err != nil || answer != scripted.Answer {
		t.Errorf("got %q, %v; want %q", answer, err, scripted.Answer)
	}
}

func read(body []byte) (int, map[string]string, error) {
	var request struct {
		Tools    [1]struct{ FunctionDeclarations []any }
		Contents []struct {
			Parts []struct {
				FunctionResponse *struct {
					ID       string
					Response struct{ Output, Error string }
				}
			}
		}
	}
	if err := json.Unmarshal(body, &request); err != nil {
		return 0, nil, err
	}
	results := map[string]string{}
	for _, content := range request.Contents {
		for _, part := range content.Parts {
			if reply := part.FunctionResponse; reply != nil {
				results[reply.ID] = reply.Response.Output + reply.Response.Error
			}
		}
	}
	return len(request.Tools[0].FunctionDeclarations), results, nil
}

func write(calls []scripted.Call, text string) any {
	var parts []object
	for _, call := range calls {
		functionCall := object{"id": call.ID, "name": call.Name, "args": json.RawMessage(call.Arguments)}
		parts = append(parts, object{"functionCall": functionCall})
	}
	if parts == nil {
		parts = []object{{"text": text}}
	}
	return object{"candidates": []object{{"content": object{"role": "model", "parts": parts}}}}
}
