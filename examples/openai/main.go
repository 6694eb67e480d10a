// This program lets an OpenAI model solve a task with the agent tools. It needs OPENAI_API_KEY.
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/openai/openai-go/v3"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
)

// mostTurns stops a model that never finishes.
const mostTurns = 20

func main() {
	client := openai.NewClient()
	answer, err := run(context.Background(), client, fixtures.Tools(), "Add the values at B1 and B2 in BETA.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

// run answers the model's tool calls until it makes none, and returns what it then says.
func run(ctx context.Context, client openai.Client, tools *toolc.Set, task string) (string, error) {
	request := openai.ChatCompletionNewParams{
		Model:    openai.ChatModelGPT6_2Sol,
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(task)},
	}
	if _, err := tools.Export(toolc.OpenAIChatStrict, &request.Tools); err != nil {
		return "", err
	}
	for range mostTurns {
		completion, err := client.Chat.Completions.New(ctx, request)
		if err != nil {
			return "", err
		}
		message := completion.Choices[0].Message
		var replies []openai.ChatCompletionMessageParamUnion
		calls, err := tools.Reply(ctx, toolc.OpenAIChatStrict, message.RawJSON(), &replies)
		if err != nil {
			return "", err
		}
		if calls == 0 {
			return message.Content, nil
		}
		request.Messages = append(request.Messages, message.ToParam())
		request.Messages = append(request.Messages, replies...)
	}
	return "", fmt.Errorf("no answer after %d turns", mostTurns)
}
