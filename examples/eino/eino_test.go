package eino

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/cloudwego/eino/components/model"
	"github.com/cloudwego/eino/schema"

	"github.com/toolc/toolc/examples/internal/scripted"
	"github.com/toolc/toolc/fixtures"
)

func TestAgentRepairsABadCall(t *testing.T) {
	answer, err := Run(t.Context(), chat{t: t}, fixtures.Tools(), scripted.Task)
	if err != nil || answer != scripted.Answer {
		t.Errorf("got %q, %v; want %q", answer, err, scripted.Answer)
	}
}

// chat is the scripted model as a chat model of Eino's.
type chat struct {
	t       *testing.T
	schemas []any
}

func (c chat) WithTools(tools []*schema.ToolInfo) (model.ToolCallingChatModel, error) {
	for _, tool := range tools {
		input, err := tool.ToJSONSchema()
		if err != nil {
			return nil, err
		}
		c.schemas = append(c.schemas, input)
	}
	return c, nil
}

func (c chat) Generate(_ context.Context, messages []*schema.Message, _ ...model.Option) (*schema.Message, error) {
	results := map[string]string{}
	for _, message := range messages {
		results[message.ToolCallID] = message.Content
	}
	declared, err := json.Marshal(c.schemas)
	calls, text := scripted.Turn(c.t, declared, len(c.schemas), results)
	reply := schema.AssistantMessage(text, nil)
	for _, call := range calls {
		function := schema.FunctionCall{Name: call.Name, Arguments: call.Arguments}
		reply.ToolCalls = append(reply.ToolCalls, schema.ToolCall{ID: call.ID, Function: function})
	}
	return reply, err
}

func (chat) Stream(context.Context, []*schema.Message, ...model.Option) (*schema.StreamReader[*schema.Message], error) {
	return nil, errors.ErrUnsupported
}
