// This program lets an Anthropic model solve a task with the agent tools. It needs ANTHROPIC_API_KEY.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
)

// mostTurns stops a model that never finishes.
const mostTurns = 20

func main() {
	client := anthropic.NewClient()
	answer, err := run(context.Background(), client, fixtures.Tools(), "Add the values at B1 and B2 in BETA.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

// run answers the model's tool calls until it makes none, and returns what it then says.
func run(ctx context.Context, client anthropic.Client, tools *toolc.Set, task string) (string, error) {
	request := anthropic.MessageNewParams{
		Model:     anthropic.ModelClaudeSonnet5_5,
		MaxTokens: 1024,
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(task))},
	}
	if _, err := tools.Export(toolc.Anthropic, &request.Tools); err != nil {
		return "", err
	}
	for range mostTurns {
		message, err := client.Messages.New(ctx, request)
		if err != nil {
			return "", err
		}
		var replies []anthropic.MessageParam
		calls, err := tools.Reply(ctx, toolc.Anthropic, message.RawJSON(), &replies)
		if err != nil {
			return "", err
		}
		if calls == 0 {
			return textOf(message), nil
		}
		request.Messages = append(request.Messages, message.ToParam())
		request.Messages = append(request.Messages, replies...)
	}
	return "", fmt.Errorf("no answer after %d turns", mostTurns)
}

func textOf(message *anthropic.Message) string {
	var text strings.Builder
	for _, block := range message.Content {
		text.WriteString(block.Text)
	}
	return text.String()
}
