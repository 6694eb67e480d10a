// This program lets a Gemini model solve a task with the agent tools. It needs GEMINI_API_KEY.
package main

import (
	"context"
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
)

// mostTurns stops a model that never finishes.
const mostTurns = 20

func main() {
	client, err := genai.NewClient(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	answer, err := run(context.Background(), client, fixtures.Tools(), "Add the values at B1 and B2 in BETA.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

// run answers the model's tool calls until it makes none, and returns what it then says.
func run(ctx context.Context, client *genai.Client, tools *toolc.Set, task string) (string, error) {
	declared := &genai.Tool{}
	if _, err := tools.Export(toolc.Gemini, &declared.FunctionDeclarations); err != nil {
		return "", err
	}
	config := &genai.GenerateContentConfig{Tools: []*genai.Tool{declared}}
	history := genai.Text(task)
	for range mostTurns {
		response, err := client.Models.GenerateContent(ctx, "gemini-3.8-flash", history, config)
		if err != nil {
			return "", err
		}
		var replies []*genai.Content
		calls, err := tools.Reply(ctx, toolc.Gemini, response, &replies)
		if err != nil {
			return "", err
		}
		if calls == 0 {
			return response.Text(), nil
		}
		// The turn goes back whole, because Gemini wants its thought signatures.
		history = append(history, response.Candidates[0].Content)
		history = append(history, replies...)
	}
	return "", fmt.Errorf("no answer after %d turns", mostTurns)
}
