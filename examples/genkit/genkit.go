// Package genkit shows how to give a toolc.Set to Genkit, with the models of any of its plugins.
package genkit

import (
	"context"
	"encoding/json"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"

	"github.com/toolc/toolc"
)

// Run lets Genkit's default model solve a task with the tools, and returns what it then says.
func Run(ctx context.Context, g *genkit.Genkit, set *toolc.Set, task string) (string, error) {
	var tools []ai.ToolRef
	for _, tool := range set.List() {
		tools = append(tools, adapt(set, tool))
	}
	return genkit.GenerateText(ctx, g,
		ai.WithMessages(ai.NewUserTextMessage(task)), ai.WithTools(tools...), ai.WithMaxTurns(20),
		ai.WithMiddleware(showSchemas(set)))
}

// adapt leaves validation to the set. Genkit would end the whole generation
// at arguments that do not fit, where the set's error lets the model repair them.
func adapt(set *toolc.Set, tool *toolc.Tool) ai.Tool {
	call := func(ctx *ai.ToolContext, input any) (any, error) {
		arguments, err := json.Marshal(input)
		if err != nil {
			return nil, err
		}
		result, failure := set.Call(ctx, tool.Name(), arguments)
		if failure != nil {
			return map[string]any{"error": failure}, nil //nolint:nilerr // The failure is for the model to read.
		}
		shown := result.ForModel()
		return map[string]any{"value": shown.Value, "notes": shown.Notes()}, nil
	}
	return ai.NewTool(tool.Name(), tool.Description(), call, ai.WithInputSchema(map[string]any{"type": "object"}))
}

// showSchemas puts each tool's real schema into the requests to the model.
func showSchemas(set *toolc.Set) ai.ModelMiddleware {
	return func(next ai.ModelFunc) ai.ModelFunc {
		return func(
			ctx context.Context, request *ai.ModelRequest, send ai.ModelStreamCallback,
		) (*ai.ModelResponse, error) {
			for _, definition := range request.Tools {
				tool, isOurs := set.Lookup(definition.Name)
				if !isOurs {
					continue
				}
				// The map that is there is the one that Genkit validates by, so it must not be filled.
				definition.InputSchema = nil
				if err := json.Unmarshal(tool.InputSchema(), &definition.InputSchema); err != nil {
					return nil, err
				}
			}
			return next(ctx, request, send)
		}
	}
}
