// This program lets a Gemini model solve a task with the agent tools. It needs GEMINI_API_KEY.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"google.golang.org/genai"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
)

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

func run(ctx context.Context, client *genai.Client, tools *toolc.Set, task string) (string, error) {
	declared := &genai.Tool{}
	if _, err := tools.Export(toolc.Gemini, &declared.FunctionDeclarations); err != nil {
		return "", err
	}
	history := genai.Text(task)
	for range 20 {
		response, err := client.Models.GenerateContent(ctx, "gemini-3.8-flash", history, &genai.GenerateContentConfig{Tools: []*genai.Tool{declared}})
		if err != nil {
			return "", err
		}
		var replies []*genai.Content
		if calls, err := tools.Reply(ctx, toolc.Gemini, response, &replies); err != nil || calls == 0 {
			return response.Text(), err
		}
		// The turn goes back whole, because Gemini wants its thought signatures.
		history = append(append(history, response.Candidates[0].Content), replies...)
	}
	return "", errors.New("no answer after 20 turns")
}
