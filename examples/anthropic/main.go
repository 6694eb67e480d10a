// This program lets an Anthropic model solve a task with the agent tools. It needs ANTHROPIC_API_KEY.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"

	"github.com/toolc/toolc"
	"github.com/toolc/toolc/fixtures"
)

func main() {
	client := anthropic.NewClient()
	answer, err := run(context.Background(), client, fixtures.Tools(), "Add the values at B1 and B2 in BETA.")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(answer)
}

func run(ctx context.Context, client anthropic.Client, tools *toolc.Set, task string) (string, error) {
	request := anthropic.MessageNewParams{
		Model: anthropic.ModelClaudeSonnet5_5, MaxTokens: 1024,
		Messages: []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(task))},
	}
	if _, err := tools.Export(toolc.Anthropic, &request.Tools); err != nil {
		return "", err
	}
	for range 20 {
		message, err := client.Messages.New(ctx, request)
		if err != nil {
			return "", err
		}
		var replies []anthropic.MessageParam
		if calls, err := tools.Reply(ctx, toolc.Anthropic, message.RawJSON(), &replies); err != nil || calls == 0 {
			var answer strings.Builder
			for _, block := range message.Content {
				answer.WriteString(block.Text)
			}
			return answer.String(), err
		}
		request.Messages = append(append(request.Messages, message.ToParam()), replies...)
	}
	return "", errors.New("no answer after 20 turns")
}
