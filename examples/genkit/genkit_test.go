package genkit

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"github.com/toolc/toolc/fixtures"
)

func TestGenerationRepairsABadCall(t *testing.T) {
	g := genkit.Init(t.Context(), genkit.WithDefaultModel("test/scripted"))
	options := &ai.ModelOptions{Supports: &ai.ModelSupports{Tools: true, Multiturn: true}}
	genkit.DefineModel(g, "test/scripted", options, scripted(t))
	answer, err := Run(t.Context(), g, fixtures.Tools(), "Add 7 and 12.")
	if err != nil || !strings.Contains(answer, `"value":19`) {
		t.Errorf("got %q, %v", answer, err)
	}
}

// scripted stands in for a model. It puts a number in quotes, repairs that from the error, and then says the result.
func scripted(t *testing.T) ai.ModelFunc {
	return func(_ context.Context, request *ai.ModelRequest, _ ai.ModelStreamCallback) (*ai.ModelResponse, error) {
		declared, err := json.Marshal(request.Tools)
		if err != nil || len(request.Tools) != 70 || !strings.Contains(string(declared), `"required":["a","b"]`) {
			t.Errorf("the request declares %d tools, want 70 with their schemas whole (%v)", len(request.Tools), err)
		}
		last := request.Messages[len(request.Messages)-1].Content[0]
		reply := add("7")
		if last.IsToolResponse() {
			output, _ := json.Marshal(last.ToolResponse.Output)
			reply = ai.NewTextPart(string(output))
		}
		if strings.Contains(reply.Text, "must be a number") {
			reply = add(7)
		}
		return &ai.ModelResponse{Request: request, Message: ai.NewModelMessage(reply)}, nil
	}
}

func add(a any) *ai.Part {
	return ai.NewToolRequestPart(&ai.ToolRequest{Name: "ADD", Input: map[string]any{"a": a, "b": 12}})
}
